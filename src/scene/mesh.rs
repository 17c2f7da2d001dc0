//! Triangles with depth, as an item of the draw list, and the light that falls on them.

use std::fmt;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3A, Vec4, vec3a};

use super::Colour;
use crate::character::{Material, Triangle};

/// The lights move with the camera: a key from the upper left, a fill from the right, and the sky. Each is the way
/// towards it, with its strength.
const LIGHTS: [(Vec3A, f32); 3] = [(vec3a(-0.48, 0.56, 0.68), 0.8), (vec3a(0.86, -0.1, 0.5), 0.16), (Vec3A::Y, 0.1)];
const AMBIENT_LIGHT: f32 = 0.15;
/// The white of the key's highlight.
const SHEEN: f32 = 0.11;
/// A figure's rim turns halfway to this, which lifts a dark one off a dark floor and a white one off paper.
const RIM_GREY: Vec3A = Vec3A::splat(0.4);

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

    pub fn scaled(mut self, factor: f32) -> Self {
        self.points.iter_mut().for_each(|point| point.at *= factor);
        self
    }
}

/// How a surface of an sRGB colour looks with this normal.
pub fn lit(colour: Vec3A, normal: Vec3A) -> Vec3A {
    let normal = normal.normalize_or(Vec3A::Z);
    let light: f32 = LIGHTS.iter().map(|(way, strength)| normal.dot(*way).max(0.0) * strength).sum();
    let highlight = normal.dot((LIGHTS[0].0 + Vec3A::Z).normalize()).max(0.0).powi(32);
    let rim = (1.0 - normal.z.abs()).powi(3);
    // The root takes light to about the scale of sRGB.
    (colour * (AMBIENT_LIGHT + light).sqrt() + SHEEN * highlight).lerp(RIM_GREY, rim / 2.0)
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
