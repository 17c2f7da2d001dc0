//! Triangles with depth, as an item of the draw list, and the light that falls on them.

use std::fmt;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4, vec3};
use wide::f32x4;

use super::Colour;
use crate::character::{Material, Triangle};

/// The lights move with the camera: a key from the upper left, a fill from the right, and the sky. Each is the way
/// towards it, with its strength.
const LIGHTS: [(Vec3, f32); 3] = [(vec3(-0.48, 0.56, 0.68), 0.8), (vec3(0.86, -0.1, 0.5), 0.16), (Vec3::Y, 0.1)];
const AMBIENT_LIGHT: f32 = 0.15;
/// The white of the key's highlight.
const SHEEN: f32 = 0.11;
/// A figure's rim turns halfway to this, which lifts a dark one off a dark floor and a white one off paper.
const RIM_GREY: f32 = 0.4;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Mesh {
    pub points: Vec<MeshPoint>,
    /// Only those that can show. They may reach far outside the picture.
    pub triangles: Vec<Triangle>,
    pub finishes: Vec<Finish>,
    /// For a shadow: one colour, in place of materials and light.
    pub flat: Option<Colour>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct MeshPoint {
    pub at: Vec2,
    /// It is greater towards the eye, and changes evenly across the picture.
    pub nearness: f32,
    /// How large things are drawn at this depth, by which textures are put in perspective.
    pub scale: f32,
    /// X is to the picture's right, Y up, and Z towards the eye.
    pub normal: Vec3,
    pub uv: Vec2,
    /// sRGB and alpha, from 0 to 1.
    pub colour: Vec4,
}

/// A material, in its own colour or in that of the person who wears it.
#[derive(Clone)]
pub struct Finish {
    pub material: Arc<Material>,
    pub colour: Vec4,
}

impl Mesh {
    pub fn corners(&self, triangle: &Triangle) -> [&MeshPoint; 3] {
        let [a, b, c] = triangle.corners;
        [&self.points[a as usize], &self.points[b as usize], &self.points[c as usize]]
    }

    /// In the picture. It is positive from behind, since the picture's Y runs down.
    pub fn twice_area(&self, triangle: &Triangle) -> f32 {
        let [a, b, c] = self.corners(triangle);
        (b.at - a.at).perp_dot(c.at - a.at)
    }

    pub fn scaled(mut self, factor: f32) -> Self {
        self.points.iter_mut().for_each(|point| point.at *= factor);
        self
    }
}

/// The light on four surfaces at once, from the X, Y and Z of their normals: what to multiply each one's sRGB colour
/// by, and the grey to add then.
pub fn lighting([x, y, z]: [f32x4; 3]) -> [f32x4; 2] {
    let to_unit = (x * x + y * y + z * z + f32::MIN_POSITIVE).recip_sqrt();
    let facing = |way: Vec3| ((x * way.x + y * way.y + z * way.z) * to_unit).fast_max(f32x4::ZERO);
    let light = LIGHTS.iter().fold(f32x4::splat(AMBIENT_LIGHT), |sum, &(way, strength)| sum + facing(way) * strength);
    // The 32nd power. Further from the light it is nothing, and would be a subnormal number, which is slow.
    let mirrored = facing((LIGHTS[0].0 + Vec3::Z).normalize()).fast_max(f32x4::HALF);
    let highlight = (0..5).fold(mirrored, |power, _| power * power);
    let aslant = 1.0 - z.abs() * to_unit;
    let rim = aslant * aslant * aslant * 0.5;
    // The root takes light to about the scale of sRGB.
    [light.sqrt() * (1.0 - rim), SHEEN * highlight * (1.0 - rim) + RIM_GREY * rim]
}

impl PartialEq for Finish {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.material, &other.material) && self.colour == other.colour
    }
}

impl fmt::Debug for Finish {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {}", self.material.name, self.colour)
    }
}
