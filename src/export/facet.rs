//! The colour and the normal at any place on a triangle of a mesh.

use glam::{Vec2, Vec4, vec2};
use wide::f32x4;

use crate::character::{Material, Triangle};
use crate::scene::{Mesh, MeshPoint};

pub struct Facet<'a> {
    material: &'a Material,
    /// Whether its part of the texture is all of one colour, which is then part of `colour`.
    is_plain: bool,
    origin: Vec2,
    colour: Gradient,
    normal: Gradient,
    /// The texture's coordinates, and then 1.
    uv: Gradient,
    /// The area of the texture's coordinates that a pixel covers.
    footprint: f32,
}

/// Four values at the origin, and their change for a pixel to the right and a pixel down. Each is multiplied by the
/// scale at its depth, since only then does it change evenly across a picture in perspective.
struct Gradient([f32x4; 3]);

impl Gradient {
    fn new([a, b, c]: [&MeshPoint; 3], twice_area: f32, value: impl Fn(&MeshPoint) -> Vec4) -> Self {
        let scaled = |corner: &MeshPoint| f32x4::from_array(value(corner).into()) * corner.scale;
        let (to_b, to_c, start) = (b.at - a.at, c.at - a.at, scaled(a));
        let (at_b, at_c) = (scaled(b) - start, scaled(c) - start);
        Self([start, (at_b * to_c.y - at_c * to_b.y) / twice_area, (at_c * to_b.x - at_b * to_c.x) / twice_area])
    }
}

impl<'a> Facet<'a> {
    pub fn new(mesh: &'a Mesh, triangle: &Triangle) -> Self {
        let (corners @ [a, b, c], finish) = (mesh.corners(triangle), &mesh.finishes[triangle.material as usize]);
        let area = mesh.twice_area(triangle);
        let footprint = ((b.uv - a.uv).perp_dot(c.uv - a.uv) / area).abs();
        let texture = finish.material.texture.as_ref();
        let plain = texture.and_then(|texture| texture.plain_colour([a.uv, b.uv, c.uv], footprint));
        let tint = finish.colour * plain.unwrap_or(Vec4::ONE);
        Self {
            material: &finish.material,
            is_plain: plain.is_some(),
            origin: a.at,
            colour: Gradient::new(corners, area, |corner| corner.colour * tint),
            normal: Gradient::new(corners, area, |corner| (corner.normal * -area.signum()).extend(0.0)),
            uv: Gradient::new(corners, area, |corner| corner.uv.extend(1.0).extend(1.0)),
            footprint,
        }
    }

    /// The unlit colour, and the normal of the side that shows, which is not of unit length.
    #[inline(always)]
    pub fn surface(&self, at: Vec2) -> [f32x4; 2] {
        let Vec2 { x, y } = at - self.origin;
        let value = |&Gradient([start, right, down]): &Gradient| start + right * x + down * y;
        let [u, v, scale, _] = value(&self.uv).to_array();
        let mut colour = value(&self.colour) / scale;
        if let Some(texture) = self.material.texture.as_ref().filter(|_| !self.is_plain) {
            colour *= f32x4::from_array(texture.sample(vec2(u, v) / scale, self.footprint).into());
        }
        [colour, value(&self.normal)]
    }
}
