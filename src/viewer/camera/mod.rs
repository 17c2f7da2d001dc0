//! The accumulated orbit and translation. Joint data never moves to change the view.

mod footage;
mod framing;
mod lens;
mod smoothing;
mod steering;
mod target;

use std::ops::RangeInclusive;

use glam::{Mat3, Vec2, Vec3};

pub use framing::Framing;
pub use lens::{Lens, Spot};
pub use smoothing::SMOOTHING_S;
pub use steering::CameraMove;
pub use target::Ground;

/// Horizontal, in degrees.
pub const FOV_RANGE: RangeInclusive<f32> = 1.0..=179.0;
/// About a 45 mm lens, which does not distort a figure.
pub const DEFAULT_FOV: f32 = 44.0;
/// The share of the stage's height that a framed figure fills, or of its width if the target is wide.
const FILLED_SHARE: f32 = 0.73;
/// A standing person's radius is at most this share of their height. What is wider is also deep.
const SLENDER: f32 = 0.4;
const ZOOM_RANGE: RangeInclusive<f32> = 0.01..=200.0;

/// Angles are in degrees.
#[derive(Debug, Clone, PartialEq)]
pub struct Camera {
    /// At 0 the eye is towards +Z, at 90 towards +X.
    pub yaw: f32,
    /// Positive looks down.
    pub pitch: f32,
    pub fov: f32,
    pub parallel: bool,
    pub mirrored: bool,
    /// Whether the body is kept centred, and not just in view.
    pub tracking: bool,
    /// The eye of the fly camera. The orbit camera has none of its own.
    pub flying: Option<Vec3>,
    /// From the body to the point that the orbit camera looks at.
    pub pan: Vec3,
    /// Whether it has moved in on the joint of a finding, where the body would soon leave the picture.
    pub is_close_up: bool,
    /// The viewing distance, in multiples of the one that frames the body.
    zoom: f32,
    /// Framing is fixed when it is asked for, so that a wider view then shows more.
    framed_fov: f32,
    framed_pitch: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            yaw: 0.0,
            pitch: 0.0,
            fov: DEFAULT_FOV,
            parallel: false,
            mirrored: false,
            tracking: false,
            flying: None,
            pan: Vec3::ZERO,
            is_close_up: false,
            zoom: 1.0,
            framed_fov: DEFAULT_FOV,
            framed_pitch: 0.0,
        }
    }
}

impl Camera {
    /// Orbits the body again, from the distance at which it fills the picture.
    pub fn frame(&mut self) {
        self.flying = None;
        self.pan = Vec3::ZERO;
        self.is_close_up = false;
        self.zoom = 1.0;
        self.framed_fov = self.fov;
        self.framed_pitch = self.pitch;
    }

    pub fn aim(&mut self, yaw: f32, pitch: f32) {
        self.yaw = yaw.rem_euclid(360.0);
        self.pitch = pitch.clamp(-90.0, 90.0);
    }

    /// Turns to the picture's right and down.
    pub fn turn(&mut self, degrees: Vec2) {
        self.aim(self.yaw - degrees.x * self.handedness(), self.pitch + degrees.y);
    }

    pub fn zoom_by(&mut self, factor: f32) {
        self.zoom = (self.zoom * factor).clamp(*ZOOM_RANGE.start(), *ZOOM_RANGE.end());
    }

    pub fn widen(&mut self, degrees: f32) {
        self.fov = (self.fov + degrees).clamp(*FOV_RANGE.start(), *FOV_RANGE.end());
    }

    /// Leaves the fly camera for an orbit about `target` that passes through the same eye.
    pub fn land(&mut self, target: Vec3, distance: f32) {
        let Some(back) = self.flying.take().map(|eye| eye - target) else { return };
        if let Some(direction) = back.try_normalize() {
            self.aim(back.x.atan2(back.z).to_degrees(), direction.y.clamp(-1.0, 1.0).asin().to_degrees());
            self.zoom_by(back.length() / distance);
        }
    }

    /// The world direction of the picture's right.
    pub fn right(&self) -> Vec3 {
        self.world_from_view().x_axis * self.handedness()
    }

    /// The level direction that the camera faces.
    pub fn heading(&self) -> Vec3 {
        Vec3::Y.cross(self.world_from_view().x_axis)
    }

    fn world_from_view(&self) -> Mat3 {
        Mat3::from_rotation_y(self.yaw.to_radians()) * Mat3::from_rotation_x(-self.pitch.to_radians())
    }

    /// The lens of an orbit about the origin, for a stage of `size` points.
    pub fn lens(&self, framing: &Framing, size: Vec2) -> Lens {
        let distance = self.framed_distance(framing, size) * self.zoom;
        let world_from_view = self.world_from_view();
        Lens {
            eye: world_from_view.z_axis * distance + self.pan,
            world_from_view,
            distance,
            focal_length: focal_length(size.x, self.fov),
            centre: size / 2.0,
            parallel: self.parallel,
            stretch: self.handedness(),
        }
    }

    /// The camera without what the user has done to it since it was framed, except for going round.
    fn as_framed(&self) -> Self {
        Self { pitch: self.framed_pitch, fov: self.framed_fov, pan: Vec3::ZERO, zoom: 1.0, ..*self }
    }

    fn framed_distance(&self, &Framing { height, radius, .. }: &Framing, size: Vec2) -> f32 {
        let tall = height.max(2.0 * radius * self.framed_pitch.to_radians().sin().abs());
        let scale = FILLED_SHARE * (size / Vec2::new(2.0 * radius, tall)).min_element();
        // The near side of a deep target looms, and the widest lenses would stand inside it.
        let clearance = if self.parallel { 0.0 } else { 0.5 * (radius - SLENDER * height).max(0.0) };
        (focal_length(size.x, self.framed_fov) / scale + clearance).max(radius)
    }

    fn handedness(&self) -> f32 {
        if self.mirrored { -1.0 } else { 1.0 }
    }
}

fn focal_length(width: f32, fov: f32) -> f32 {
    width / 2.0 / (fov.to_radians() / 2.0).tan()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_field_of_view_is_horizontal() {
        assert!((focal_length(1080.0, 90.0) - 540.0).abs() < 1e-3);
    }

    #[test]
    fn pitch_stops_at_the_poles_and_yaw_wraps() {
        let mut camera = Camera::default();
        camera.turn(Vec2::new(370.0, 500.0));
        assert_eq!((camera.yaw, camera.pitch), (350.0, 90.0));
    }

    #[test]
    fn the_heading_is_level_even_when_looking_straight_down() {
        let mut camera = Camera::default();
        camera.aim(90.0, 90.0);
        assert!(camera.heading().abs_diff_eq(Vec3::NEG_X, 1e-5));
    }
}
