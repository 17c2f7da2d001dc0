//! Joints and bodies that are missing.

use std::ops::Range;

use glam::Vec2;

use super::checked_body::CheckedBody;
use super::rule::{Findings, Rule};
use super::rules::{
    FLICKER_S, FOR_GOOD_S, HARMLESS_GAP_S, MAX_FILLED_GAP_S, MAX_LOST_SHARE, MAX_SPOILT_SHARE, PASSING_S, WALKING_SPEED,
};
use crate::analysis::words;
use crate::body::mean::share;
use crate::body::runs::{Spans, runs};
use crate::model::stats::median;
use crate::model::{Finding, Fix};

/// The gaps of the take as a whole are found by the same row as those of a body.
const GAP: &Rule = &super::rules::RULES[0];

pub fn of_body(checked: &CheckedBody, rule: &Rule) -> Findings {
    let presence = checked.presence();
    let alone = checked.take.bodies.len() == 1;
    let is_often_lost = alone && 1.0 - share(presence.seen(), presence.stay().len()) > MAX_LOST_SHARE;
    let absence = |frames: Range<usize>| {
        let message = format!("the whole body is missing for {}", checked.lasting(&frames));
        let left = !alone && checked.seconds(&frames) > FOR_GOOD_S;
        let harmless = is_brief(checked, &frames) && !is_often_lost;
        let fix = filling(checked.seconds(&frames));
        timed(checked, vec![], frames, message).only_a_note_if(left || harmless).fixed_by(fix)
    };
    let absences = presence.sightings.array_windows().map(|[before, after]| before.end..after.start);
    let mut findings: Vec<Finding> = absences.map(absence).collect();
    let (seen, flicker) = (presence.seen(), checked.frames_in(FLICKER_S));
    let with_gaps = (0..presence.gaps.len()).filter(|&joint| !presence.gaps[joint].is_empty());
    let (never_seen, others): (Vec<usize>, Vec<usize>) = with_gaps.partition(|&joint| presence.missing(joint) == seen);
    for joint in others {
        let spells = presence.gaps[joint].chunk_by(|gap, next| next.start - gap.end < flicker);
        findings.extend(spells.map(|gaps| gap_of_joint(checked, joint, gaps)));
    }
    if !never_seen.is_empty() {
        let verb = if never_seen.len() == 1 { "is" } else { "are" };
        let message = format!("{} {verb} missing in every frame", words::joints(checked.body, &never_seen));
        // Marker lists often name more than was ever worn, and exporters leave the end points of a rig empty.
        let is_needed = |&joint: &usize| checked.main[joint] && !has_stand_in(checked, joint, &never_seen);
        let unworn = !checked.body.skeleton.is_anatomical() || !never_seen.iter().any(is_needed);
        findings.push(checked.finding(rule, never_seen, None, (1.0, 0.0), message).only_a_note_if(unworn));
    }
    Ok(findings)
}

/// Whether a joint that was seen stands for the same part of the body.
fn has_stand_in(checked: &CheckedBody, joint: usize, never_seen: &[usize]) -> bool {
    let (skeleton, own) = (&checked.body.skeleton, &checked.body.skeleton.joints[joint]);
    let mut alike = own.role.into_iter().flat_map(|role| skeleton.with_role(role));
    alike.any(|other| skeleton.joints[other].side == own.side && !never_seen.contains(&other))
}

/// The frames in which nobody at all is in view. They are put down to the body that is seen longest.
pub fn of_take(bodies: &[CheckedBody]) -> Vec<Finding> {
    let Some(longest) = bodies.iter().max_by_key(|body| body.presence().seen()) else { return Vec::new() };
    let count = longest.take.frame_count();
    let seen: Spans = bodies.iter().flat_map(|body| body.presence().sightings.clone()).collect();
    if seen.frame_count() == 0 {
        let message = "no joint is present in any frame".into();
        return vec![longest.finding(GAP, vec![], None, (1.0, 0.0), message).an_error_if(true)];
    }
    let empty = 1.0 - share(seen.frame_count(), count);
    let stays: Spans = bodies.iter().map(|body| body.presence().stay()).filter(|stay| !stay.is_empty()).collect();
    let holes = stays.holes(0..count);
    let was_lost = |frames: &&Range<usize>| !bodies.iter().any(|body| walks_across(body, frames));
    let lost: Spans = holes.iter().filter(was_lost).cloned().collect();
    let is_often_lost = empty - share(count - stays.frame_count() - lost.frame_count(), count) > MAX_LOST_SHARE;
    let nobody = holes.into_iter().map(|frames| {
        let when = match frames {
            Range { start: 0, .. } => "the first ",
            Range { end, .. } if end == count => "the last ",
            _ => "",
        };
        let message = format!("nobody is in view for {when}{}", words::seconds(longest.seconds(&frames)));
        let matters = empty > MAX_SPOILT_SHARE || (is_often_lost && lost.covers(frames.clone()));
        timed(longest, vec![], frames, message).only_a_note_if(!matters)
    });
    let mostly_empty = (empty > MAX_SPOILT_SHARE).then(|| {
        let message = format!("the body is in only {} of the frames", words::percent(1.0 - empty));
        longest.finding(GAP, vec![], None, (empty, MAX_SPOILT_SHARE), message).an_error_if(true)
    });
    nobody.chain(mostly_empty).collect()
}

/// Whether a body is walking as these empty frames start or end. One that vanishes where it stands was lost.
fn walks_across(checked: &CheckedBody, empty: &Range<usize>) -> bool {
    let (stay, reach) = (checked.presence().stay(), checked.frames_in(PASSING_S));
    let frames = match stay {
        Range { start, end } if end == empty.start => end.saturating_sub(reach).max(start)..end,
        Range { start, end } if start == empty.end => start..(start + reach).min(end),
        _ => return false,
    };
    // Medians, because a tracker throws joints about just before it loses them.
    let step = |frame: usize, axis: usize| {
        let now = checked.body.pose(frame).present();
        median(now.filter_map(|(joint, point)| Some((point - checked.body.point(frame - 1, joint)?)[axis])))
    };
    let usual_step = |axis| median(frames.clone().skip(1).filter_map(|frame| step(frame, axis))).unwrap_or(0.0);
    Vec2::from([0, 2].map(usual_step)).length() * checked.take.reading.fps as f32 > WALKING_SPEED * checked.size
}

fn gap_of_joint(checked: &CheckedBody, joint: usize, gaps: &[Range<usize>]) -> Finding {
    let frames = gaps[0].start..gaps[gaps.len() - 1].end;
    let how = if gaps.len() > 1 { "flickers in and out of view" } else { "is missing" };
    let message = format!("{} {how} for {}", checked.name(joint), checked.lasting(&frames));
    let stay = checked.presence().stay();
    let at_edge = frames.start == stay.start || frames.end == stay.end;
    let in_passing = at_edge && checked.seconds(&frames) < PASSING_S.min(checked.seconds(&stay) / 2.0);
    // A joint that flickers is filled hole by hole.
    let holes = runs(frames.clone(), 0, |frame| checked.body.point(frame, joint).is_none());
    let longest_s = holes.iter().map(|hole| checked.seconds(hole)).fold(0.0, f64::max);
    let (harmless, fix) = (in_passing || is_brief(checked, &frames), filling(longest_s).filter(|_| !at_edge));
    timed(checked, vec![joint], frames, message).only_a_note_if(harmless).fixed_by(fix)
}

fn is_brief(checked: &CheckedBody, frames: &Range<usize>) -> bool {
    frames.len() == 1 || checked.seconds(frames) < HARMLESS_GAP_S - 1e-3
}

fn timed(checked: &CheckedBody, joints: Vec<usize>, frames: Range<usize>, message: String) -> Finding {
    let measure = (checked.seconds(&frames) as f32, HARMLESS_GAP_S as f32);
    checked.finding(GAP, joints, frames, measure, message)
}

/// The fix for a gap of this length, if it is short enough to fill.
pub fn filling(seconds: f64) -> Option<Fix> {
    (seconds < MAX_FILLED_GAP_S + 1e-3).then_some(Fix::FillGaps { seconds: seconds as f32 })
}
