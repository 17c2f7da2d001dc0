//! Limbs, markers and people that trade places.

use super::Outcome;
use super::checked_body::{CheckedBody, body_name};
use crate::analysis::swaps::{self, Group, PeopleSwap, Swap};
use crate::model::{Finding, Fix, Kind};

pub fn check(checked: &CheckedBody, people_swaps: &[PeopleSwap]) -> Outcome {
    checked.needs_motion()?;
    let of_people = people_swaps.iter().filter_map(|swap| of_people(checked, swap));
    let counts = |swap: &Swap| swap.pairs.as_flattened().iter().any(|&joint| checked.counts[joint]);
    let of_joints = swaps::within(&checked.kinematics).into_iter().filter(counts).map(|swap| of_joints(checked, swap));
    Ok(of_people.chain(of_joints).collect())
}

fn of_people(checked: &CheckedBody, swap: &PeopleSwap) -> Option<Finding> {
    let own = swap.bodies.iter().position(|&body| body == checked.index)?;
    let other = body_name(checked.take, swap.bodies[1 - own]);
    let message = format!("the tracker confuses this person with {other} for {}", checked.lasting(&swap.frames));
    let finding = checked.finding(Kind::Swap, vec![], swap.frames.clone(), (swap.distance, swap.limit), message);
    Some(finding.fixed_by(Fix::Unswap))
}

fn of_joints(checked: &CheckedBody, Swap { group, pairs, frames, distance, limit }: Swap) -> Finding {
    let who = match group {
        Group::Legs if pairs.len() > 1 => "the left and right legs".into(),
        Group::Arms if pairs.len() > 1 => "the left and right arms".into(),
        Group::Face if pairs.len() > 1 => "the two sides of the face".into(),
        _ => format!("{} and {}", checked.name(pairs[0][0]), checked.name(pairs[0][1])),
    };
    let (frames, message, fix) = if frames.is_empty() {
        (
            frames.start..frames.start + 1,
            format!("{who} trade places here, but it is unclear whether they are wrong before or after"),
            None,
        )
    } else {
        (frames.clone(), format!("{who} are swapped for {}", checked.lasting(&frames)), Some(Fix::Unswap))
    };
    checked.finding(Kind::Swap, pairs.concat(), frames, (distance, limit), message).fixed_by(fix)
}
