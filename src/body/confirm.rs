//! Takes away the roles that names propose and the points do not bear out.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{Anatomy, Limb, Poses, fit, names};
use crate::model::stats::quantile;
use crate::model::{LostRole, Role, Side, Skeleton};

/// People's bones, as trackers measure them, are between these multiples of the table's.
const PROPORTIONS: RangeInclusive<f32> = 0.45..=1.3;
/// Body heights. The middle half of a bone's lengths spans less than this, even in a crumpled take.
const MAX_UNSTEADINESS: f32 = 0.12;
/// In a picture, the body may be this many times as tall as its median bone suggests.
const MAX_FORESHORTENING: f32 = 1.5;
/// A point is compared with at most this many of each other part, which bounds the work.
const WITNESSES: usize = 3;

type Point = (usize, Role, Side);

/// Removes the role of each point that does not lie where a person has that part, whatever the unit and the axes,
/// and lists it in `lost_roles`. Of two points that cannot both be right, the one that is at odds with more parts goes.
pub fn confirm_roles(skeleton: &mut Skeleton, poses: &Poses) {
    if !skeleton.is_anatomical() {
        reject_clusters(skeleton);
    }
    // A picture foreshortens bones, so it can only show that one is too long.
    let is_picture = poses.could_be_image_with_depth() || poses.points().all(|point| point.z == 0.0);
    let flattened = is_picture.then(|| poses.flattened());
    let poses = flattened.as_ref().unwrap_or(poses);
    let foreshortening = if is_picture { MAX_FORESHORTENING } else { 1.0 };
    while let Some(height) = fit::stature(skeleton, poses).map(|height| height * foreshortening)
        && let Some((joint, lost)) = (Evidence { skeleton, poses, height, is_picture }).least_credible()
    {
        skeleton.joints[joint].role = None;
        skeleton.lost_roles.push(lost);
    }
}

/// Labs strap three or more markers along a thigh or a shank, and none of them is at the joint where it starts.
fn reject_clusters(skeleton: &mut Skeleton) {
    let segments: Vec<_> = skeleton.joints.iter().map(|joint| names::segment_named(&joint.name)).collect();
    for (joint, segment) in skeleton.joints.iter_mut().zip(&segments) {
        let is_in_cluster = || segments.iter().filter(|other| *other == segment).count() >= 3;
        if let Some(role) = joint.role.take_if(|role| *segment == Some((*role, joint.side)) && is_in_cluster()) {
            let reason = "one of a cluster of markers along the bone".into();
            skeleton.lost_roles.push(LostRole { joint: joint.name.clone(), role, reason });
        }
    }
}

struct Evidence<'a> {
    skeleton: &'a Skeleton,
    poses: &'a Poses,
    height: f32,
    is_picture: bool,
}

impl Evidence<'_> {
    fn least_credible(&self) -> Option<(usize, LostRole)> {
        let points: Vec<Point> = Anatomy::of(self.skeleton).parts().collect();
        let by_part = points.iter().copied().sorted_by_key(|&(_, role, side)| (role, side)).collect_vec();
        let parts = by_part.chunk_by(|a, b| (a.1, a.2) == (b.1, b.2));
        let witnesses: Vec<Point> = parts.flat_map(|part| part.iter().copied().take(WITNESSES)).collect();
        let accused = points.iter().filter_map(|&point| {
            let faults: Vec<_> =
                witnesses.iter().filter_map(|&other| Some((other, self.fault(point, other)?))).collect();
            let steps_to = |other: Point| chain(point, other).len();
            let &((witness, ..), fault) = faults.iter().min_by_key(|(other, _)| steps_to(*other))?;
            let parts_against = faults.iter().map(|((_, role, _), _)| role).unique().count();
            let [name, witness] = [point.0, witness].map(|joint| self.skeleton.joints[joint].name.clone());
            let lost = LostRole { joint: name, role: point.1, reason: format!("{fault} {witness}") };
            Some((parts_against as f32 + self.oddness(point, &witnesses), (point.0, lost)))
        });
        accused.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, lost)| lost)
    }

    /// What is wrong with the distance of two points in three poses of four, if anything is.
    fn fault(&self, a: Point, b: Point) -> Option<&'static str> {
        let mut distances: Vec<f32> = self.poses.distances([a.0, b.0]).map(|distance| distance / self.height).collect();
        let (low, high) = (quantile(&mut distances, 0.25)?, quantile(&mut distances, 0.75)?);
        let (pieces, radii) = (chain(a, b), a.1.part().radius + b.1.part().radius);
        // A long bone and two outlying points hardly come together.
        let (reach, wider) = (pieces.iter().sum::<f32>(), a.1.part().radius.max(b.1.part().radius));
        if low > (PROPORTIONS.end() * reach + wider).max(reach + radii) {
            return Some("too far from");
        }
        // Rigs put a "spine" or a "chest" anywhere along the back.
        let is_placed = [a.1, b.1].iter().all(|role| !matches!(role, Role::Spine | Role::Chest));
        match pieces[..] {
            [length] if length <= radii || !is_placed || self.is_picture => None,
            [length] if high < PROPORTIONS.start() * length => Some("too near to"),
            [_] if high - low > MAX_UNSTEADINESS && a.1.limb() == b.1.limb() => Some("at no steady distance from"),
            _ => None,
        }
    }

    /// From 0 to 1, how unlike those of a standing person a point's distances are. It only breaks ties.
    fn oddness(&self, (joint, role, side): Point, witnesses: &[Point]) -> f32 {
        let errors = witnesses.iter().filter(|other| other.1.limb() != Some(Limb::Arm)).filter_map(|other| {
            let at_rest = role.rest_position(side).distance(other.1.rest_position(other.2));
            Some((self.poses.usual_distance([joint, other.0])? / self.height - at_rest).abs().min(1.0))
        });
        errors.sum::<f32>() / witnesses.len() as f32
    }
}

/// The lengths of the straight pieces that join two parts, in body heights. A joint of a limb between them ends one.
fn chain((_, from, from_side): Point, (_, to, to_side): Point) -> Vec<f32> {
    let is_shared = |role: Role| from_side == to_side || role.limb().is_none();
    let fork = from.ancestry().find(|&role| is_shared(role) && to.ancestry().any(|other| other == role));
    let bends = |start: Role, side| {
        let between = start.ancestry().take_while(|&role| Some(role) != fork).skip(1);
        let in_limb = between.filter(|role| role.limb().is_some_and(|limb| limb.joints().contains(role)));
        in_limb.map(|role| role.rest_position(side)).collect::<Vec<_>>()
    };
    let mut path = vec![from.rest_position(from_side)];
    path.extend(bends(from, from_side).into_iter().chain(bends(to, to_side).into_iter().rev()));
    path.push(to.rest_position(to_side));
    path.array_windows().map(|[a, b]| a.distance(*b)).collect()
}
