//! Bodies that do not keep their shape: the sign of a tracker that fitted its skeleton to something else.

use super::checked_body::CheckedBody;
use super::shape::{Segment, joints, length, lengths, usual_length};
use crate::analysis::landmarks::sampled_frames;
use crate::analysis::mean::share;
use crate::analysis::words;
use crate::model::stats::{median, quantile};
use crate::model::{Finding, Kind};

/// The spread of the trunk's length between its quartiles, as a share. Good takes stay under a tenth.
const MOST_TRUNK_SPREAD: f32 = 0.18;
/// The same for a trunk that also flutters, which no bending explains. A few seconds are enough to show that.
const MOST_FLUTTERING_SPREAD: f32 = 0.1;
/// Its own lengths a second. A trunk flutters if its length usually changes faster; good Kinect takes reach 0.18.
const FLUTTER_SPEED: f32 = 0.3;
/// A spine that bends also shortens the trunk, but leaves the limbs steadier than this median change.
const UNSTEADY_LIMBS: f32 = 0.03;
/// Fewer frames than this have no quartiles to speak of.
const LEAST_FRAMES: usize = 12;
/// A frame is crumpled if this share of the body's segments is off its usual length by this share.
const CRUMPLED_SEGMENTS: f32 = 0.45;
const CRUMPLED_CHANGE: f32 = 0.2;
/// With fewer segments, one stray joint would make a frame crumpled.
const LEAST_SEGMENTS: usize = 7;
/// Seconds. A tracker that finds the body again sooner has made a spike.
const LEAST_S: f64 = 0.2;
/// A take fails if it is crumpled for this many seconds, and for this share of its frames.
const GRAVE_S: f64 = 2.0;
const GRAVE_SHARE: f32 = 0.1;

pub fn check(checked: &CheckedBody, trunk: &Segment, limb_bones: &[&Segment], girdles: &[Segment]) -> Vec<Finding> {
    let segments = limb_bones.iter().copied().chain(girdles).chain([trunk]);
    match throughout(checked, trunk, limb_bones) {
        Some(finding) => vec![finding],
        None => {
            at_times(checked, segments.filter_map(|segment| Some((segment, usual_length(checked, segment)?))).collect())
        }
    }
}

fn throughout(checked: &CheckedBody, trunk: &Segment, limb_bones: &[&Segment]) -> Option<Finding> {
    let mut trunk_lengths = Some(lengths(checked, trunk)).filter(|lengths| lengths.len() >= LEAST_FRAMES)?;
    let [low, usual, high] = [0.25, 0.5, 0.75].map(|share| quantile(&mut trunk_lengths, share));
    let spread = Some((high? - low?) / usual?).filter(|&spread| spread > MOST_FLUTTERING_SPREAD)?;

    let step = |frame| Some((length(checked, trunk, frame + 1)? - length(checked, trunk, frame)?).abs());
    let speed = median(sampled_frames(checked.body).filter_map(step))? / usual? * checked.take.reading.fps as f32;
    let limit = if speed > FLUTTER_SPEED { MOST_FLUTTERING_SPREAD } else { MOST_TRUNK_SPREAD };
    let usual_change = |&bone: &&Segment| {
        let usual = usual_length(checked, bone)?;
        median(lengths(checked, bone).into_iter().map(|length| (length / usual - 1.0).abs()))
    };
    (spread > limit && median(limb_bones.iter().filter_map(usual_change))? > UNSTEADY_LIMBS).then(|| {
        let message =
            format!("the body does not keep its shape: its trunk's length varies by {}", words::percent(spread));
        checked.finding(Kind::Implausible, joints(trunk), None, (spread, limit), message).an_error_if(true)
    })
}

fn at_times(checked: &CheckedBody, segments: Vec<(&Segment, f32)>) -> Vec<Finding> {
    let wrong_share = |frame| {
        let change = |&(segment, usual): &(&Segment, f32)| Some((length(checked, segment, frame)? / usual - 1.0).abs());
        let wrong = segments.iter().filter_map(change).filter(|&change| change > CRUMPLED_CHANGE).count();
        Some(share(wrong, segments.len().max(LEAST_SEGMENTS))).filter(|&share| share >= CRUMPLED_SEGMENTS)
    };
    let runs = checked.lasting_runs(LEAST_S, wrong_share);
    let total: usize = runs.iter().map(|(frames, _)| frames.len()).sum();
    let grave = total >= checked.frames_in(GRAVE_S) && share(total, checked.presence.seen()) >= GRAVE_SHARE;
    let findings = runs.into_iter().map(|(frames, wrong)| {
        let (lasting, how_many) = (checked.lasting(&frames), words::percent(wrong));
        let message =
            format!("the body loses its shape for {lasting}: {how_many} of its long bones have a wrong length");
        checked.finding(Kind::Implausible, vec![], frames, (wrong, CRUMPLED_SEGMENTS), message).an_error_if(grave)
    });
    findings.collect()
}
