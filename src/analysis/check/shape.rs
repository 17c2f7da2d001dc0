//! Shapes that no body has.

use super::checked_body::{CheckedBody, Signal};
use super::rule::{Findings, Rule};
use super::rules::NEGLIGIBLE_LENGTH;
use crate::analysis::words;
use crate::body::bones::Length;
use crate::body::landmarks::{along, joints_of};
use crate::body::{Landmark, Limb};
use crate::model::stats::quantile;
use crate::model::{Role, Side};

/// Two parts whose distance should be constant.
pub type Ends = [Landmark; 2];

/// Those that are ever seen together, with their distance.
pub fn measured(checked: &CheckedBody, bones: impl IntoIterator<Item = Ends>) -> impl Iterator<Item = (Ends, Length)> {
    bones.into_iter().filter_map(|ends| checked.length_between(&ends).map(|length| (ends, length)))
}

/// The hips or the shoulders, unless the rig starts both limbs at one point.
pub fn girdle(checked: &CheckedBody, role: Role) -> Option<Ends> {
    let pair = checked.anatomy.pair(role)?;
    (checked.length_between(&pair)?.usual > NEGLIGIBLE_LENGTH * checked.size).then_some(pair)
}

pub fn folded_limb(checked: &CheckedBody, rule: &Rule) -> Findings {
    let signal = |limb: [Landmark; 3]| Signal { joints: joints_of(&limb), part: limb, allowed: rule.min..=f32::MAX };
    let signals: Vec<_> = checked.anatomy.limbs().map(signal).collect();
    let excursions = checked.excursions(rule, &signals, |[root, hinge, end], frame| {
        let hinge = hinge.at(checked.body, frame)?;
        let (upper, lower) = (root.at(checked.body, frame)? - hinge, end.at(checked.body, frame)? - hinge);
        (upper.dot(lower) > 0.0).then(|| upper.angle_between(lower).to_degrees())
    });
    let findings = excursions.map(|([_, hinge, _], (frames, measure))| {
        let (name, angle, lasting) = (checked.name(hinge.0[0]), measure.0, checked.lasting(&frames));
        let message = format!("{name} is folded to {angle:.0} degrees for {lasting}");
        checked.finding(rule, hinge.0.clone(), frames, measure, message)
    });
    Ok(findings.collect())
}

pub fn twisted_trunk(checked: &CheckedBody, rule: &Rule) -> Findings {
    let parts = [checked.anatomy.trunk(), girdle(checked, Role::Hip), girdle(checked, Role::Shoulder)];
    let [Some(trunk), Some(hips), Some(shoulders)] = parts else { return Ok(Vec::new()) };
    let signals = [Signal { part: (), joints: joints_of(&trunk), allowed: 0.0..=rule.max }];
    let excursions = checked.excursions(rule, &signals, |(), frame| {
        let (lower, upper) = (along(&hips, checked.body, frame)?, along(&shoulders, checked.body, frame)?);
        let axis = (lower.dot(upper) < 0.0).then(|| along(&trunk, checked.body, frame))??;
        Some(lower.cross(axis).angle_between(upper.cross(axis)).to_degrees())
    });
    let findings = excursions.map(|((), (frames, measure))| {
        let (twist, lasting) = (measure.0, checked.lasting(&frames));
        let message = format!("the hips are turned {twist:.0} degrees from the shoulders for {lasting}");
        checked.finding(rule, joints_of(&trunk), frames, measure, message)
    });
    Ok(findings.collect())
}

pub fn trunk_length(checked: &CheckedBody, rule: &Rule) -> Findings {
    out_of_size(checked, rule, "the trunk's length", checked.anatomy.trunk())
}

pub fn shoulder_width(checked: &CheckedBody, rule: &Rule) -> Findings {
    out_of_size(checked, rule, "the shoulders' width", girdle(checked, Role::Shoulder))
}

fn out_of_size(checked: &CheckedBody, rule: &Rule, what: &str, ends: Option<Ends>) -> Findings {
    let Some((ends, Length { usual, .. })) = measured(checked, ends).next() else { return Ok(Vec::new()) };
    let signals = [Signal { part: (), joints: joints_of(&ends), allowed: rule.min..=rule.max }];
    let excursions =
        checked.excursions(rule, &signals, |(), frame| Some(along(&ends, checked.body, frame)?.length() / usual));
    let findings = excursions.map(|((), (frames, measure))| {
        let message =
            format!("{what} is {} of its usual value for {}", words::percent(measure.0), checked.lasting(&frames));
        checked.finding(rule, joints_of(&ends), frames, measure, message)
    });
    Ok(findings.collect())
}

pub fn height(checked: &CheckedBody, rule: &Rule) -> Findings {
    let (size, nearest) = (checked.body.size, checked.body.size.clamp(rule.min, rule.max));
    let is_wrong = size != nearest && checked.take.reading.in_metres() && checked.anatomy.trunk().is_some();
    let message = format!("the body is {} tall; if the unit is wrong, set --unit", checked.length(size));
    Ok(is_wrong.then(|| checked.finding(rule, vec![], None, (size, nearest), message)).into_iter().collect())
}

pub fn trunk_to_leg(checked: &CheckedBody, rule: &Rule) -> Findings {
    let finding = || {
        let leg = Side::BOTH.into_iter().find_map(|side| checked.anatomy.limb(Limb::Leg, side))?;
        let ratio = checked.length_between(&checked.anatomy.trunk()?)?.usual / checked.length_between(&leg)?.usual;
        let nearest = Some(ratio.clamp(rule.min, rule.max)).filter(|&nearest| nearest != ratio)?;
        let message = format!("the trunk is {ratio:.2} times as long as a leg, where people have about 0.6");
        Some(checked.finding(rule, joints_of(&leg), None, (ratio, nearest), message))
    };
    Ok(finding().into_iter().collect())
}

pub fn uneven_limbs(checked: &CheckedBody, rule: &Rule) -> Findings {
    let finding = |limb: Limb| {
        let [left, right] = Side::BOTH.map(|side| checked.anatomy.limb(limb, side));
        let both = [left?, right?];
        // A limb that is too long only at times is a matter of its bones.
        let [mut left, mut right] = both.each_ref().map(|limb| checked.lengths(limb));
        let [[left_low, left_high], [right_low, right_high]] =
            [&mut left, &mut right].map(|lengths| [0.2, 0.8].map(|share| quantile(lengths, share)));
        let (of_left, of_right) = (left_low? / right_high? - 1.0, right_low? / left_high? - 1.0);
        let (excess, side) = if of_left > of_right { (of_left, "left") } else { (of_right, "right") };
        let message = format!("the {side} {limb} is {} longer than the other", words::percent(excess));
        (excess > rule.max)
            .then(|| checked.finding(rule, joints_of(both.as_flattened()), None, (excess, rule.max), message))
    };
    Ok(Limb::BOTH.into_iter().filter_map(finding).collect())
}

/// A tracker's joint that is not where a person has it escapes every rule for its part, so it is a fault itself.
pub fn lost_roles(checked: &CheckedBody, rule: &Rule) -> Findings {
    let skeleton = &checked.body.skeleton;
    let is_in_limb = |role: Role| role.limb().is_some_and(|limb| limb.joints().contains(&role));
    let lost = skeleton.lost_roles.iter().filter(|lost| skeleton.is_anatomical() && is_in_limb(lost.role));
    let findings = lost.filter_map(|lost| {
        let message = format!("{} cannot be the {}: it is {}", lost.joint, lost.role, lost.reason);
        Some(checked.finding(rule, vec![skeleton.joint_named(&lost.joint)?], None, (1.0, 0.0), message))
    });
    Ok(findings.collect())
}
