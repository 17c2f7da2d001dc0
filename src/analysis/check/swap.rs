//! Limbs, markers and people that trade places.

use super::checked_body::{CheckedBody, body_name};
use super::rule::{Findings, Rule};
use crate::analysis::swaps::{self, Group, Swap};
use crate::model::Finding;

pub fn of_people(checked: &CheckedBody, rule: &Rule) -> Findings {
    let findings = checked.people_swaps.iter().filter_map(|swap| {
        let own = swap.bodies.iter().position(|&body| body == checked.index)?;
        let other = body_name(checked.take, swap.bodies[1 - own]);
        let message = format!("the tracker confuses this person with {other} for {}", checked.lasting(&swap.frames));
        Some(checked.finding(rule, vec![], swap.frames.clone(), (swap.distance, swap.limit), message))
    });
    Ok(findings.collect())
}

pub fn of_joints(checked: &CheckedBody, rule: &Rule) -> Findings {
    let counts = |swap: &Swap| swap.pairs.as_flattened().iter().any(|&joint| checked.counts[joint]);
    Ok(swaps::within(checked).into_iter().filter(counts).map(|swap| finding(checked, rule, swap)).collect())
}

fn finding(checked: &CheckedBody, rule: &Rule, Swap { group, pairs, frames, distance, limit }: Swap) -> Finding {
    let who = match group {
        Group::Limbs(limb) if pairs.len() > 1 => format!("the left and right {limb}s"),
        Group::Face if pairs.len() > 1 => "the two sides of the face".into(),
        _ => format!("{} and {}", checked.name(pairs[0][0]), checked.name(pairs[0][1])),
    };
    let message = match frames.is_empty() {
        true => format!("{who} trade places here, but it is unclear whether they are wrong before or after"),
        false => format!("{who} are swapped for {}", checked.lasting(&frames)),
    };
    let shown = frames.start..frames.end.max(frames.start + 1);
    checked.finding(rule, pairs.concat(), shown, (distance, limit), message).fixable_if(!frames.is_empty())
}
