//! When a body and each of its joints are there.

use std::ops::Range;

use crate::body::kinematics::Kinematics;
use crate::body::runs::{Spans, extend_runs};
use crate::body::sampling::frames_in;

/// Seconds. A joint that is back for less is still lost.
const FLICKER_S: f64 = 0.1;

pub struct Presence {
    /// The runs of frames that have any of the body's joints.
    pub sightings: Vec<Range<usize>>,
    /// For each joint, where it is missing from those frames.
    pub gaps: Vec<Vec<Gap>>,
}

#[derive(Clone)]
pub struct Gap {
    pub frames: Range<usize>,
    /// How many of those frames have the body but not the joint.
    pub missing: usize,
}

impl Presence {
    /// Looks only at the joints that count.
    pub fn of(kinematics: &Kinematics, counts: &[bool]) -> Self {
        let flicker = frames_in(kinematics.take, FLICKER_S);
        let counted = counts.iter().filter(|&&counts| counts).count();
        let mut presence = Self { sightings: Vec::new(), gaps: vec![Vec::new(); counts.len()] };
        for (frames, of_joints) in kinematics.extremes.blocks() {
            let suspects = (0..counts.len()).filter(|&joint| counts[joint] && of_joints[joint].may_have_gap());
            let suspects: Vec<usize> = suspects.collect();
            for frame in frames {
                let missing = suspects.iter().filter(|&&joint| kinematics.body.point(frame, joint).is_none());
                if missing.clone().count() < counted {
                    extend_runs(&mut presence.sightings, frame);
                    missing.for_each(|&joint| presence.add_missing(frame, joint, flicker));
                }
            }
        }
        presence
    }

    fn add_missing(&mut self, frame: usize, joint: usize, flicker: usize) {
        match self.gaps[joint].last_mut() {
            Some(gap) if frame - gap.frames.end < flicker => {
                (gap.frames.end, gap.missing) = (frame + 1, gap.missing + 1)
            }
            _ => self.gaps[joint].push(Gap { frames: frame..frame + 1, missing: 1 }),
        }
    }

    /// How many frames have the body.
    pub fn seen(&self) -> usize {
        self.sightings.iter().map(Range::len).sum()
    }

    /// From the frame in which the body is first seen to that in which it is last.
    pub fn stay(&self) -> Range<usize> {
        self.sightings.first().zip(self.sightings.last()).map_or(0..0, |(first, last)| first.start..last.end)
    }

    /// The runs of frames within its stay that miss the whole body.
    pub fn absences(&self) -> Vec<Range<usize>> {
        self.sightings.iter().cloned().collect::<Spans>().holes(self.stay())
    }

    /// How many frames have the body but not this joint.
    pub fn missing(&self, joint: usize) -> usize {
        self.gaps[joint].iter().map(|gap| gap.missing).sum()
    }
}
