//! The error that remains between two aligned takes.

use std::collections::BTreeMap;

use glam::Vec3;
use rayon::prelude::*;

use super::align::{Freedom, Match, Pair, TimeMap, TimedBody, Transform, fit, matches};
use crate::body::mean::Mean;
use crate::body::sampling::FramePosition;
use crate::model::{Body, Recording, Role, Skeleton, Space};

/// Frames that one thread sums at a time. A fixed number keeps the sums the same on every machine.
const CHUNK_FRAMES: usize = 1024;

/// Distances in the reference's world units, from one frame or many.
#[derive(Debug, Clone, Copy, Default)]
pub struct Errors {
    /// The points that both takes have.
    pub points: usize,
    /// After the one transform of the whole take.
    pub placed: Mean,
    /// The same with each pose measured from its root: the MPJPE.
    pub rooted: Mean,
    /// After turning, shifting and scaling each pose on its own: the PA-MPJPE.
    pub procrustes: Mean,
}

#[derive(Debug, Clone, Default)]
pub struct Comparison {
    /// The frames of the reference that have a joint in both takes, with the errors of all their bodies.
    pub frames: BTreeMap<usize, Errors>,
    pub joints: Vec<JointError>,
    /// The joints whose mean is the first body's root. With none, it is the mean of all.
    pub root: Vec<String>,
    /// The reference's points for which the take has a joint, whether it has filled that joint or not.
    pub wanted: usize,
}

#[derive(Debug, Clone)]
pub struct JointError {
    /// In the reference, and in the take. Joints that stand for one place together are joined by `+`.
    pub names: [String; 2],
    pub mean_error: f32,
}

impl Errors {
    /// Of all the points in both.
    pub fn merged(self, other: Self) -> Self {
        Self {
            points: self.points + other.points,
            placed: self.placed.merged(other.placed),
            rooted: self.rooted.merged(other.rooted),
            procrustes: self.procrustes.merged(other.procrustes),
        }
    }
}

/// Scores each body of the reference against its partner. With no `time_map`, frames of one number go together.
pub fn compare(
    takes: [&Recording; 2],
    partners: &[Option<usize>],
    time_map: Option<&TimeMap>,
    transform: &Transform,
) -> Comparison {
    let mut comparison = Comparison::default();
    let any_partner = partners.iter().flatten().next().copied().unwrap_or(0);
    for (ours, partner) in partners.iter().enumerate() {
        // A person whom the take has missed counts against its coverage.
        let timed = TimedBody::both(takes, [ours, partner.unwrap_or(any_partner)]);
        let matches = matches(timed.each_ref().map(|one| &*one.body.skeleton));
        let places =
            |frame| matches.iter().filter(|one| timed[0].place(FramePosition::of(frame), one).is_some()).count();
        comparison.wanted += timed[0].body.frames().into_par_iter().map(places).sum::<usize>();
        if partner.is_some() {
            comparison.add_body(&timed, &matches, time_map, transform);
        }
    }
    comparison
}

impl Comparison {
    pub fn errors(&self) -> Errors {
        self.frames.values().copied().fold(Errors::default(), Errors::merged)
    }

    fn add_body(
        &mut self,
        timed: &[TimedBody; 2],
        matches: &[Match],
        time_map: Option<&TimeMap>,
        transform: &Transform,
    ) {
        let [ours, theirs] = timed;
        let roots = roots(&ours.body.skeleton, matches, |matched| timed.iter().all(|one| one.ever_has(matched)));
        let in_plane = timed.iter().all(|one| one.take.reading.space == Space::Flat);
        let chunks = ours.body.frames().into_par_iter().fold_chunks(
            CHUNK_FRAMES,
            || Chunk { joints: vec![Mean::default(); matches.len()], frames: Vec::new() },
            |mut chunk, frame| {
                crate::interrupt::checkpoint();
                let at = FramePosition::of(frame);
                let moment =
                    time_map.map_or(Some(at), |map| theirs.sampling.moment(map.take_time(ours.take.elapsed()[frame])));
                let pair = |matched| Some([ours.place(at, matched)?, theirs.place(moment?, matched)?]);
                let pairs = matches.iter().enumerate().filter_map(|(index, matched)| Some((index, pair(matched)?)));
                let (indices, pairs): (Vec<_>, Vec<_>) = pairs.unzip();
                let own = fit(&pairs, Freedom { scale: true, in_plane }).filter(|_| pairs.len() >= 3);
                let mut errors = chunk.add_pose(&indices, &pairs, transform, &roots);
                own.iter()
                    .for_each(|own| pairs.iter().for_each(|&pair| errors.procrustes.add(own.transform.error(pair))));
                chunk.frames.extend((!pairs.is_empty()).then_some((frame, errors)));
                chunk
            },
        );
        let chunks: Vec<Chunk> = chunks.collect();
        let name = |side: usize, index: usize| joint_names(timed[side].take, timed[side].body, &matches[index][side].0);
        if self.joints.is_empty() {
            self.root = roots.iter().map(|&index| name(0, index)).collect();
        }
        self.joints.extend((0..matches.len()).filter_map(|index| {
            let mean_error = Mean::pooled(chunks.iter().map(|chunk| chunk.joints[index]))?;
            Some(JointError { names: [0, 1].map(|side| name(side, index)), mean_error })
        }));
        for (frame, errors) in chunks.into_iter().flat_map(|chunk| chunk.frames) {
            self.frames.entry(frame).and_modify(|others| *others = others.merged(errors)).or_insert(errors);
        }
    }
}

/// With the body's name in front, if the take has several.
fn joint_names(take: &Recording, body: &Body, joints: &[usize]) -> String {
    let names = joints.iter().map(|&joint| &*body.skeleton.joints[joint].name).collect::<Vec<_>>().join("+");
    if take.bodies.len() > 1 && !body.name.is_empty() { format!("{}:{names}", body.name) } else { names }
}

/// The matches whose mean is the root: the pelvis, else the hips, else a hand's wrist. With none, it is the centroid.
fn roots(skeleton: &Skeleton, matches: &[Match], is_seen: impl Fn(&Match) -> bool) -> Vec<usize> {
    let has_role = &|matched: &Match, role| skeleton.joints[matched[0].0[0]].role == Some(role) && is_seen(matched);
    let with_role = |role| (0..matches.len()).filter(move |&index| has_role(&matches[index], role));
    let is_hand = with_role(Role::Elbow).next().is_none();
    let roles = [Role::Pelvis, Role::Hip].into_iter().chain(is_hand.then_some(Role::Wrist));
    roles.map(|role| with_role(role).collect::<Vec<_>>()).find(|roots| !roots.is_empty()).unwrap_or_default()
}

struct Chunk {
    frames: Vec<(usize, Errors)>,
    joints: Vec<Mean>,
}

impl Chunk {
    fn add_pose(&mut self, indices: &[usize], pairs: &[Pair], transform: &Transform, roots: &[usize]) -> Errors {
        let mut errors = Errors { points: pairs.len(), ..Errors::default() };
        let offsets: Vec<Vec3> = pairs.iter().map(|&[target, source]| target - transform.apply(source)).collect();
        for (&index, offset) in indices.iter().zip(&offsets) {
            self.joints[index].add(offset.length());
            errors.placed.add(offset.length());
        }
        let roots = if roots.is_empty() { indices } else { roots };
        let of_roots = roots.iter().map(|root| Some(offsets[indices.binary_search(root).ok()?]));
        if let Some(sum) = of_roots.sum::<Option<Vec3>>() {
            offsets.iter().for_each(|offset| errors.rooted.add(offset.distance(sum / roots.len() as f32)));
        }
        errors
    }
}
