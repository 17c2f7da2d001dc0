//! The error that remains between two aligned takes.

use glam::Vec3;
use rayon::prelude::*;

use super::align::{Alignment, Freedom, Match, Pair, TimedBody, Transform, fit, pairs_at, seen_matches};
use super::mean::{Mean, share};
use super::sampling::FramePosition;
use crate::error::Result;
use crate::model::{Recording, Role, Skeleton, Space};

/// Frames that one thread sums at a time. A fixed number keeps the sums the same on every machine.
const CHUNK_FRAMES: usize = 1024;

/// Distances in the reference's world units, from one frame or many.
#[derive(Debug, Clone, Copy, Default)]
pub struct Errors {
    /// After the alignment's one transform.
    pub placed: Mean,
    /// The same with each pose measured from its root: the MPJPE.
    pub rooted: Mean,
    /// After turning, shifting and scaling each pose on its own: the PA-MPJPE.
    pub procrustes: Mean,
}

#[derive(Debug, Clone)]
pub struct Comparison {
    /// The frames of the reference that have a joint in both takes.
    pub frames: Vec<FrameErrors>,
    pub joints: Vec<JointError>,
    /// The joints whose mean is the root. With none, it is the mean of all.
    pub root: Vec<String>,
    /// The share of the reference's matched points that the take has too. The others are in no figure.
    pub coverage: f32,
}

#[derive(Debug, Clone)]
pub struct FrameErrors {
    pub frame: usize,
    /// How many joints both takes have in it.
    pub joints: usize,
    pub errors: Errors,
}

#[derive(Debug, Clone)]
pub struct JointError {
    /// In the reference, and in the take. Joints that stand for one place together are joined by `+`.
    pub names: [String; 2],
    pub mean_error: f32,
}

impl Errors {
    /// Of all the points in these together.
    pub fn pooled(parts: impl Iterator<Item = Self>) -> Self {
        parts.fold(Self::default(), |all, part| Self {
            placed: all.placed.merged(part.placed),
            rooted: all.rooted.merged(part.rooted),
            procrustes: all.procrustes.merged(part.procrustes),
        })
    }
}

pub fn compare(reference: &Recording, take: &Recording, alignment: &Alignment) -> Result<Comparison> {
    let timed = TimedBody::both([reference, take], alignment.bodies);
    let matches = seen_matches(&timed)?;
    let roots = roots(&timed[0].body.skeleton, &matches);
    let in_plane = [reference, take].iter().all(|take| take.reading.space == Space::Flat);
    let chunks = timed[0].body.frames().into_par_iter().fold_chunks(
        CHUNK_FRAMES,
        || Chunk { joints: vec![Mean::default(); matches.len()], ..Chunk::default() },
        |mut chunk, frame| {
            let (indices, pairs): (Vec<_>, Vec<_>) = pairs_at(&timed, &matches, frame, &alignment.time_map).unzip();
            let own = fit(&pairs, Freedom { scale: true, in_plane }).filter(|_| pairs.len() >= 3);
            let mut errors = chunk.add_pose(&indices, &pairs, &alignment.transform, &roots);
            own.iter().for_each(|own| pairs.iter().for_each(|&pair| errors.procrustes.add(own.transform.error(pair))));
            chunk.frames.extend((!pairs.is_empty()).then_some(FrameErrors { frame, joints: pairs.len(), errors }));
            chunk.wanted +=
                matches.iter().filter_map(|matched| timed[0].place(FramePosition::of(frame), matched)).count();
            chunk
        },
    );
    let chunks: Vec<Chunk> = chunks.collect();
    let name = |side: usize, index: usize| {
        let names = matches[index].joints[side].iter().map(|&joint| &*timed[side].body.skeleton.joints[joint].name);
        names.collect::<Vec<_>>().join("+")
    };
    let joints = (0..matches.len()).filter_map(|index| {
        let mean_error = Mean::pooled(chunks.iter().map(|chunk| chunk.joints[index]))?;
        Some(JointError { names: [0, 1].map(|side| name(side, index)), mean_error })
    });
    let (joints, wanted) = (joints.collect(), chunks.iter().map(|chunk| chunk.wanted).sum());
    let frames: Vec<FrameErrors> = chunks.into_iter().flat_map(|chunk| chunk.frames).collect();
    let coverage = share(frames.iter().map(|frame| frame.joints).sum(), wanted);
    Ok(Comparison { frames, joints, root: roots.iter().map(|&index| name(0, index)).collect(), coverage })
}

/// The matches whose mean is the root: the pelvis, else the hips, else a hand's wrist. With none, it is the centroid.
fn roots(skeleton: &Skeleton, matches: &[Match]) -> Vec<usize> {
    let with_role =
        |role| (0..matches.len()).filter(move |&index| skeleton.joints[matches[index].joints[0][0]].role == Some(role));
    let is_hand = with_role(Role::Elbow).next().is_none();
    let roles = [Role::Pelvis, Role::Hip].into_iter().chain(is_hand.then_some(Role::Wrist));
    roles.map(|role| with_role(role).collect::<Vec<_>>()).find(|roots| !roots.is_empty()).unwrap_or_default()
}

#[derive(Default)]
struct Chunk {
    frames: Vec<FrameErrors>,
    joints: Vec<Mean>,
    /// The reference's matched points.
    wanted: usize,
}

impl Chunk {
    fn add_pose(&mut self, indices: &[usize], pairs: &[Pair], transform: &Transform, roots: &[usize]) -> Errors {
        let mut errors = Errors::default();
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
