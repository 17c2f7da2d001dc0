//! Paints a mesh, with depth and smooth edges, into a picture of its own that any back end can lay over the rest.
//!
//! It first finds the nearest triangle at four samples of each pixel, and then shades only what shows. That is
//! quicker than software OpenGL, and the window, a film and a terminal get the same picture.

use std::ops::Range;

use glam::{UVec2, Vec2, Vec3, Vec3A, Vec4, uvec2, vec2};
use rayon::prelude::*;

use crate::character::{Alpha, Triangle};
use crate::scene::{Finish, Mesh, MeshPoint, lit};
use crate::video::Picture;

/// How far across a pixel the sample is in each quarter of its height. No two share a column, which smooths upright
/// edges as well as level ones.
const SAMPLES: [f32; 4] = [0.375, 0.875, 0.125, 0.625];
/// Rows of pixels that one thread paints at a time. Their samples fit in its cache.
const BAND_ROWS: usize = 16;
/// A sprite's sides are multiples of this, so that the window seldom needs a new texture for it.
const SIZE_STEP: u32 = 32;
const NO_TRIANGLE: u32 = u32::MAX;

pub struct Sprite {
    /// Where its top left pixel belongs.
    pub corner: UVec2,
    /// With straight alpha.
    pub picture: Picture,
}

impl Sprite {
    /// `None` if nothing of the mesh is in a picture of this size.
    pub fn of(mesh: &Mesh, size: UVec2) -> Option<Self> {
        let (mut min, mut max) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        mesh.points.iter().for_each(|point| (min, max) = (min.min(point.at), max.max(point.at)));
        let corner = min.floor().as_uvec2();
        let needed = max.ceil().as_uvec2().min(size).saturating_sub(corner);
        let size = ((needed + (SIZE_STEP - 1)) / SIZE_STEP * SIZE_STEP).min(size.saturating_sub(corner));
        let (width, height) = (size.x as usize, size.y as usize);
        if width == 0 || height == 0 {
            return None;
        }
        let mut bins = vec![Vec::new(); height.div_ceil(BAND_ROWS)];
        for (index, triangle) in (0..).zip(&mesh.triangles) {
            let bands =
                (Vec3::from(mesh.corners(triangle).map(|point| point.at.y)) - corner.y as f32) / BAND_ROWS as f32;
            let reached = bins.iter_mut().take((bands.max_element() + 1.0) as usize).skip(bands.min_element() as usize);
            reached.for_each(|bin| bin.push(index));
        }
        let mut rgba = vec![0; 4 * width * height];
        let bands = rgba.as_chunks_mut().0.par_chunks_mut(BAND_ROWS * width).zip(bins).enumerate();
        bands.for_each(|(number, (pixels, triangles))| {
            let corner = corner.as_vec2() + Vec2::Y * (number * BAND_ROWS) as f32;
            let mut band = Band {
                mesh,
                corner,
                width,
                rows: 4 * pixels.len() / width,
                samples: vec![(f32::MIN, NO_TRIANGLE); 4 * pixels.len()],
            };
            // The fronts go first, since they hide nearly all the backs.
            let (backs, fronts): (Vec<u32>, Vec<u32>) = triangles.into_iter().partition(|&index| band.is_back(index));
            fronts.into_iter().for_each(|index| band.cover(index));
            for index in backs {
                if !band.hides(index) {
                    band.cover(index);
                }
            }
            band.shade(pixels);
        });
        Some(Self { corner, picture: Picture { size: size.into(), rgba } })
    }
}

struct Band<'a> {
    mesh: &'a Mesh,
    corner: Vec2,
    width: usize,
    rows: usize,
    /// The nearness and the index of the nearest triangle so far. Each row of pixels has four rows of these.
    samples: Vec<(f32, u32)>,
}

impl Band<'_> {
    fn is_back(&self, index: u32) -> bool {
        let [a, b, c] = self.mesh.corners(&self.mesh.triangles[index as usize]);
        (b.at - a.at).perp_dot(c.at - a.at) > 0.0
    }

    /// Whether a small triangle has something nearer at each of its corners.
    fn hides(&self, index: u32) -> bool {
        let corners = self.mesh.corners(&self.mesh.triangles[index as usize]);
        let last = uvec2(self.width as u32 - 1, self.rows as u32 - 1);
        corners.into_iter().all(|point| {
            let sample = ((point.at - self.corner) * vec2(1.0, 4.0)).as_uvec2().min(last);
            let is_nearer = self.samples[sample.y as usize * self.width + sample.x as usize].0 > point.nearness;
            is_nearer && point.at.distance_squared(corners[0].at) < (BAND_ROWS * BAND_ROWS) as f32
        })
    }

    fn cover(&mut self, index: u32) {
        let (mesh, corner) = (self.mesh, self.corner);
        let triangle = &mesh.triangles[index as usize];
        let mut corners = mesh.corners(triangle).map(|point| (point.at - corner).extend(point.nearness));
        for [a, b] in [[0, 1], [1, 2], [0, 1]] {
            if corners[a].y > corners[b].y {
                corners.swap(a, b);
            }
        }
        let [top, middle, bottom] = corners;
        let rows = between(4.0 * top.y - 0.5, 4.0 * bottom.y - 0.5, self.rows);
        if rows.is_empty() {
            return;
        }
        let normal = (middle - top).cross(bottom - top);
        let gradient = -normal.truncate() / normal.z;
        // An edge is always followed from its upper end, so two triangles that share it leave no gap.
        let edges = [[top, bottom], [top, middle], [middle, bottom]].map(|[a, b]| (a, (b.x - a.x) / (b.y - a.y)));
        let alpha = mesh.finishes.get(triangle.material as usize).map_or(Alpha::Opaque, |finish| finish.material.alpha);
        let cut_out = (alpha != Alpha::Opaque).then(|| Facet::new(mesh, triangle));
        for row in rows {
            let (shift, y) = (SAMPLES[row % 4], (row as f32 + 0.5) / 4.0);
            let short = if y < middle.y { edges[1] } else { edges[2] };
            let [a, b] = [edges[0], short].map(|(from, slope)| from.x + (y - from.y) * slope - shift);
            let samples = &mut self.samples[row * self.width..][..self.width];
            // Translucency is the share of a pixel's samples that a surface covers.
            let cutoff = if let Alpha::Mask(cutoff) = alpha { cutoff } else { shift };
            for column in between(a.min(b), a.max(b), self.width) {
                let at = vec2(column as f32 + shift, y);
                let nearness = top.z + gradient.dot(at - top.truncate());
                let is_there = |facet: &Facet| facet.surface(corner + at).0.w >= cutoff;
                if nearness > samples[column].0 && cut_out.as_ref().is_none_or(is_there) {
                    samples[column] = (nearness, index);
                }
            }
        }
    }

    fn shade(&self, pixels: &mut [[u8; 4]]) {
        let rows = pixels.chunks_mut(self.width).zip(self.samples.chunks(4 * self.width));
        for (y, (pixels, samples)) in rows.enumerate() {
            for (x, pixel) in pixels.iter_mut().enumerate() {
                let seen = [0, 1, 2, 3].map(|sample| samples[sample * self.width + x].1);
                if seen == [NO_TRIANGLE; 4] {
                    continue;
                }
                let covered = seen.iter().filter(|&&index| index != NO_TRIANGLE).count() as f32;
                let colour = match self.mesh.flat {
                    Some(colour) => Vec4::from(colour.0.map(f32::from)),
                    None => {
                        (self.total_colour(seen, self.corner + vec2(x as f32, y as f32)) / covered).extend(1.0) * 255.0
                    }
                };
                *pixel = (colour * Vec3::ONE.extend(covered / 4.0) + 0.5).to_array().map(|channel| channel as u8);
            }
        }
    }

    /// The sum over a pixel's samples. A surface is shaded once, at the first of them, however many triangles it has there.
    fn total_colour(&self, seen: [u32; 4], pixel: Vec2) -> Vec3A {
        let (mut total, mut colour, mut shaded) = (Vec3A::ZERO, Vec3A::ZERO, [u32::MAX; 3]);
        for sample in (0..4).filter(|&sample| seen[sample] != NO_TRIANGLE) {
            let triangle = &self.mesh.triangles[seen[sample] as usize];
            if !triangle.corners.iter().any(|corner| shaded.contains(corner)) {
                shaded = triangle.corners;
                let at = pixel + vec2(SAMPLES[sample], (sample as f32 + 0.5) / 4.0);
                let (surface, normal) = Facet::new(self.mesh, triangle).surface(at);
                colour = lit(surface.into(), normal);
            }
            total += colour;
        }
        total
    }
}

/// The whole numbers from `from` up to but not including `to`, among the first `count`.
fn between(from: f32, to: f32, count: usize) -> Range<usize> {
    // `ceil` is a slow call on processors that a portable build has to allow for.
    let ceiling = |value: f32| {
        let floor = value.min(count as f32) as i32;
        (floor + i32::from((floor as f32) < value)).clamp(0, count as i32) as usize
    };
    ceiling(from)..ceiling(to)
}

/// A triangle, ready to be looked at anywhere.
struct Facet<'a> {
    corners: [&'a MeshPoint; 3],
    finish: &'a Finish,
    /// Twice its area in pixels. It is positive from behind, since the picture's Y runs down.
    area: f32,
}

impl<'a> Facet<'a> {
    fn new(mesh: &'a Mesh, triangle: &Triangle) -> Self {
        let corners @ [a, b, c] = mesh.corners(triangle);
        Self { corners, finish: &mesh.finishes[triangle.material as usize], area: (b.at - a.at).perp_dot(c.at - a.at) }
    }

    /// The unlit colour and the normal of the side that shows.
    fn surface(&self, at: Vec2) -> (Vec4, Vec3A) {
        let [a, b, c] = self.corners;
        let opposite = |from: &MeshPoint, to: &MeshPoint| (from.at - at).perp_dot(to.at - at).abs();
        let shares = Vec3A::new(opposite(b, c) * a.scale, opposite(c, a) * b.scale, opposite(a, b) * c.scale);
        let [x, y, z] = (shares / shares.element_sum().max(f32::MIN_POSITIVE)).to_array();
        let mut colour = self.finish.colour * (a.colour * x + b.colour * y + c.colour * z);
        if let Some(texture) = &self.finish.material.texture {
            let footprint = ((b.uv - a.uv).perp_dot(c.uv - a.uv) / self.area).abs();
            colour *= texture.sample(a.uv * x + b.uv * y + c.uv * z, footprint);
        }
        (colour, Vec3A::from(a.normal * x + b.normal * y + c.normal * z) * -self.area.signum())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::vec3;
    use proptest::prelude::*;

    use super::*;
    use crate::character::Material;

    const RED: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);
    const BLUE: Vec4 = Vec4::new(0.0, 0.0, 1.0, 1.0);

    /// Triangles whose corners are a place and a nearness, each of its own colour.
    fn mesh(alpha: Alpha, triangles: &[([Vec3; 3], Vec4)]) -> Mesh {
        let material = Material { name: String::new(), colour: Vec4::ONE, texture: None, alpha, is_double_sided: true };
        let point = |at: Vec3, colour| MeshPoint {
            at: at.truncate(),
            nearness: at.z,
            scale: 1.0,
            colour,
            ..MeshPoint::default()
        };
        let triangle = |at: u32| Triangle { corners: [3 * at, 3 * at + 1, 3 * at + 2], material: 0 };
        Mesh {
            points: triangles.iter().flat_map(|(corners, colour)| corners.map(|at| point(at, *colour))).collect(),
            triangles: (0..triangles.len() as u32).map(triangle).collect(),
            finishes: vec![Finish { material: Arc::new(material), colour: Vec4::ONE }],
            flat: None,
        }
    }

    fn pixels(mesh: &Mesh) -> Vec<[u8; 4]> {
        Sprite::of(mesh, uvec2(40, 40)).map_or(Vec::new(), |sprite| sprite.picture.rgba.as_chunks().0.to_vec())
    }

    /// A triangle over the whole picture, whose nearness changes by `slope` from left to right.
    fn wall(slope: f32) -> [Vec3; 3] {
        [(-100.0, -50.0), (200.0, -50.0), (0.0, 300.0)].map(|(x, y)| vec3(x, y, slope * (x - 20.0)))
    }

    #[test]
    fn triangles_that_cross_each_show_where_they_are_nearer() {
        let row = pixels(&mesh(Alpha::Opaque, &[(wall(1.0), RED), (wall(-1.0), BLUE)]));
        assert!(row[..40].iter().enumerate().all(|(x, [red, _, blue, _])| (red > blue) == (x >= 20)));
    }

    #[test]
    fn a_cut_out_shows_what_is_behind_and_a_veil_shows_half_of_it() {
        let faint = [(wall(0.0), Vec4::splat(0.45))];
        let opacities =
            [Alpha::Opaque, Alpha::Mask(0.5), Alpha::Blend].map(|alpha| pixels(&mesh(alpha, &faint))[99][3]);
        assert_eq!(opacities, [255, 0, 128]);
    }

    #[test]
    fn colours_are_spread_in_perspective() {
        let mut mesh = mesh(Alpha::Opaque, &[([vec3(0.0, 0.0, 0.0), vec3(40.0, 0.0, 0.0), vec3(0.0, 40.0, 0.0)], RED)]);
        (mesh.points[1].colour, mesh.points[1].scale) = (BLUE, 3.0);
        let (halfway, _) = Facet::new(&mesh, &mesh.triangles[0]).surface(vec2(20.0, 0.0));
        assert_eq!(halfway, RED.lerp(BLUE, 0.75));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn a_fan_of_triangles_has_no_gaps(x in 0.0..40.0_f32, y in 0.0..40.0_f32, turn in 0.0..1.0_f32) {
            let rim = |step: u8| (Vec2::from_angle(turn + f32::from(step % 60) * 6_f32.to_radians()) * 90.0).extend(0.0);
            let fan: Vec<_> = (0..60).map(|step| ([vec3(x, y, 0.0), rim(step), rim(step + 1)], RED)).collect();
            prop_assert!(pixels(&mesh(Alpha::Opaque, &fan)).iter().all(|pixel| pixel[3] == u8::MAX));
        }

        #[test]
        fn a_triangle_covers_its_area(corners in prop::array::uniform3((0.0..40.0_f32, 0.0..40.0_f32))) {
            let [a, b, c] = corners.map(|(x, y)| vec3(x, y, 0.0));
            let pixels = pixels(&mesh(Alpha::Opaque, &[([a, b, c], RED)]));
            let covered: f32 = pixels.iter().map(|pixel| f32::from(pixel[3]) / 255.0).sum();
            prop_assert!((covered - (b - a).cross(c - a).length() / 2.0).abs() < 5.0);
        }

        #[test]
        fn any_numbers_can_be_painted(numbers in prop::array::uniform9(prop_oneof![-50.0..50.0_f32, prop::num::f32::ANY])) {
            let corners = [0, 3, 6].map(|at| Vec3::from_slice(&numbers[at..]));
            prop_assert!(pixels(&mesh(Alpha::Blend, &[(corners, RED)])).len() <= 40 * 40);
        }
    }
}
