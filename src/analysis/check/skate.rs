//! Bodies that travel with no foot planted.

use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};

use super::checked_body::CheckedBody;
use super::rule::{Findings, Rule};
use super::rules::{AIRBORNE_HEIGHT, RUNNING_SPEED, SKATE_REACH_S};
use crate::body::FIRM_CONTACT;
use crate::model::Side;

pub fn find(checked: &CheckedBody, rule: &Rule) -> Findings {
    let (floor, body, size) = (checked.floor()?, checked.body, checked.size);
    let by_role = |joint: &usize| body.skeleton.joints[*joint].role;
    let ankles =
        floor.feet.each_ref().map(|foot| foot.0.iter().copied().min_by_key(by_role).expect("a foot has a joint"));
    let limit = rule.limit_at(checked.noise().uncertainty / (2.0 * SKATE_REACH_S as f32), size);
    // How fast the slower foot goes along with the hips. A treadmill's belt takes the feet, but not the hips.
    let slide = |frame| {
        let hips = checked.velocity(frame, SKATE_REACH_S, |frame| floor.hips.at(body, frame));
        let hips = hips.map(Vec3::xz).filter(|hips| hips.length() > limit)?;
        let [left, right] =
            ankles.map(|ankle| checked.velocity(frame, SKATE_REACH_S, |frame| body.point(frame, ankle)));
        let (left, right) = (left?.xz(), right?.xz());
        let speed = Some(left.dot(hips).min(right.dot(hips)) / hips.length()).filter(|&speed| speed > limit)?;
        let runs = hips.length() > RUNNING_SPEED * size && left.distance(right) > speed / 2.0;
        let is_on_floor = floor.height(floor.soles(body, frame)?[0]) < AIRBORNE_HEIGHT * size + 2.0 * floor.scatter;
        let touches_down = Side::BOTH.iter().any(|&side| checked.foot_contact(side, frame) > FIRM_CONTACT);
        (is_on_floor && !runs && !touches_down && floor.is_upright(body, frame)).then_some(speed)
    };
    // Both ankles going in an arc tell a jump, even over ground whose height is unknown.
    let leaps = |frames: &Range<usize>| {
        let (first, last) = (frames.start, frames.end - 1);
        let rise = |ankle: usize| {
            let height = |frame| Some(body.point(frame, ankle)?.y);
            Some(height(first.midpoint(last))? - height(first)?.midpoint(height(last)?))
        };
        ankles.into_iter().all(|ankle| rise(ankle) > Some(AIRBORNE_HEIGHT * size))
    };
    let slides = checked.excursions_of_body(rule, 0.0..=limit, slide).into_iter().filter(|(frames, _)| !leaps(frames));
    let findings = slides.map(|(frames, measure)| {
        let distance = checked.length(measure.0 * checked.seconds(&frames) as f32);
        let message = format!("the feet slide {distance} along the floor in {}", checked.lasting(&frames));
        checked.finding(rule, ankles.into(), frames, measure, message)
    });
    Ok(findings.collect())
}
