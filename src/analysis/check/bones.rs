//! Bones that change their length.

use std::ops::Range;

use rayon::prelude::*;

use super::checked_body::{CheckedBody, Measure, Signal};
use super::rule::{Findings, Rule, TOO_SHORT};
use super::rules::{ABRUPT_SHARE, LOOSE_BONE_NOISE_FACTOR, NEGLIGIBLE_LENGTH};
use crate::analysis::words;
use crate::body::bones::{Length, length};
use crate::body::noise::SHAKE_FRAMES;

type Bone = ([usize; 2], Length);

/// The long bones of arms and legs, or the links between markers that were seen to keep their distance.
pub fn stiff(checked: &CheckedBody, rule: &Rule) -> Findings {
    let is_link = !checked.body.skeleton.is_anatomical();
    let bones = checked.rigid_bones().into_iter().filter(|&ends| is_link || checked.anatomy.is_limb_bone(ends));
    // Markers that kept their distance at first may simply move apart, but not abruptly.
    find(checked, rule, bones.collect(), if is_link { "link" } else { "bone" }, |bone, frames, (_, limit)| {
        let (first, last, reach) = (frames.start, frames.end - 1, checked.frames_in(1.0 / 50.0));
        let step = |[from, to]: [usize; 2]| Some(change(checked, bone, to)? - change(checked, bone, from)?);
        let mut steps = [[first.saturating_sub(reach), first], [last, last + reach]].into_iter().filter_map(step);
        is_link && !steps.any(|step| step.abs() > ABRUPT_SHARE * limit)
    })
}

/// The bones that span several real joints. Among markers, a forearm or a shin that changes its length has no link,
/// which would hide that very fault.
pub fn loose(checked: &CheckedBody, rule: &Rule) -> Findings {
    let (anatomy, mut bones) = (&checked.anatomy, checked.rigid_bones());
    if anatomy.skeleton.is_anatomical() {
        bones.retain(|&ends| !anatomy.is_limb_bone(ends));
    } else {
        let lower = anatomy.limbs().map(|[_, hinge, end]| [hinge.0[0], end.0[0]]);
        bones = lower.filter(|&[a, b]| !bones.contains(&[a, b]) && !bones.contains(&[b, a])).collect();
    }
    let noise = LOOSE_BONE_NOISE_FACTOR * checked.noise().uncertainty;
    find(checked, rule, bones, "bone", |(_, length), _, (change, _)| change * length.usual < noise)
}

fn find(
    checked: &CheckedBody,
    rule: &Rule,
    bones: Vec<[usize; 2]>,
    noun: &str,
    is_slight: impl Fn(&Bone, &Range<usize>, Measure) -> bool,
) -> Findings {
    if checked.body.frames().len() < SHAKE_FRAMES {
        return Err(TOO_SHORT);
    }
    let of_take = checked.bone_wobble();
    let signal = |ends: [usize; 2]| {
        let length = checked.length_of(ends).filter(|_| ends.iter().all(|&joint| checked.counts[joint]))?;
        // A bone that is always unsteady has a limit of its own.
        let noise = of_take.unwrap_or(0.0).max(2.0 * length.median_change / length.usual);
        let limit = rule.limit_at(noise, 1.0).max(NEGLIGIBLE_LENGTH * checked.size / length.usual);
        Some(Signal { part: (ends, length), joints: ends.into(), allowed: -limit..=limit })
    };
    let signals: Vec<Signal<Bone>> = bones.into_par_iter().filter_map(signal).collect();
    let excursions = checked.excursions(rule, &signals, |bone, frame| change(checked, bone, frame));
    let findings = excursions.map(|(bone, (frames, (change, limit)))| {
        let [from, to] = bone.0.map(|joint| checked.name(joint));
        // A bone that grows to several times its length leads to a wrong point, which shortening would not put right.
        let (how, is_fixable) = match change {
            ..0.0 => (format!("{} too short", words::percent(-change)), true),
            ..2.0 => (format!("{} too long", words::percent(change)), true),
            _ => (format!("{:.0} times its usual length", 1.0 + change), false),
        };
        let message = format!("the {noun} from {from} to {to} is {how} for {}", checked.lasting(&frames));
        let measure = (change.abs(), limit.abs());
        let is_slight = is_slight(bone, &frames, measure) || bone.0.iter().any(|&joint| !checked.main[joint]);
        let finding = checked.finding(rule, bone.0.into(), frames, measure, message).only_a_note_if(is_slight);
        finding.fixable_if(is_fixable && checked.body.skeleton.is_anatomical())
    });
    if of_take.is_none() && signals.is_empty() { Err("the skeleton has no bones") } else { Ok(findings.collect()) }
}

#[inline]
fn change(checked: &CheckedBody, (ends, bone): &Bone, frame: usize) -> Option<f32> {
    Some(length(checked.body, *ends, frame)? / bone.usual - 1.0)
}
