//! The error that remains between two aligned takes.

use glam::Vec3;
use rayon::prelude::*;

use super::align::{Alignment, Freedom, Match, Pair, Party, Transform, fit, pairs_at, seen_matches, shared_frames};
use super::mean::Mean;
use crate::error::Result;
use crate::model::{Recording, Role, Skeleton, Space};

/// Frames that one thread sums at a time. A fixed number keeps the sums the same on every machine.
const CHUNK_FRAMES: usize = 1024;

/// Mean distances, in the reference's world units.
#[derive(Debug, Clone)]
pub struct Comparison {
    /// Frames of the reference that have a joint in both takes.
    pub frames: usize,
    /// After the alignment's one transform.
    pub mean_error: f32,
    /// The same with each pose measured from its root; none if no frame has one.
    pub mpjpe: Option<f32>,
    /// After turning, shifting and scaling each pose on its own.
    pub pa_mpjpe: Option<f32>,
    pub joints: Vec<JointError>,
}

#[derive(Debug, Clone)]
pub struct JointError {
    /// In the reference, and in the take. Joints that stand for one place together are joined by `+`.
    pub names: [String; 2],
    pub mean_error: f32,
}

pub fn compare(reference: &Recording, take: &Recording, alignment: &Alignment) -> Result<Comparison> {
    let parties = Party::both([reference, take], alignment.bodies);
    let matches = seen_matches(&parties)?;
    let roots = roots(&parties[0].body.skeleton, &matches);
    let in_plane = [reference, take].iter().all(|take| take.reading.space == Space::Flat);
    let chunks = shared_frames(&parties, alignment.offset_s).into_par_iter().fold_chunks(
        CHUNK_FRAMES,
        || Sums { joints: vec![Mean::default(); matches.len()], ..Sums::default() },
        |mut sums, frame| {
            let (indices, pairs): (Vec<_>, Vec<_>) = pairs_at(&parties, &matches, frame, alignment.offset_s).unzip();
            sums.add_pose(&indices, &pairs, &alignment.transform, &roots);
            if let Some(own) = fit(&pairs, Freedom { scale: true, in_plane }).filter(|_| pairs.len() >= 3) {
                pairs.iter().for_each(|&pair| sums.procrustes.add(own.transform.error(pair)));
            }
            sums
        },
    );
    let chunks: Vec<Sums> = chunks.collect();
    let joints = matches.iter().enumerate().filter_map(|(index, matched)| {
        let names = [0, 1].map(|side| {
            let names = matched.joints[side].iter().map(|&joint| &*parties[side].body.skeleton.joints[joint].name);
            names.collect::<Vec<_>>().join("+")
        });
        Some(JointError { names, mean_error: Mean::pooled(chunks.iter().map(|sums| sums.joints[index]))? })
    });
    Ok(Comparison {
        frames: chunks.iter().map(|sums| sums.frames).sum(),
        mean_error: Mean::pooled(chunks.iter().flat_map(|sums| &sums.joints).copied()).unwrap_or(f32::NAN),
        mpjpe: Mean::pooled(chunks.iter().map(|sums| sums.rooted)),
        pa_mpjpe: Mean::pooled(chunks.iter().map(|sums| sums.procrustes)),
        joints: joints.collect(),
    })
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
struct Sums {
    frames: usize,
    joints: Vec<Mean>,
    rooted: Mean,
    procrustes: Mean,
}

impl Sums {
    fn add_pose(&mut self, indices: &[usize], pairs: &[Pair], transform: &Transform, roots: &[usize]) {
        self.frames += usize::from(!pairs.is_empty());
        let errors: Vec<Vec3> = pairs.iter().map(|&[target, source]| target - transform.apply(source)).collect();
        indices.iter().zip(&errors).for_each(|(&index, error)| self.joints[index].add(error.length()));
        let roots = if roots.is_empty() { indices } else { roots };
        let of_roots = roots.iter().map(|root| Some(errors[indices.binary_search(root).ok()?]));
        if let Some(sum) = of_roots.sum::<Option<Vec3>>() {
            errors.iter().for_each(|error| self.rooted.add(error.distance(sum / roots.len() as f32)));
        }
    }
}
