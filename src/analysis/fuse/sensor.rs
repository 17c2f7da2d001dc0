//! One take's view of one of the reference's bodies.

use itertools::iproduct;

use super::vote::{Observation, Suspicion};
use crate::analysis::align::{Alignment, TimeMap, TimedBody, Transform, partner};
use crate::body::sampling::FramePosition;
use crate::model::{Body, Finding, Kind, Recording};

/// A joint that its tracker has no confidence in is still better than none.
const MIN_WEIGHT: f32 = 0.02;

/// One of the takes that are fused.
pub struct Source<'a> {
    pub take: &'a Recording,
    /// None for the reference.
    pub alignment: Option<&'a Alignment>,
    pub findings: Vec<Finding>,
}

pub struct Sensor<'a> {
    source: usize,
    own: TimedBody<'a>,
    time_map: TimeMap,
    transform: Transform,
    /// For each joint of the reference, its match.
    matches: Vec<Option<usize>>,
    /// For each of the body's points, as `Body::points` lays them out.
    suspicions: Vec<Suspicion>,
}

impl<'a> Sensor<'a> {
    /// The body of a source that is the body `ours` of the first source, if it has one.
    pub fn find(sources: &[Source<'a>], source: usize, ours: usize) -> Option<Self> {
        let (takes, alignment) = ([sources[0].take, sources[source].take], sources[source].alignment);
        let theirs = alignment.map_or(Some(ours), |alignment| partner(takes, alignment, ours))?;
        let [reference, own] = TimedBody::both(takes, [ours, theirs]);
        // A joint's centre says nothing of where each marker around it is.
        let match_of = |joint| reference.landmarks.iter().rposition(|landmark| landmark.0 == [joint]);
        Some(Self {
            source,
            time_map: alignment.map_or(TimeMap::offset(0.0), |alignment| alignment.time_map.clone()),
            transform: alignment.map_or(Transform::IDENTITY, |alignment| alignment.transform),
            matches: (0..reference.body.joint_count()).map(match_of).collect(),
            suspicions: suspicions(own.body, sources[source].findings.iter().filter(|finding| finding.body == theirs)),
            own,
        })
    }

    /// Its moment at a time on the reference's clock.
    pub fn moment(&self, time: f64) -> Option<FramePosition> {
        self.own.sampling.moment(self.time_map.take_time(time))
    }

    /// The times on the reference's clock between which it saw the body.
    pub fn span(&self) -> [f64; 2] {
        [self.own.span().start, self.own.span().end].map(|time| self.time_map.reference_time(time))
    }

    /// Where it saw one of the reference's joints, in the reference's world.
    #[inline]
    pub fn observation(&self, moment: FramePosition, joint: usize) -> Option<Observation> {
        let (body, landmark) = (self.own.body, &self.own.landmarks[self.matches[joint]?]);
        let point = self.transform.apply(landmark.mean(|joint| moment.point(body, joint))?);
        let confidence = landmark.0.iter().filter_map(|&joint| moment.confidence(body, joint)).fold(1.0, f32::min);
        let samples = iproduct!(moment.frames(), &landmark.0).map(|(frame, &joint)| sample(body, frame, joint));
        let suspicion = samples.map(|sample| self.suspicions[sample]).max()?;
        Some(Observation { source: self.source, point, weight: confidence.max(MIN_WEIGHT), suspicion })
    }
}

fn suspicions<'a>(body: &Body, findings: impl Iterator<Item = &'a Finding>) -> Vec<Suspicion> {
    let (mut all, held) = (vec![Suspicion::None; body.sample_count()], body.frames());
    for finding in findings {
        let suspicion = match finding.kind {
            Kind::Jitter | Kind::BoneLength => Suspicion::Unsteady,
            Kind::Spike | Kind::Frozen | Kind::Swap => Suspicion::Misplaced,
            _ => continue,
        };
        let frames = finding.span().into_iter().flatten().filter(|frame| held.contains(frame));
        let joints =
            (0..body.joint_count()).filter(|joint| finding.joints.is_empty() || finding.joints.contains(joint));
        for (joint, frame) in iproduct!(joints, frames) {
            all[sample(body, frame, joint)] = suspicion.max(all[sample(body, frame, joint)]);
        }
    }
    all
}

fn sample(body: &Body, frame: usize, joint: usize) -> usize {
    (frame - body.frames().start) * body.joint_count() + joint
}
