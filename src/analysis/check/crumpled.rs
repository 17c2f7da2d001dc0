//! Bodies that do not keep their shape: the sign of a tracker that fitted its skeleton to something else.

use glam::Vec3;

use super::checked_body::CheckedBody;
use super::rule::{Findings, Rule};
use super::rules::{CRUMPLED_CHANGE, CRUMPLED_ERROR_S, FLUTTER_SPEED, UNSTEADY_LIMB_SHARE};
use super::shape::{Ends, girdle, measured};
use crate::analysis::words;
use crate::body::bones::Length;
use crate::body::landmarks::{along, joints_of};
use crate::body::mean::share;
use crate::body::sampled_frames;
use crate::model::Role;
use crate::model::stats::{median, quantile};

/// Fewer frames than this have no quartiles to speak of.
const MIN_FRAMES: usize = 12;
/// With fewer long bones, one stray joint would make a frame crumpled.
const MIN_BONES: usize = 7;

pub fn throughout(checked: &CheckedBody, rule: &Rule) -> Findings {
    let finding = || {
        let trunk = checked.anatomy.trunk()?;
        let mut lengths = Some(checked.lengths(&trunk)).filter(|lengths| lengths.len() >= MIN_FRAMES)?;
        let [low, usual, high] = [0.25, 0.5, 0.75].map(|share| quantile(&mut lengths, share));
        let spread = Some((high? - low?) / usual?).filter(|&spread| spread > rule.min)?;

        let length = |frame| along(&trunk, checked.body, frame).map(Vec3::length);
        let steps = sampled_frames(checked.body).filter_map(|frame| Some((length(frame + 1)? - length(frame)?).abs()));
        let flutters = median(steps)? / usual? * checked.take.reading.fps as f32 > FLUTTER_SPEED;
        let limit = if flutters { rule.min } else { rule.max };
        let of_limbs = median(measured(checked, limb_bones(checked)).map(|(_, bone)| bone.median_change / bone.usual))?;
        let message =
            format!("the body does not keep its shape: its trunk's length varies by {}", words::percent(spread));
        let finding = checked.finding(rule, joints_of(&trunk), None, (spread, limit), message).an_error_if(true);
        (spread > limit && of_limbs > UNSTEADY_LIMB_SHARE).then_some(finding)
    };
    Ok(finding().into_iter().collect())
}

pub fn at_times(checked: &CheckedBody, rule: &Rule) -> Findings {
    let Some(trunk) = checked.anatomy.trunk() else { return Ok(Vec::new()) };
    let girdles = [Role::Hip, Role::Shoulder].into_iter().filter_map(|role| girdle(checked, role));
    let bones: Vec<_> = measured(checked, limb_bones(checked).chain(girdles).chain([trunk])).collect();
    let excursions = checked.excursions_of_body(rule, 0.0..=rule.max, |frame| {
        let is_wrong = |(ends, bone): &&(_, Length)| {
            along(ends, checked.body, frame)
                .is_some_and(|now| (now.length() / bone.usual - 1.0).abs() > CRUMPLED_CHANGE)
        };
        Some(share(bones.iter().filter(is_wrong).count(), bones.len().max(MIN_BONES)))
    });
    let total: usize = excursions.iter().map(|(frames, _)| frames.len()).sum();
    let is_grave = total >= checked.frames_in(CRUMPLED_ERROR_S) && 10 * total >= checked.presence().seen();
    let findings = excursions.into_iter().map(|(frames, measure)| {
        let (lasting, how_many) = (checked.lasting(&frames), words::percent(measure.0));
        let message =
            format!("the body loses its shape for {lasting}: {how_many} of its long bones have a wrong length");
        checked.finding(rule, vec![], frames, measure, message).an_error_if(is_grave)
    });
    Ok(findings.collect())
}

fn limb_bones(checked: &CheckedBody) -> impl Iterator<Item = Ends> {
    checked.anatomy.limbs().flat_map(|[root, hinge, end]| [[root, hinge.clone()], [hinge, end]])
}
