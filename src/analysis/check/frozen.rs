//! Poses and joints that the tracker stopped updating.

use std::ops::Range;

use super::Outcome;
use super::checked_body::{CLEARLY, CheckedBody};
use crate::analysis::bones::{length, rigid_bones};
use crate::analysis::floor::needs_depth;
use crate::analysis::kinematics::LONGEST_REPEAT_S;
use crate::analysis::mean::share;
use crate::analysis::runs::runs;
use crate::analysis::words;
use crate::model::stats::median;
use crate::model::{Finding, Kind, Role};

/// A share of the body's size. A hold that starts or ends with a step this long cut into a movement.
const SNAP: f32 = 0.01;
/// So did one that ends with a step this many times the next, which catches up with what was missed.
const CATCH_UP: f32 = 3.0;
/// A share of the body's size. No sensor shakes less, so a take that does is an animation, and may hold still.
const SENSOR_NOISE: f32 = 5e-5;
/// A joint is stuck if a neighbour pulls their bone longer or shorter by this many such steps.
const PULL: f32 = 4.0;
/// Seconds for which one joint has to stand exactly still.
const STUCK_S: f64 = 0.25;
/// Repeated rows are worth a note from this share of the frames on.
const MANY_REPEATS: f32 = 0.05;
/// A joint that stands exactly still in more of its other frames than this is planted, or coarsely rounded.
const HABIT: f32 = 0.05;

pub fn check(checked: &CheckedBody) -> Outcome {
    checked.needs_motion()?;
    let holds = checked.kinematics.holds.iter().map(|frames| hold(checked, frames.clone()));
    Ok(holds.chain(repeats(checked)).chain(checked.of_each_joint(|joint| stuck(checked, joint))).collect())
}

fn hold(checked: &CheckedBody, frames: Range<usize>) -> Finding {
    let measure = (checked.seconds(&frames) as f32, LONGEST_REPEAT_S as f32);
    if frames.len() + 1 == checked.body.frames().len() {
        let message = "every frame has the same pose".into();
        return checked.finding(Kind::Frozen, vec![], None, measure, message).an_error_if(true);
    }
    let joints = 0..checked.body.joint_count();
    let step_onto = |frame| median(joints.clone().filter_map(|joint| step(checked, frame, joint))).unwrap_or(0.0);
    let [before, release, next] = [frames.start - 1, frames.end, frames.end + 1].map(step_onto);
    let snaps = before.max(release) > SNAP * checked.size || (next > 0.0 && release > CATCH_UP * next);
    let measured =
        checked.kinematics.noise.peak > SENSOR_NOISE * checked.size && checked.skeleton().rest_pose.is_empty();
    let message = format!("the whole pose is frozen for {}", checked.lasting(&frames));
    let slight = measure.0 < CLEARLY * measure.1 || !(snaps || measured);
    checked.finding(Kind::Frozen, vec![], frames, measure, message).only_a_note_if(slight)
}

fn repeats(checked: &CheckedBody) -> Option<Finding> {
    let share = checked.kinematics.repeats as f32 / checked.body.frames().len() as f32;
    (share >= MANY_REPEATS).then(|| {
        let (repeats, rate) = (words::percent(share), checked.kinematics.rate);
        let message =
            format!("{repeats} of the frames repeat the frame before, so there are only {rate:.0} new poses a second");
        checked.finding(Kind::Frozen, vec![], None, (share, MANY_REPEATS), message).only_a_note_if(true)
    })
}

/// Where a joint keeps its very coordinates while the rest of the body does not.
fn stuck(checked: &CheckedBody, joint: usize) -> Vec<Finding> {
    let mut still = Vec::new();
    checked.kinematics.for_each_stretch(
        joint,
        1,
        |extremes| extremes.stands_still,
        |stretch| {
            let runs = runs(1..stretch.points.len(), 0, |index| stretch.points[index] == stretch.points[index - 1]);
            still.extend(runs.into_iter().map(|points| stretch.frames(points)));
        },
    );
    // A foot that was planted before the whole pose froze leaps only because the pose does.
    let is_hold = |frames: &Range<usize>| {
        let holds = &checked.kinematics.holds;
        holds.binary_search_by_key(&frames.start, |hold| hold.start).is_ok()
            || holds.binary_search_by_key(&frames.end, |hold| hold.end).is_ok()
    };
    let least = checked.frames_in(STUCK_S).max(4);
    let (long, brief): (Vec<_>, Vec<_>) =
        still.into_iter().filter(|frames| !is_hold(frames)).partition(|frames| frames.len() >= least);
    if share(brief.iter().map(Range::len).sum(), checked.body.frames().len()) >= HABIT {
        return Vec::new();
    }
    let stuck = long.into_iter().filter(|frames| is_left_behind(checked, joint, frames)).map(|frames| {
        let message = format!("{} is stuck for {}", checked.name(joint), checked.lasting(&frames));
        let measure = (checked.seconds(&frames) as f32, STUCK_S as f32);
        checked.finding(Kind::Frozen, vec![joint], frames, measure, message)
    });
    stuck.collect()
}

/// A planted foot or a resting hand moves off gradually, and keeps its bones' lengths. A stuck joint does not.
fn is_left_behind(checked: &CheckedBody, joint: usize, frames: &Range<usize>) -> bool {
    let snap = (SNAP * checked.size).max(checked.kinematics.noise.peak);
    let [release, next] = [frames.end, frames.end + 1].map(|frame| step(checked, frame, joint).unwrap_or(0.0));
    let stretches = |ends| {
        let lengths = frames.clone().filter_map(|frame| length(checked.body, ends, frame));
        lengths.clone().fold(0.0, f32::max) - lengths.fold(f32::MAX, f32::min) > PULL * snap
    };
    let pinned = checked.body.point(frames.start, joint).is_some_and(|point| point.length() < snap);
    let bones = || rigid_bones(checked.body).into_iter().filter(|ends| ends.contains(&joint));
    let pulled = || needs_depth(checked.take).is_ok() && bones().any(stretches);
    // A foot that software has locked to the floor strains its leg and lifts off briskly, but does not leap.
    if matches!(checked.skeleton().joints[joint].role, Some(Role::Ankle | Role::Heel | Role::Foot)) {
        return !pinned && release > (PULL * snap).max(CATCH_UP * next);
    }
    !pinned && (release > snap.max(CATCH_UP * next) || pulled())
}

fn step(checked: &CheckedBody, frame: usize, joint: usize) -> Option<f32> {
    Some(checked.kinematics.point(frame, joint)?.distance(checked.kinematics.point(frame.checked_sub(1)?, joint)?))
}
