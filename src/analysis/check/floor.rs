//! The floor, as the feet of a standing body show it.

use glam::{Mat2, Vec2, Vec3, Vec3Swizzles};

use super::subject::{Landmark, Subject};
use crate::model::stats::{median, quantile};
use crate::model::{Role, Side};

/// A share of the body's size. With the hips lower than this over the feet, the body sits on the floor or lies.
const UPRIGHT: f32 = 0.15;
/// Body sizes a second. A foot that rises or falls faster is not on the floor.
const RESTING_SPEED: f32 = 0.2;
/// A share of the body's size. Feet that scatter more than this about their floor have none.
const MOST_SCATTER: f32 = 0.03;
/// A share of the body's size. Hips that stay this near to the origin were put there.
const PINNED: f32 = 0.01;
/// Sensors are tilted by up to about 30 degrees.
const STEEPEST: f32 = 0.6;
/// Beyond where the feet were seen to rest, the floor may slope this much more or less than it seems to.
const UNKNOWN_SLOPE: f32 = 0.35;
/// A share of the body's size over which the feet must wander to show a slope.
const SLOPE_EVIDENCE: f32 = 0.02;
/// A share of the body's size. A resting foot this near to the floor, beyond the usual scatter, is on it.
const ON_PLANE: f32 = 0.01;
const LEAST_FOOTHOLDS: usize = 10;

pub struct Floor {
    pub hips: Landmark,
    /// Each foot's joints, left then right.
    pub feet: [Landmark; 2],
    /// The median distance of a resting foot from the floor.
    pub scatter: f32,
    /// Not level, because sensors are tilted.
    plane: Plane,
    /// The corners of the part of the plane on which feet rested.
    trodden: [Vec2; 2],
}

#[derive(Clone, Copy, Default)]
struct Plane {
    through: Vec3,
    slope: Vec2,
}

impl Floor {
    pub fn under(subject: &Subject) -> Result<Self, &'static str> {
        subject.needs_depth()?;
        let foot =
            |side| subject.joints_where(|role, on| on == side && matches!(role, Role::Ankle | Role::Heel | Role::Foot));
        let (Some(left), Some(right)) = (foot(Side::Left), foot(Side::Right)) else { return Err("no feet") };
        let hips = subject.hips().ok_or("no hips")?;
        if subject.take.reading.root_relative || is_pinned(subject, &hips) {
            return Err("root-relative data");
        }
        if [&left, &right].iter().any(|foot| !foot.0.iter().any(|&joint| subject.main[joint])) {
            return Err("the feet are only guessed");
        }
        let mut floor =
            Self { hips, feet: [left, right], scatter: 0.0, plane: Plane::default(), trodden: [Vec2::ZERO; 2] };
        let footholds: Vec<Vec3> = subject.sample().filter_map(|frame| floor.foothold(subject, frame)).collect();
        if footholds.len() < LEAST_FOOTHOLDS {
            return Err("the body hardly stands");
        }
        let plane = Plane::fit(&footholds, subject.size);
        let scatter = median(footholds.iter().map(|&foot| plane.height(foot).abs())).unwrap_or(0.0);
        let on_plane =
            footholds.iter().filter(|&&foot| plane.height(foot).abs() <= 3.0 * scatter + ON_PLANE * subject.size);
        let trodden =
            on_plane.fold([Vec2::MAX, Vec2::MIN], |[low, high], foot| [low.min(foot.xz()), high.max(foot.xz())]);
        floor = Self { plane, scatter, trodden, ..floor };
        if floor.scatter <= MOST_SCATTER * subject.size { Ok(floor) } else { Err("the feet settle on no floor") }
    }

    /// How far a point is surely over the floor, or under it if negative.
    #[inline]
    pub fn height(&self, point: Vec3) -> f32 {
        let (height, [low, high]) = (self.plane.height(point), self.trodden);
        let doubt = UNKNOWN_SLOPE * point.xz().distance(point.xz().max(low).min(high));
        (height.abs() - doubt).max(0.0).copysign(height)
    }

    /// The lowest point of each foot, the lower foot first.
    #[inline]
    pub fn soles(&self, subject: &Subject, frame: usize) -> Option<[Vec3; 2]> {
        let pose = subject.body.pose(frame);
        let lowest =
            |foot: &Landmark| foot.0.iter().filter_map(|&joint| pose.point(joint)).min_by(|a, b| a.y.total_cmp(&b.y));
        let (left, right) = (lowest(&self.feet[0])?, lowest(&self.feet[1])?);
        Some(if left.y <= right.y { [left, right] } else { [right, left] })
    }

    /// How far the hips are over the lower foot, as a share of the body's size.
    pub fn stance(&self, subject: &Subject, frame: usize) -> Option<f32> {
        Some((subject.at(frame, &self.hips)?.y - self.soles(subject, frame)?[0].y) / subject.size)
    }

    pub fn is_upright(&self, subject: &Subject, frame: usize) -> bool {
        self.stance(subject, frame).is_some_and(|stance| stance > UPRIGHT)
    }

    fn foothold(&self, subject: &Subject, frame: usize) -> Option<Vec3> {
        let later = frame + subject.frames_in(0.07);
        let ([foot, _], [foot_later, _]) = (self.soles(subject, frame)?, self.soles(subject, later)?);
        let rests =
            (foot.y - foot_later.y).abs() < RESTING_SPEED * subject.size * subject.seconds(&(frame..later)) as f32;
        (rests && self.is_upright(subject, frame)).then_some(foot)
    }
}

fn is_pinned(subject: &Subject, hips: &Landmark) -> bool {
    let mut distances: Vec<f32> =
        subject.sample().filter_map(|frame| Some(subject.at(frame, hips)?.length())).collect();
    quantile(&mut distances, 0.9).is_some_and(|distance| distance < PINNED * subject.size)
}

impl Plane {
    #[inline]
    fn height(self, point: Vec3) -> f32 {
        let offset = point - self.through;
        offset.y - self.slope.dot(offset.xz())
    }

    /// Least absolute heights, by reweighting, with a slight pull towards level.
    fn fit(points: &[Vec3], size: f32) -> Self {
        let level = median(points.iter().map(|point| point.y)).unwrap_or(0.0);
        let mut plane = Self { through: points[0].with_y(level), slope: Vec2::ZERO };
        for _ in 0..12 {
            let weighted = points.iter().map(|&point| (point, 1.0 / (plane.height(point).abs() / size).max(0.005)));
            let total: f32 = weighted.clone().map(|(_, weight)| weight).sum();
            let through = weighted.clone().map(|(point, weight)| point * (weight / total)).sum::<Vec3>();
            let (mut spread, mut rise) = (Mat2::IDENTITY * SLOPE_EVIDENCE.powi(2), Vec2::ZERO);
            for (point, weight) in weighted {
                let offset = (point - through) / size;
                let along = offset.xz() * (weight / total);
                spread += Mat2::from_cols(along * offset.x, along * offset.z);
                rise += along * offset.y;
            }
            plane = Self { through, slope: (spread.inverse() * rise).clamp_length_max(STEEPEST) };
        }
        plane
    }
}
