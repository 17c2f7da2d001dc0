//! One take's view of one of the reference's bodies.

use std::ops::Range;

use super::vote::{Observation, Suspicion};
use crate::analysis::align::{Alignment, TimeMap, Transform, matches, partner};
use crate::body::runs::Spans;
use crate::body::sampling::{FramePosition, Sampling};
use crate::model::{Body, Finding, Kind, Recording};

/// A joint that its tracker has no confidence in is still better than none.
const MIN_WEIGHT: f32 = 0.02;

pub struct Sensor<'a> {
    source: usize,
    body: &'a Body,
    elapsed: &'a [f64],
    sampling: Sampling<'a>,
    time_map: TimeMap,
    transform: Transform,
    /// For each joint of the reference, the joints here whose mean it is.
    joints: Vec<Vec<usize>>,
    faults: Faults,
}

impl<'a> Sensor<'a> {
    /// The reference as one of the sensors.
    pub fn reference(take: &'a Recording, findings: &[Finding], index: usize) -> Self {
        let body = &take.bodies[index];
        let joints = (0..body.joint_count()).map(|joint| vec![joint]).collect();
        let faults = Faults::of(body, index, findings);
        Self {
            source: 0,
            body,
            elapsed: take.elapsed(),
            sampling: Sampling::of(take),
            time_map: TimeMap::offset(0.0),
            transform: Transform::IDENTITY,
            joints,
            faults,
        }
    }

    /// The body of `takes[1]` that is the reference's body `ours`, if it has one.
    pub fn find(
        source: usize,
        takes: [&'a Recording; 2],
        alignment: &Alignment,
        findings: &[Finding],
        ours: usize,
    ) -> Option<Self> {
        let theirs = partner(takes, alignment, ours)?;
        let (reference, body) = (&takes[0].bodies[ours], &takes[1].bodies[theirs]);
        let mut joints = vec![Vec::new(); reference.joint_count()];
        for matched in matches([&reference.skeleton, &body.skeleton]) {
            // A joint's centre says nothing of where each marker around it is.
            if let [joint] = matched[0].0[..] {
                joints[joint].clone_from(&matched[1].0);
            }
        }
        let (time_map, transform) = (alignment.time_map.clone(), alignment.transform);
        let faults = Faults::of(body, theirs, findings);
        Some(Self {
            source,
            body,
            elapsed: takes[1].elapsed(),
            sampling: Sampling::of(takes[1]),
            time_map,
            transform,
            joints,
            faults,
        })
    }

    /// Its moment at a time on the reference's clock.
    pub fn moment(&self, time: f64) -> Option<FramePosition> {
        self.sampling.moment(self.time_map.take_time(time))
    }

    /// The times on the reference's clock between which it saw the body.
    pub fn span(&self) -> Option<[f64; 2]> {
        let frames = self.body.frames();
        Some([frames.start, frames.last()?].map(|frame| self.time_map.reference_time(self.elapsed[frame])))
    }

    /// Where it saw one of the reference's joints, in the reference's world.
    #[inline]
    pub fn observation(&self, moment: FramePosition, joint: usize) -> Option<Observation> {
        let own = &self.joints[joint];
        let sum = own.iter().map(|&joint| moment.point(self.body, joint)).reduce(|a, b| Some(a? + b?))??;
        let confidence = own.iter().filter_map(|&joint| moment.confidence(self.body, joint)).fold(1.0, f32::min);
        let suspicion = own.iter().map(|&joint| self.faults.at(moment, joint)).max()?;
        let point = self.transform.apply(sum / own.len() as f32);
        Some(Observation { source: self.source, point, weight: confidence.max(MIN_WEIGHT), suspicion })
    }
}

/// For each joint of a body, the frames in which a check found it at fault.
struct Faults {
    unsteady: Vec<Spans>,
    misplaced: Vec<Spans>,
}

impl Faults {
    fn of(body: &Body, index: usize, findings: &[Finding]) -> Self {
        let under = |kinds: &[Kind]| {
            let mut frames: Vec<Vec<Range<usize>>> = vec![Vec::new(); body.joint_count()];
            for finding in findings.iter().filter(|finding| finding.body == index && kinds.contains(&finding.kind)) {
                let everyone = if finding.joints.is_empty() { 0..body.joint_count() } else { 0..0 };
                finding.joints.iter().copied().chain(everyone).for_each(|joint| frames[joint].extend(finding.span()));
            }
            frames.into_iter().map(Spans::from_iter).collect()
        };
        Self {
            unsteady: under(&[Kind::Jitter, Kind::BoneLength]),
            misplaced: under(&[Kind::Spike, Kind::Frozen, Kind::Swap]),
        }
    }

    #[inline]
    fn at(&self, moment: FramePosition, joint: usize) -> Suspicion {
        let touches = |spans: &Spans| moment.frames().any(|frame| spans.covers(frame..frame + 1));
        if touches(&self.misplaced[joint]) {
            Suspicion::Misplaced
        } else if touches(&self.unsteady[joint]) {
            Suspicion::Unsteady
        } else {
            Suspicion::None
        }
    }
}
