//! Poses and joints that the tracker stopped updating.

use std::ops::Range;

use super::Outcome;
use super::subject::{CLEARLY, Subject};
use crate::analysis::motion::LONGEST_REPEAT_S;
use crate::analysis::words;
use crate::model::stats::median;
use crate::model::{Finding, Kind};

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

pub fn check(subject: &Subject) -> Outcome {
    subject.needs_motion()?;
    let holds = subject.motion.holds.iter().map(|frames| hold(subject, frames.clone()));
    Ok(holds.chain(repeats(subject)).chain(stuck_joints(subject)).collect())
}

fn hold(subject: &Subject, frames: Range<usize>) -> Finding {
    let measure = (subject.seconds(&frames) as f32, LONGEST_REPEAT_S as f32);
    if frames.len() + 1 == subject.body.frames().len() {
        let message = "every frame has the same pose".into();
        return subject.finding(Kind::Frozen, vec![], None, measure, message).an_error_if(true);
    }
    let joints = 0..subject.body.joint_count();
    let step_onto = |frame| median(joints.clone().filter_map(|joint| step(subject, frame, joint))).unwrap_or(0.0);
    let [before, release, next] = [frames.start - 1, frames.end, frames.end + 1].map(step_onto);
    let snaps = before.max(release) > SNAP * subject.size || (next > 0.0 && release > CATCH_UP * next);
    let measured = subject.motion.noise.rough > SENSOR_NOISE * subject.size && subject.take.reading.format != "bvh";
    let message = format!("the whole pose is frozen for {}", subject.lasting(&frames));
    let slight = measure.0 < CLEARLY * measure.1 || !(snaps || measured);
    subject.finding(Kind::Frozen, vec![], frames, measure, message).only_a_note_if(slight)
}

fn repeats(subject: &Subject) -> Option<Finding> {
    let share = subject.motion.repeats as f32 / subject.body.frames().len() as f32;
    (share >= MANY_REPEATS).then(|| {
        let (repeats, rate) = (words::percent(share), subject.motion.rate);
        let message = format!("{repeats} of the frames repeat the one before, leaving {rate:.0} new poses a second");
        subject.finding(Kind::Frozen, vec![], None, (share, MANY_REPEATS), message).only_a_note_if(true)
    })
}

/// Where a joint keeps its very coordinates while the rest of the body does not.
#[derive(Clone, Default)]
struct Stillness {
    current: Range<usize>,
    long: Vec<Range<usize>>,
    brief_frames: usize,
}

fn stuck_joints(subject: &Subject) -> Vec<Finding> {
    let (body, least) = (subject.body, subject.frames_in(STUCK_S).max(4));
    let mut joints = vec![Stillness::default(); body.joint_count()];
    let close = |still: &mut Stillness| match std::mem::take(&mut still.current) {
        run if run.len() >= least => still.long.push(run),
        run => still.brief_frames += run.len(),
    };
    for frame in body.frames().skip(1) {
        let (before, pose) = (body.pose(frame - 1), body.pose(frame));
        let whole_row = pose.present().eq(before.present());
        for (joint, still) in joints.iter_mut().enumerate() {
            let same = pose.point(joint).is_some_and(|point| before.point(joint) == Some(point));
            match (same, still.current.is_empty()) {
                (true, true) if !whole_row => still.current = frame..frame + 1,
                (true, false) => still.current.end = frame + 1,
                (false, false) => close(still),
                _ => {}
            }
        }
    }
    joints.iter_mut().for_each(close);

    let lively = joints.into_iter().enumerate();
    let lively = lively.filter(|(_, still)| (still.brief_frames as f32) < HABIT * body.frames().len() as f32);
    let runs = lively.flat_map(|(joint, still)| still.long.into_iter().map(move |frames| (joint, frames)));
    let stuck = runs.filter(|(joint, frames)| is_left_behind(subject, *joint, frames)).map(|(joint, frames)| {
        let message = format!("{} is stuck for {}", subject.name(joint), subject.lasting(&frames));
        let measure = (subject.seconds(&frames) as f32, STUCK_S as f32);
        subject.finding(Kind::Frozen, vec![joint], frames, measure, message)
    });
    stuck.collect()
}

/// A planted foot or a resting hand moves off gradually, and keeps its bones' lengths. A stuck joint does not.
fn is_left_behind(subject: &Subject, joint: usize, frames: &Range<usize>) -> bool {
    let snap = (SNAP * subject.size).max(subject.motion.noise.rough);
    let [release, next] = [frames.end, frames.end + 1].map(|frame| step(subject, frame, joint).unwrap_or(0.0));
    let stretches = |other: usize| {
        let length = |frame| Some(subject.body.point(frame, joint)?.distance(subject.body.point(frame, other)?));
        let lengths = frames.clone().filter_map(length);
        lengths.clone().fold(0.0, f32::max) - lengths.fold(f32::MAX, f32::min) > PULL * snap
    };
    let pinned = subject.body.point(frames.start, joint).is_some_and(|point| point.length() < snap);
    let pulled = || subject.needs_depth().is_ok() && subject.body.skeleton.neighbours(joint).any(stretches);
    !pinned && (release > snap.max(CATCH_UP * next) || pulled())
}

fn step(subject: &Subject, frame: usize, joint: usize) -> Option<f32> {
    Some(subject.motion.point(frame, joint)?.distance(subject.motion.point(frame.checked_sub(1)?, joint)?))
}
