//! Joints that jump.

use super::checked_body::CheckedBody;
use super::rule::{Findings, Rule};
use super::rules::WARNING_FACTOR;
use crate::analysis::jumps::{self, Jump};
use crate::body::kinematics::Stretch;
use crate::model::Finding;

/// The jumps out and back that are far past their limit. That rises with the shake around them, so they are no jitter.
pub fn clear(checked: &CheckedBody, rule: &Rule) -> Findings {
    Ok(jumps(checked, rule).filter(is_clear).cloned().collect())
}

pub fn others(checked: &CheckedBody, rule: &Rule) -> Findings {
    Ok(jumps(checked, rule).filter(|finding| !is_clear(finding)).cloned().collect())
}

fn is_clear(finding: &&Finding) -> bool {
    finding.fix.is_some() && finding.value > WARNING_FACTOR * finding.limit
}

fn jumps<'a>(checked: &'a CheckedBody, rule: &Rule) -> impl Iterator<Item = &'a Finding> {
    let of_joint = |at| jumps::of_joint(checked.kinematics(), at, |path, jump| finding(checked, rule, at, path, jump));
    checked.jumps.get_or_init(|| checked.of_each_joint(of_joint)).iter()
}

fn finding(checked: &CheckedBody, rule: &Rule, joint: usize, stretch: &Stretch, jump: Jump) -> Finding {
    // What is left of a jump in a filtered take is held to the limit of the noisiest sensor, since its own is unknown.
    let noise = if jump.is_abrupt(stretch.points) { checked.noise().uncertainty } else { f32::INFINITY };
    // A foot that lands or pushes off makes one long step, so a jump that lasts has to pass its own limit clearly.
    let impact =
        if jump.lasts { (WARNING_FACTOR * jump.limit).min(jumps::limit(f32::INFINITY, checked.size)) } else { 0.0 };
    let slight = jump.height < jumps::limit(WARNING_FACTOR * noise, checked.size).max(impact);
    let frames = stretch.frames(jump.points);
    let how_long = if jump.lasts { "and stays there".into() } else { format!("for {}", checked.lasting(&frames)) };
    let message = format!("{} jumps {} {how_long}", checked.name(joint), checked.length(jump.height));
    let finding = checked.finding(rule, vec![joint], frames, (jump.height, jump.limit), message);
    finding.only_a_note_if(slight).fixable_if(!jump.lasts)
}
