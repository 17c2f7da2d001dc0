//! Joints that jump.

use super::Outcome;
use super::checked_body::{CLEARLY, CheckedBody};
use crate::analysis::jumps::{self, Jump, for_each_jump};
use crate::body::kinematics::Stretch;
use crate::model::{Finding, Fix, Kind};

pub fn check(checked: &CheckedBody) -> Outcome {
    checked.needs_motion()?;
    Ok(checked.of_each_joint(|joint| {
        let mut findings = Vec::new();
        for_each_jump(&checked.kinematics, joint, |stretch, jump| {
            findings.push(finding(checked, joint, stretch, jump))
        });
        findings
    }))
}

fn finding(checked: &CheckedBody, joint: usize, stretch: &Stretch, jump: Jump) -> Finding {
    // What is left of a jump in a filtered take is held to the limit of the noisiest sensor, since its own is unknown.
    let noise = if jump.is_abrupt(stretch.points) { checked.kinematics.noise.uncertainty } else { f32::INFINITY };
    // A foot that lands or pushes off makes one long step, so a jump that lasts has to pass its own limit clearly.
    let impact = if jump.lasts { (CLEARLY * jump.limit).min(jumps::limit(f32::INFINITY, checked.size)) } else { 0.0 };
    let slight = jump.height < jumps::limit(CLEARLY * noise, checked.size).max(impact);
    let frames = stretch.frames(jump.points);
    let how_long = if jump.lasts { "and stays there".into() } else { format!("for {}", checked.lasting(&frames)) };
    let message = format!("{} jumps {} {how_long}", checked.name(joint), checked.length(jump.height));
    let finding = checked.finding(Kind::Spike, vec![joint], frames, (jump.height, jump.limit), message);
    finding.only_a_note_if(slight).fixed_by((!jump.lasts).then_some(Fix::Despike))
}
