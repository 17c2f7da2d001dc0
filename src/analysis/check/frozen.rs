//! Poses and joints that the tracker stopped updating.

use std::ops::Range;

use super::checked_body::CheckedBody;
use super::rule::{Findings, Rule};
use super::rules::{CATCH_UP_FACTOR, MIN_SENSOR_NOISE, SNAP_LENGTH, STILL_BY_HABIT_SHARE, WARNING_FACTOR};
use crate::analysis::words;
use crate::body::bones::length;
use crate::body::floor::needs_depth;
use crate::body::kinematics::{LONGEST_REPEAT_S, Stretch};
use crate::body::mean::share;
use crate::body::runs::{Spans, runs};
use crate::model::stats::median;
use crate::model::{Finding, Role};

pub fn whole_pose(checked: &CheckedBody, rule: &Rule) -> Findings {
    let kinematics = checked.kinematics();
    let share = share(kinematics.repeats, checked.body.frames().len());
    let (how_many, rate) = (words::percent(share), kinematics.rate);
    let message =
        format!("{how_many} of the frames repeat the frame before, so there are only {rate:.0} new poses a second");
    let repeats = (share >= rule.max)
        .then(|| checked.finding(rule, vec![], None, (share, rule.max), message).only_a_note_if(true));
    Ok(kinematics.holds.iter().map(|frames| hold(checked, rule, frames.clone())).chain(repeats).collect())
}

fn hold(checked: &CheckedBody, rule: &Rule, frames: Range<usize>) -> Finding {
    let measure = (checked.seconds(&frames) as f32, LONGEST_REPEAT_S as f32);
    if frames.len() + 1 == checked.body.frames().len() {
        return checked.finding(rule, vec![], None, measure, "every frame has the same pose".into()).an_error_if(true);
    }
    let joints = 0..checked.body.joint_count();
    let step_onto = |frame| median(joints.clone().filter_map(|joint| step(checked, frame, joint))).unwrap_or(0.0);
    let [before, release, next] = [frames.start - 1, frames.end, frames.end + 1].map(step_onto);
    let snaps = before.max(release) > SNAP_LENGTH * checked.size || (next > 0.0 && release > CATCH_UP_FACTOR * next);
    let is_measured =
        checked.noise().peak > MIN_SENSOR_NOISE * checked.size && checked.body.skeleton.rest_pose.is_empty();
    let message = format!("the whole pose is frozen for {}", checked.lasting(&frames));
    let is_slight = measure.0 < WARNING_FACTOR * measure.1 || !(snaps || is_measured);
    checked.finding(rule, vec![], frames, measure, message).only_a_note_if(is_slight)
}

/// Where a joint keeps its very coordinates while the rest of the body does not.
pub fn one_joint(checked: &CheckedBody, rule: &Rule) -> Findings {
    let holds: Spans = checked.kinematics().holds.iter().cloned().collect();
    let least = checked.frames_in(rule.min_s).max(4);
    let still_in = |stretch @ Stretch { points, .. }: &Stretch| {
        let is_still = |at: usize| points[at] == points[at - 1] && !holds.covers(stretch.frames(at..at + 1));
        runs(1..points.len(), 0, is_still).into_iter().map(|run| stretch.frames(run)).collect()
    };
    Ok(checked.of_each_joint(|joint| {
        let mut still = checked.kinematics().search(joint, 1, |extremes| extremes.stands_still, still_in);
        let briefly_still = still.iter().map(Range::len).filter(|&frames| frames < least).sum();
        let is_habit = share(briefly_still, checked.body.frames().len()) >= STILL_BY_HABIT_SHARE;
        still.retain(|frames| !is_habit && frames.len() >= least && is_left_behind(checked, joint, frames));
        let findings = still.into_iter().map(|frames| {
            let message = format!("{} is stuck for {}", checked.name(joint), checked.lasting(&frames));
            let measure = (checked.seconds(&frames) as f32, rule.min_s as f32);
            checked.finding(rule, vec![joint], frames, measure, message)
        });
        findings.collect()
    }))
}

/// A planted foot or a resting hand moves off gradually, and keeps its bones' lengths. A stuck joint does not.
fn is_left_behind(checked: &CheckedBody, joint: usize, frames: &Range<usize>) -> bool {
    let snap = (SNAP_LENGTH * checked.size).max(checked.noise().peak);
    let leap = 4.0 * snap;
    let [release, next] = [frames.end, frames.end + 1].map(|frame| step(checked, frame, joint).unwrap_or(0.0));
    let stretches = |ends: [usize; 2]| {
        let lengths = frames.clone().filter_map(|frame| length(checked.body, ends, frame));
        ends.contains(&joint) && lengths.clone().fold(0.0, f32::max) - lengths.fold(f32::MAX, f32::min) > leap
    };
    let is_pulled = || needs_depth(checked.take).is_ok() && checked.rigid_bones().into_iter().any(stretches);
    let is_origin = checked.body.point(frames.start, joint).is_some_and(|point| point.length() < snap);
    // A foot that software has locked to the floor strains its leg and lifts off briskly, but does not leap.
    let is_foot = checked.body.skeleton.joints[joint].role.is_some_and(Role::is_on_foot);
    let catches_up = release > (if is_foot { leap } else { snap }).max(CATCH_UP_FACTOR * next);
    !is_origin && (catches_up || (!is_foot && is_pulled()))
}

fn step(checked: &CheckedBody, frame: usize, joint: usize) -> Option<f32> {
    let point = |frame| checked.kinematics().point(frame, joint);
    Some(point(frame)?.distance(point(frame.checked_sub(1)?)?))
}
