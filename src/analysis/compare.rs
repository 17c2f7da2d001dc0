//! The error that remains between two aligned takes.

use std::collections::BTreeMap;

use glam::Vec3;
use itertools::Itertools;
use rayon::prelude::*;

use super::align::rigid::{self, Freedom, Pair};
use super::align::{TimeMap, TimedBody, Transform, loosest_fit, moments, pair_at, seen_matches};
use super::curves::{curve, mean};
use crate::body::mean::Mean;
use crate::body::poses;
use crate::model::{Recording, Role};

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
    /// `roots` are the pairs whose mean is the root. With none, it is the mean of all.
    fn of_pose(pairs: &[Pair], roots: &[usize], transform: &Transform, freedom: Freedom) -> Self {
        let offsets = pairs.iter().map(|&pair| transform.offset(pair)).collect_vec();
        let points = offsets.iter().filter(|offset| offset.is_finite()).count();
        let root = match roots {
            [] => poses::mean(offsets.iter().copied()).unwrap_or_default(),
            roots => roots.iter().map(|&root| offsets[root]).sum::<Vec3>() / roots.len() as f32,
        };
        let [placed, rooted] = [Vec3::ZERO, root].map(|origin| mean(offsets.iter().map(|own| own.distance(origin))));
        let own = rigid::fit(pairs, freedom).filter(|_| points >= 3);
        let procrustes = own.map(|own| mean(pairs.iter().map(|&pair| own.transform.error(pair)))).unwrap_or_default();
        Self { points, placed, rooted, procrustes }
    }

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
        let TimedBody { body, landmarks, .. } = &timed[0];
        let places = |frame| landmarks.iter().filter_map(|landmark| landmark.at(body, frame)).count();
        comparison.wanted += body.frames().into_par_iter().map(places).sum::<usize>();
        if partner.is_some() {
            comparison.add_body(&timed, time_map, transform);
        }
    }
    comparison
}

impl Comparison {
    pub fn errors(&self) -> Errors {
        self.frames.values().copied().fold(Errors::default(), Errors::merged)
    }

    fn add_body(&mut self, timed @ [ours, theirs]: &[TimedBody; 2], map: Option<&TimeMap>, transform: &Transform) {
        let (frames, matches, roots) = (ours.body.frames(), 0..ours.landmarks.len(), roots(timed));
        let moments = curve(frames.len(), |row| moments(timed, map, frames.start + row));
        let of_frames = curve(frames.len(), |row| {
            crate::interrupt::checkpoint();
            let pairs = matches.clone().map(|index| pair_at(timed, moments[row], index)).collect_vec();
            Errors::of_pose(&pairs, &roots, transform, loosest_fit(timed))
        });
        for (frame, errors) in frames.zip(of_frames).filter(|(_, errors)| errors.points > 0) {
            self.frames.entry(frame).and_modify(|others| *others = others.merged(errors)).or_insert(errors);
        }
        if self.joints.is_empty() {
            self.root = roots.iter().map(|&index| name(ours, index)).collect();
        }
        self.joints.par_extend(matches.into_par_iter().filter_map(|index| {
            let mean_error = mean(moments.iter().map(|&at| transform.error(pair_at(timed, at, index)))).value()?;
            Some(JointError { names: [name(ours, index), name(theirs, index)], mean_error })
        }));
    }
}

/// That of a match's joints, with the body's name in front if the take has several.
fn name(TimedBody { take, body, landmarks, .. }: &TimedBody, index: usize) -> String {
    let names = landmarks[index].0.iter().map(|&joint| &body.skeleton.joints[joint].name).join("+");
    if take.bodies.len() > 1 && !body.name.is_empty() { format!("{}:{names}", body.name) } else { names }
}

/// The matches whose mean is the root: the pelvis, else the hips, else a hand's wrist.
fn roots(timed @ [ours, _]: &[TimedBody; 2]) -> Vec<usize> {
    let role = |&index: &usize| ours.body.skeleton.joints[ours.landmarks[index].0[0]].role;
    let mut by_role = seen_matches(timed).into_iter().into_group_map_by(role);
    let is_hand = !by_role.contains_key(&Some(Role::Elbow));
    let mut roles = [Role::Pelvis, Role::Hip].into_iter().chain(is_hand.then_some(Role::Wrist));
    roles.find_map(|role| by_role.remove(&Some(role))).unwrap_or_default()
}
