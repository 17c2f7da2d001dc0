//! Joints and bodies that are missing.

use std::ops::Range;

use super::subject::{MOSTLY, Subject};
use crate::analysis::runs::{Spans, runs};
use crate::analysis::words;
use crate::model::{Finding, Kind};

/// Seconds. A shorter gap is filled with no loss.
const HARMLESS_S: f64 = 0.1;
/// Seconds. A joint that is back for less is still lost.
const FLICKER_S: f64 = 0.1;
/// Seconds. A body that is gone for longer has left the view, and was not lost in it.
const LEFT_S: f64 = 3.0;
/// Seconds. Someone who walks into the view or out of it shows only some joints for this long.
const PASSING_S: f64 = 1.0;
/// A take with somebody in less than this share of its frames is mostly empty.
const LEAST_PRESENCE: f32 = 0.5;

pub fn check(subject: &Subject) -> Vec<Finding> {
    let body = subject.body;
    let absences = runs(body.frames(), 0, |frame| body.pose(frame).is_empty());
    let absent: Spans = absences.iter().cloned().collect();
    let seen = body.frames().len() - absent.frame_count();
    if seen == 0 {
        let empty = subject.finding(Kind::Gap, vec![], None, (1.0, 0.0), "no joint is present in any frame".into());
        return vec![empty.an_error_if(true)];
    }
    let stay = stay(body.frames(), &absences);
    let mut findings = absences_of_body(subject, absences, &stay, seen);
    let mut never_seen = Vec::new();
    for (joint, gaps) in gaps_of_joints(subject).into_iter().enumerate() {
        if gaps.iter().map(|gap| gap.missing).sum::<usize>() == seen {
            never_seen.push(joint);
        } else {
            findings.extend(gaps.into_iter().map(|gap| gap_of_joint(subject, joint, gap, &stay)));
        }
    }
    if !never_seen.is_empty() {
        let message = format!("no frame has {}", words::joints(body, &never_seen));
        // Marker lists often name more than was ever worn.
        let unworn = !body.skeleton.is_anatomical();
        findings.push(subject.finding(Kind::Gap, never_seen, None, (1.0, 0.0), message).only_a_note_if(unworn));
    }
    findings.extend(guessed(subject));
    findings
}

#[derive(Clone)]
struct Gap {
    frames: Range<usize>,
    /// How many of those frames have the body but not the joint.
    missing: usize,
}

fn gaps_of_joints(subject: &Subject) -> Vec<Vec<Gap>> {
    let flicker = subject.frames_in(FLICKER_S);
    let mut gaps: Vec<Vec<Gap>> = vec![Vec::new(); subject.body.joint_count()];
    for frame in subject.body.frames() {
        let pose = subject.body.pose(frame);
        if pose.is_empty() {
            continue;
        }
        for (_, gaps) in gaps.iter_mut().enumerate().filter(|(joint, _)| pose.point(*joint).is_none()) {
            match gaps.last_mut() {
                Some(gap) if frame - gap.frames.end < flicker => {
                    gap.frames.end = frame + 1;
                    gap.missing += 1;
                }
                _ => gaps.push(Gap { frames: frame..frame + 1, missing: 1 }),
            }
        }
    }
    gaps
}

fn gap_of_joint(subject: &Subject, joint: usize, Gap { frames, missing }: Gap, stay: &Range<usize>) -> Finding {
    let how = if missing < frames.len() { "comes and goes" } else { "is missing" };
    let message = format!("{} {how} for {}", subject.name(joint), subject.lasting(&frames));
    let at_edge = frames.start == stay.start || frames.end == stay.end;
    let in_passing = at_edge && subject.seconds(&frames) < PASSING_S.min(subject.seconds(stay) / 2.0);
    timed(subject, vec![joint], frames, message).only_a_note_if(in_passing)
}

/// From the frame in which a body is first seen to that in which it is last.
fn stay(held: Range<usize>, absences: &[Range<usize>]) -> Range<usize> {
    let entry = absences.first().filter(|run| run.start == held.start).map_or(held.start, |run| run.end);
    let exit = absences.last().filter(|run| run.end == held.end).map_or(held.end, |run| run.start);
    entry..exit
}

fn absences_of_body(
    subject: &Subject,
    mut absences: Vec<Range<usize>>,
    stay: &Range<usize>,
    seen: usize,
) -> Vec<Finding> {
    let frame_count = subject.take.frame_count();
    absences.retain(|run| stay.contains(&run.start));

    let alone = subject.take.bodies.len() == 1;
    let lost = absences.into_iter().map(|frames| {
        let message = format!("the whole body is missing for {}", subject.lasting(&frames));
        let left = !alone && subject.seconds(&frames) > LEFT_S;
        timed(subject, vec![], frames, message).only_a_note_if(left)
    });
    let ends = [(0..stay.start, "first"), (stay.end..frame_count, "last")].into_iter();
    let ends = ends.filter(|(frames, _)| alone && !frames.is_empty()).map(|(frames, which)| {
        let message = format!("nobody is in view for the {which} {}", words::seconds(subject.seconds(&frames)));
        timed(subject, vec![], frames, message).only_a_note_if(true)
    });
    let presence = seen as f32 / frame_count as f32;
    let mostly_empty = (alone && presence < LEAST_PRESENCE).then(|| {
        let message = format!("the body is in only {} of the frames", words::percent(presence));
        subject.finding(Kind::Gap, vec![], None, (1.0 - presence, 1.0 - LEAST_PRESENCE), message)
    });
    lost.chain(ends).chain(mostly_empty).collect()
}

fn timed(subject: &Subject, joints: Vec<usize>, frames: Range<usize>, message: String) -> Finding {
    let seconds = subject.seconds(&frames);
    let harmless = frames.len() == 1 || seconds < HARMLESS_S - 1e-3;
    subject.finding(Kind::Gap, joints, frames, (seconds as f32, HARMLESS_S as f32), message).only_a_note_if(harmless)
}

/// One warning stands for all that is wrong with joints that the sensor did not see.
fn guessed(subject: &Subject) -> Option<Finding> {
    let (joints, shares): (Vec<usize>, Vec<f32>) = subject.guessed.iter().copied().unzip();
    let share = shares.into_iter().reduce(f32::min)?;
    let names = words::joints(subject.body, &joints);
    let message = format!("the tracker guessed {names} in {} of the frames", words::percent(share));
    Some(Finding { joints, ..subject.finding(Kind::Gap, vec![], None, (share, MOSTLY), message) })
}
