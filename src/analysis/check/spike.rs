//! Joints that jump.

use rayon::prelude::*;

use super::Outcome;
use super::subject::{CLEARLY, Subject};
use crate::analysis::jumps::{self, JumpFinder};
use crate::model::{Finding, Kind};

pub fn check(subject: &Subject) -> Outcome {
    subject.needs_motion()?;
    let finder = JumpFinder::for_motion(&subject.motion);
    let joints = (0..subject.body.joint_count()).into_par_iter();
    Ok(joints.flat_map_iter(|joint| of_joint(subject, &finder, joint)).collect())
}

fn of_joint(subject: &Subject, finder: &JumpFinder, joint: usize) -> Vec<Finding> {
    let mut findings = Vec::new();
    subject.motion.for_each_stretch(joint, |stretch| {
        findings.extend(finder.find(&stretch.points).into_iter().map(|jump| {
            let frames = stretch.frames(jump.points);
            let how_long = if jump.lasts { "in one step".into() } else { format!("for {}", subject.lasting(&frames)) };
            let message = format!("{} jumps {} {how_long}", subject.name(joint), subject.length(jump.height));
            let slight = jump.height < jumps::limit(CLEARLY * subject.motion.noise.rough, subject.size);
            subject.finding(Kind::Spike, vec![joint], frames, (jump.height, jump.limit), message).only_a_note_if(slight)
        }));
    });
    findings
}
