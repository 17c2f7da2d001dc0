//! When a body and each of its joints are there.

use std::ops::Range;

use crate::body::kinematics::Kinematics;
use crate::body::runs::extend_runs;

pub struct Presence {
    /// The runs of frames that have any of the body's joints.
    pub sightings: Vec<Range<usize>>,
    /// For each joint, the runs of those frames that miss it.
    pub gaps: Vec<Vec<Range<usize>>>,
}

impl Presence {
    /// Looks only at the joints that count.
    pub fn of(kinematics: &Kinematics, counts: &[bool]) -> Self {
        let counted = counts.iter().filter(|&&counts| counts).count();
        let (mut sightings, mut gaps) = (Vec::new(), vec![Vec::new(); counts.len()]);
        for (frames, of_joints) in &kinematics.blocks {
            let suspects = (0..counts.len()).filter(|&joint| counts[joint] && of_joints[joint].may_have_gap());
            let suspects: Vec<usize> = suspects.collect();
            for frame in frames.clone() {
                let missing = suspects.iter().filter(|&&joint| kinematics.body.point(frame, joint).is_none());
                if missing.clone().count() < counted {
                    extend_runs(&mut sightings, frame);
                    missing.for_each(|&joint| extend_runs(&mut gaps[joint], frame));
                }
            }
        }
        Self { sightings, gaps }
    }

    /// How many frames have the body.
    pub fn seen(&self) -> usize {
        self.sightings.iter().map(Range::len).sum()
    }

    /// From the frame in which the body is first seen to that in which it is last.
    pub fn stay(&self) -> Range<usize> {
        self.sightings.first().zip(self.sightings.last()).map_or(0..0, |(first, last)| first.start..last.end)
    }

    /// How many frames have the body but not this joint.
    pub fn missing(&self, joint: usize) -> usize {
        self.gaps[joint].iter().map(Range::len).sum()
    }
}
