//! The floor, as the feet of a standing body show it.

mod levels;
mod tilt;

use std::cmp::Reverse;
use std::ops::Range;

use glam::{Mat2, Vec2, Vec3, Vec3Swizzles};
use levels::Level;

use super::measurements::CONTACT_REACH_S;
use super::{Anatomy, Landmark, Measurements, contact_weight, sampled_frames};
use crate::model::stats::median;
use crate::model::{Body, Recording, Side, Space};

/// A share of the body's size. With the hips lower than this over the feet, the body sits on the floor or lies.
const UPRIGHT: f32 = 0.15;
/// A share of the body's size. With the hips this high over the feet, the legs are straight.
pub const STRAIGHT_LEGS: f32 = 0.4;
/// A share of the body's size. Tiptoes raise an ankle by less.
pub const TIPTOES: f32 = 0.09;
/// A share of the body's size. Feet that scatter more than this about their floor have none.
const MAX_SCATTER: f32 = 0.03;
/// Sensors are tilted by up to about 35 degrees.
const MAX_SLOPE: f32 = 0.7;
/// Beyond where the feet were seen to rest, the floor may slope this much more or less than it seems to.
const UNKNOWN_SLOPE: f32 = 0.35;
/// A share of the body's size over which the feet must wander to show a slope.
const SLOPE_EVIDENCE: f32 = 0.02;
/// A share of the body's size. A resting foot this near to the floor, beyond the usual scatter, is on it.
const ON_PLANE: f32 = 0.01;
/// Shares of the body's size. A foot at this height stands on a floor at the height of 0, as a lab's is.
const AT_ZERO: Range<f32> = -2.0 * ON_PLANE..0.07;
const MIN_FOOTHOLDS: usize = 10;

#[derive(Clone)]
pub struct Floor {
    pub hips: Landmark,
    /// Each foot's joints, left then right.
    pub feet: [Landmark; 2],
    /// The median distance of a resting foot from the floor.
    pub scatter: f32,
    size: f32,
    /// Not level, because sensors are tilted.
    plane: Plane,
    /// The corners of the part of the plane on which feet rested.
    trodden: [Vec2; 2],
    /// The frames in which the body has sunk or risen on the spot.
    shifted: Vec<Range<usize>>,
}

/// The lower foot, where it rests.
struct Foothold {
    frame: usize,
    foot: Vec3,
}

#[derive(Clone, Copy, Default)]
struct Plane {
    through: Vec3,
    slope: Vec2,
}

impl Floor {
    /// The floor under the body that is seen longest among those that show one, with that body.
    pub fn of_take(take: &Recording) -> Result<(Self, &Body), &'static str> {
        let mut bodies: Vec<&Body> = take.bodies.iter().collect();
        bodies.sort_by_key(|body| Reverse(body.frames().len()));
        let floor_under = |body| Ok((Self::of(&Measurements::of(take, body))?, body));
        let mut floors = bodies.into_iter().map(floor_under);
        let first = floors.next().unwrap_or(Err("there is no body"));
        first.or_else(|why| floors.find(Result::is_ok).unwrap_or(Err(why)))
    }

    /// The plane through the lowest joint of the resting foot, or why there is none.
    pub(super) fn of(measured: &Measurements) -> Result<Self, &'static str> {
        let Measurements { take, body, size, ref anatomy, .. } = *measured;
        needs_depth(take)?;
        let [Some(left), Some(right)] = Side::BOTH.map(|side| anatomy.foot(side)) else {
            return Err("the skeleton has no feet");
        };
        let hips = anatomy.hips().ok_or("the skeleton has no hips")?;
        if measured.is_root_relative() {
            return Err("the data is root-relative");
        }
        if left.is_mostly_guessed(body) && right.is_mostly_guessed(body) {
            return Err("the tracker only guessed the feet");
        }
        let (plane, trodden, shifted) = Default::default();
        let mut floor = Self { hips, feet: [left, right], scatter: 0.0, size, plane, trodden, shifted };
        let footholds: Vec<Foothold> =
            sampled_frames(body).filter_map(|frame| floor.foothold(measured, frame)).collect();
        if footholds.len() < MIN_FOOTHOLDS {
            return Err("the body does not stand long enough to show the floor");
        }
        let feet = floor.fit(&footholds, levels::split(&floor, take, body, &footholds));
        let scatter = floor.plane.scatter(&feet);
        if scatter > MAX_SCATTER * size {
            return Err("the feet do not rest on one floor");
        }
        let soles: Vec<Vec3> = sampled_frames(body).filter_map(|frame| floor.soles(body, frame)).flatten().collect();
        let plane = floor.plane.levelled(measured, soles.clone(), scatter).unwrap_or(floor.plane);
        let is_on_plane = |foot: &Vec3| plane.height(*foot).abs() <= 3.0 * scatter + ON_PLANE * size;
        let widen = |[low, high]: [Vec2; 2], foot: Vec3| [low.min(foot.xz()), high.max(foot.xz())];
        let trodden = feet.into_iter().chain(soles).filter(is_on_plane).fold([Vec2::MAX, Vec2::MIN], widen);
        Ok(Self { plane, scatter, trodden, ..floor })
    }

    /// A point of the plane amid the footholds.
    pub fn centre(&self) -> Vec3 {
        self.plane.through
    }

    /// The direction out of the floor.
    pub fn normal(&self) -> Vec3 {
        Vec3::new(-self.plane.slope.x, 1.0, -self.plane.slope.y).normalize()
    }

    /// How far a point is over the fitted plane, or under it if negative.
    #[inline]
    pub fn plane_height(&self, point: Vec3) -> f32 {
        self.plane.height(point)
    }

    /// As `plane_height`, less what an unknown slope could explain away from where the feet rested.
    #[inline]
    pub fn height(&self, point: Vec3) -> f32 {
        let (height, [low, high]) = (self.plane.height(point), self.trodden);
        let doubt = UNKNOWN_SLOPE * point.xz().distance(point.xz().max(low).min(high));
        (height.abs() - doubt).max(0.0).copysign(height)
    }

    /// The lowest point of each foot, the lower foot first.
    #[inline]
    pub fn soles(&self, body: &Body, frame: usize) -> Option<[Vec3; 2]> {
        let (left, right) = (self.feet[0].lowest(body, frame)?, self.feet[1].lowest(body, frame)?);
        Some(if self.plane.height(left) <= self.plane.height(right) { [left, right] } else { [right, left] })
    }

    /// How far the hips are over the lower foot, as a share of the body's size.
    pub fn stance(&self, body: &Body, frame: usize) -> Option<f32> {
        Some((self.hips.at(body, frame)?.y - self.soles(body, frame)?[0].y) / self.size)
    }

    pub fn is_upright(&self, body: &Body, frame: usize) -> bool {
        self.stance(body, frame).is_some_and(|stance| stance > UPRIGHT)
    }

    /// Whether the body has sunk or risen on the spot in any of these frames, and so is on no real step or box.
    pub fn is_shifted(&self, frames: &Range<usize>) -> bool {
        self.shifted.iter().any(|shifted| shifted.start < frames.end && frames.start < shifted.end)
    }

    /// Fits the plane with the shifts undone, unless it fits better without, as when the shift back went unseen.
    /// Returns the points that it is fitted to.
    fn fit(&mut self, footholds: &[Foothold], levels: Vec<Level>) -> Vec<Vec3> {
        let mut feet: Vec<Vec3> = footholds.iter().map(|foothold| foothold.foot).collect();
        self.plane = Plane::fit(&feet, self.size);
        if levels.len() > 1 {
            let undone = levels.iter().flat_map(|level| level.feet.iter().map(|&foot| foot - Vec3::Y * level.offset));
            let undone: Vec<Vec3> = undone.collect();
            let plane = Plane::fit(&undone, self.size);
            if plane.misfit(&undone) < self.plane.misfit(&feet) {
                let is_off = |level: &Level| level.offset.abs() > TIPTOES * self.size;
                self.shifted = levels.into_iter().filter(is_off).map(|level| level.frames).collect();
                (self.plane, feet) = (plane, undone);
            }
        }
        feet
    }

    /// Only its rise counts against a foot, since a treadmill's belt carries it along.
    fn foothold(&self, measured: &Measurements, frame: usize) -> Option<Foothold> {
        let lower = |frame| Some(self.soles(measured.body, frame)?[0]);
        let rests = contact_weight(measured.velocity(frame, CONTACT_REACH_S, lower)?.y, 0.0, self.size) > 0.5;
        (rests && self.is_upright(measured.body, frame)).then_some(Foothold { frame, foot: lower(frame)? })
    }
}

/// The height of the ground on which a body stands whose lowest joints rest at `feet`. Joints lie over the soles, and
/// feet that are near a height of 0 stand on a calibrated floor.
pub fn ground_below(body: &Body, feet: f32) -> f32 {
    let anatomy = Anatomy::of(&body.skeleton);
    let heights =
        anatomy.parts().filter(|(_, role, _)| role.is_on_foot()).map(|(_, role, side)| role.rest_position(side).y);
    let over_soles = heights.reduce(f32::min).unwrap_or(ON_PLANE);
    if AT_ZERO.contains(&(feet / body.size)) { 0.0 } else { feet - over_soles * body.size }
}

/// Why lengths in this take mean nothing, if they do not.
pub fn needs_depth(take: &Recording) -> Result<(), &'static str> {
    match take.reading.space {
        Space::Solid => Ok(()),
        Space::ImageWithDepth => Err("the tracker only guessed the depth"),
        Space::Flat => Err("the data is 2D"),
    }
}

impl Plane {
    #[inline]
    fn height(self, point: Vec3) -> f32 {
        let offset = point - self.through;
        offset.y - self.slope.dot(offset.xz())
    }

    fn scatter(self, points: &[Vec3]) -> f32 {
        median(points.iter().map(|&point| self.height(point).abs())).unwrap_or(0.0)
    }

    fn misfit(self, points: &[Vec3]) -> f32 {
        points.iter().map(|&point| self.height(point).abs()).sum::<f32>() / points.len() as f32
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
            plane = Self { through, slope: (spread.inverse() * rise).clamp_length_max(MAX_SLOPE) };
        }
        plane
    }
}
