//! Feet under the floor, and bodies that hang over it.

use super::checked_body::CheckedBody;
use super::rule::{Findings, Rule};
use super::rules::{FOR_GOOD_S, GRAVITY, WARNING_FACTOR};
use crate::body::floor::STRAIGHT_LEGS;
use crate::body::landmarks::joints_of;
use crate::model::stats::median;

pub fn sinks(checked: &CheckedBody, rule: &Rule) -> Findings {
    let (floor, body, held) = (checked.floor()?, checked.body, &checked.kinematics().frames);
    let limit = rule.limit_at(floor.scatter.max(checked.noise().uncertainty), checked.size);
    let depth = |frame, foot: usize| Some(-floor.height(floor.soles(body, frame)?[foot]));
    let while_upright = |frame| depth(frame, 0).filter(|&depth| depth > limit && floor.is_upright(body, frame));
    let findings = checked.excursions_of_body(rule, 0.0..=limit, while_upright).into_iter().map(|(frames, measure)| {
        let are_both = median(frames.clone().filter_map(|frame| depth(frame, 1))) > Some(limit / 2.0);
        let stays = frames.start == held.start || frames.end == held.end || checked.seconds(&frames) > FOR_GOOD_S;
        let may_be_step = stays && !floor.is_shifted(&frames);
        let who = if are_both { "both feet are" } else { "a foot is" };
        let doubt = if may_be_step { ", or on a lower level" } else { "" };
        let message =
            format!("{who} {} below the floor for {}{doubt}", checked.length(measure.0), checked.lasting(&frames));
        let finding = checked.finding(rule, joints_of(&floor.feet), frames, measure, message);
        finding.only_a_note_if(may_be_step).fixable_if(body.skeleton.is_anatomical() && !may_be_step)
    });
    Ok(findings.collect())
}

/// No check can see a box or a bar, so it is only a note unless the body rose on the spot.
pub fn hovers(checked: &CheckedBody, rule: &Rule) -> Findings {
    let (floor, body) = (checked.floor()?, checked.body);
    let height = |frame| Some(floor.height(floor.soles(body, frame)?[0]));
    let excursions = checked.excursions_of_body(rule, f32::MIN..=rule.max * checked.size, height);
    let findings = excursions.into_iter().filter_map(|(frames, measure)| {
        let jump_s = (8.0 * measure.0 / checked.size / GRAVITY).sqrt();
        let stands = median(frames.clone().filter_map(|frame| floor.stance(body, frame)))? > STRAIGHT_LEGS;
        let hovers = stands && checked.seconds(&frames) as f32 > WARNING_FACTOR * jump_s;
        let floats = floor.is_shifted(&frames);
        let cause = match floats {
            true => "; either the body floats here, or it is below the floor in the rest of the take",
            false => ", too long for a jump",
        };
        let (length, lasting) = (checked.length(measure.0), checked.lasting(&frames));
        let message = format!("both feet are {length} above the floor for {lasting}{cause}");
        hovers.then(|| checked.finding(rule, joints_of(&floor.feet), frames, measure, message).only_a_note_if(!floats))
    });
    Ok(findings.collect())
}
