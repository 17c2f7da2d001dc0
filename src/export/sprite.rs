//! Paints a mesh, with depth and smooth edges, into a picture of its own that any back end can lay over the rest.
//!
//! It first finds the nearest triangle at four samples of each pixel, and then shades only what shows. That is
//! quicker than software OpenGL, and the window, a film and a terminal get the same picture. The four go through the
//! processor together as `wide`'s vectors, since macroquad makes glam's scalar.

use std::array::from_fn;
use std::hint::select_unpredictable;

use glam::{UVec2, Vec2, Vec3, vec2};
use rayon::prelude::*;
use wide::{f32x4, i32x4, u32x4};

use super::facet::Facet;
use crate::character::{Alpha, Triangle};
use crate::scene::{Colour, Mesh, MeshPoint, lighting};
use crate::video::Picture;

/// Where a pixel's samples are in it. No two share a row or a column, which smooths upright and level edges alike.
const SAMPLE_X: f32x4 = f32x4::from_array([0.375, 0.875, 0.125, 0.625]);
pub(super) const SAMPLE_Y: f32x4 = f32x4::from_array([0.125, 0.375, 0.625, 0.875]);
/// Rows of pixels that one thread paints at a time. Their samples fit in its cache.
const BAND_ROWS: usize = 32;
/// A sprite's sides are multiples of this, so that the window seldom needs a new texture for it.
const SIZE_STEP: u32 = 32;
/// A triangle is small if its sides are shorter than this many pixels.
const SMALL_SIDE: f32 = 16.0;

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
        // The fronts and the backs that reach into each band.
        let mut bins = vec![[Vec::new(), Vec::new()]; height.div_ceil(BAND_ROWS)];
        for triangle in &mesh.triangles {
            let is_back = mesh.twice_area(triangle) > 0.0;
            let band_of = |point: &MeshPoint| usize::from((point.at.y - corner.y as f32) as u16) / BAND_ROWS;
            let [a, b, c] = mesh.corners(triangle).map(band_of);
            for bin in bins.iter_mut().take(a.max(b).max(c) + 1).skip(a.min(b).min(c)) {
                bin[usize::from(is_back)].push(triangle);
            }
        }
        let mut rgba = vec![0; 4 * width * height];
        let bands = rgba.as_chunks_mut().0.par_chunks_mut(BAND_ROWS * width).zip(bins).enumerate();
        bands.for_each(|(number, (pixels, [fronts, backs]))| {
            let mut band = Band {
                mesh,
                corner: corner.as_vec2() + Vec2::Y * (number * BAND_ROWS) as f32,
                size: vec2(width as f32, (pixels.len() / width) as f32),
                samples: vec![Samples { nearness: f32x4::splat(f32::MIN), triangle: i32x4::splat(-1) }; pixels.len()],
                triangles: Vec::with_capacity(fronts.len()),
            };
            // The fronts go first, since they hide nearly all the backs.
            fronts.into_iter().for_each(|triangle| band.add(triangle));
            for triangle in backs {
                if !band.hides(triangle) {
                    band.add(triangle);
                }
            }
            match mesh.flat {
                Some(colour) => band.fill(colour, pixels),
                None => band.shade(pixels),
            }
        });
        Some(Self { corner, picture: Picture { size: size.into(), rgba } })
    }
}

struct Band<'a> {
    mesh: &'a Mesh,
    corner: Vec2,
    size: Vec2,
    /// Those of each pixel, row by row.
    samples: Vec<Samples>,
    /// Those that have been the nearest at some sample.
    triangles: Vec<&'a Triangle>,
}

#[derive(Clone, Copy)]
struct Samples {
    nearness: f32x4,
    /// The index of the nearest triangle so far among the band's, or -1.
    triangle: i32x4,
}

/// Some samples of one pixel that are shaded together, at the first of them.
struct Fragment {
    column: usize,
    triangle: usize,
    at: Vec2,
    samples: f32,
    /// Whether it completes its pixel.
    is_last: bool,
}

impl<'a> Band<'a> {
    /// Whether a small triangle has something nearer at each of its corners.
    fn hides(&self, triangle: &Triangle) -> bool {
        let corners = self.mesh.corners(triangle);
        corners.into_iter().all(|point| {
            let pixel = (point.at - self.corner).min(self.size - 1.0).as_uvec2();
            let nearest = self.samples[(pixel.y * self.size.x as u32 + pixel.x) as usize].nearness;
            nearest.simd_gt(point.nearness).all() && point.at.distance_squared(corners[0].at) < SMALL_SIDE * SMALL_SIDE
        })
    }

    fn add(&mut self, triangle: &'a Triangle) {
        let cutoffs = match self.mesh.finishes[triangle.material as usize].material.alpha {
            Alpha::Opaque => return self.cover(triangle, |shows, _, _| shows),
            Alpha::Mask(cutoff) => f32x4::splat(cutoff),
            // Translucency is the share of a pixel's samples that a surface covers.
            Alpha::Blend => SAMPLE_X,
        };
        let facet = Facet::new(self.mesh, triangle);
        self.cover(triangle, |shows, x, y| {
            let alpha = |sample: usize| match shows.to_bitmask() >> sample & 1 {
                0 => 0.0,
                _ => facet.surface(vec2(x.as_array()[sample], y.as_array()[sample]))[0].as_array()[3],
            };
            shows & f32x4::from_array(from_fn(alpha)).simd_ge(cutoffs)
        });
    }

    /// `cut_out` takes the samples of a pixel at which the triangle is nearest, with their x and y, and keeps those
    /// where its material has no hole.
    fn cover(&mut self, triangle: &'a Triangle, cut_out: impl Fn(f32x4, f32x4, f32x4) -> f32x4) {
        let ordered = |a: &'a MeshPoint, b: &'a MeshPoint| select_unpredictable(a.at.y > b.at.y, (b, a), (a, b));
        let corners @ [a, b, c] = self.mesh.corners(triangle);
        let [left, first, right, end] = self.pixels_around(corners);
        if left >= right || first >= end {
            return;
        }
        let (a, b) = ordered(a, b);
        let (b, c) = ordered(b, c);
        let (a, b) = ordered(a, b);
        let [top, middle, bottom] = [a, b, c].map(|point| point.at.extend(point.nearness));
        let normal = (middle - top).cross(bottom - top);
        let gradient = -normal.truncate() / normal.z;
        // An edge is always followed from its upper end, so two triangles that share it leave no gap.
        let edge = |from: Vec3, to: Vec3| {
            let slope = (to.x - from.x) / (to.y - from.y);
            move |y: f32x4| from.x + (y - from.y) * slope
        };
        let (long, upper, lower) = (edge(top, bottom), edge(top, middle), edge(middle, bottom));
        let (index, width, mut shown) = (i32x4::splat(self.triangles.len() as i32), self.size.x as i32, f32x4::ZERO);
        for row in first..end {
            let (mut x, y) = (SAMPLE_X + (self.corner.x + left as f32), SAMPLE_Y + (self.corner.y + row as f32));
            let (long, short) = (long(y), y.simd_lt(middle.y).select(upper(y), lower(y)));
            // Above and below the triangle, the span ends at 0 and so holds no sample.
            let (from, to) = (long.fast_min(short), long.fast_max(short) & y.simd_ge(top.y) & y.simd_lt(bottom.y));
            let mut nearness = top.z + (x - top.x) * gradient.x + (y - top.y) * gradient.y;
            for samples in &mut self.samples[(row * width + left) as usize..(row * width + right) as usize] {
                let shows = cut_out(x.simd_ge(from) & x.simd_lt(to) & nearness.simd_gt(samples.nearness), x, y);
                samples.nearness = shows.select(nearness, samples.nearness);
                samples.triangle = shows.to_bits().cast_signed().select(index, samples.triangle);
                shown |= shows;
                (x, nearness) = (x + 1.0, nearness + gradient.x);
            }
        }
        if shown.any() {
            self.triangles.push(triangle);
        }
    }

    /// The first column and row of the band that have a sample between these points, and those after the last.
    fn pixels_around(&self, points: [&MeshPoint; 3]) -> [i32; 4] {
        let twice = |Vec2 { x, y }| f32x4::from_array([x, y, x, y]);
        let [a, b, c] = points.map(|point| twice(point.at));
        let [left, top, ..] = (a.fast_min(b).fast_min(c) + SAMPLE_Y.as_array()[0]).to_array();
        let [right, bottom, ..] = (a.fast_max(b).fast_max(c) + SAMPLE_Y.as_array()[3]).to_array();
        let ends = f32x4::from_array([left, top, right, bottom]) - twice(self.corner);
        ends.max(f32x4::ZERO).fast_min(twice(self.size)).fast_trunc_int().to_array()
    }

    fn fill(&self, Colour([red, green, blue, alpha]): Colour, pixels: &mut [[u8; 4]]) {
        for (pixel, samples) in pixels.iter_mut().zip(&self.samples) {
            let covered = count(samples.triangle.simd_ge(0));
            *pixel = [red, green, blue, ((covered * i32::from(alpha) + 2) / 4) as u8];
        }
    }

    /// Each step is a loop of its own over a row, so that the processor can work on several pixels at once.
    fn shade(&self, pixels: &mut [[u8; 4]]) {
        let facets: Vec<Facet> = self.triangles.iter().map(|triangle| Facet::new(self.mesh, triangle)).collect();
        for (row, pixels) in pixels.chunks_mut(self.size.x as usize).enumerate() {
            let fragments = self.fragments(row);
            let mut surfaces: Vec<_> = fragments.iter().map(|part| facets[part.triangle].surface(part.at)).collect();
            surfaces.chunks_mut(4).for_each(light);
            let mut total = f32x4::ZERO;
            for (fragment, [colour, _]) in fragments.iter().zip(surfaces) {
                let [red, green, blue, _] = colour.to_array();
                total += f32x4::from_array([red, green, blue, 1.0]) * fragment.samples;
                if fragment.is_last {
                    let covered = total.as_array()[3];
                    let mean = (total / f32x4::from_array([covered, covered, covered, 4.0])).fast_min(f32x4::ONE);
                    pixels[fragment.column] = (mean * 255.0).fast_round_int().to_array().map(|channel| channel as u8);
                    total = f32x4::ZERO;
                }
            }
        }
    }

    /// Triangles that share a corner are one surface, which is shaded once in a pixel.
    fn fragments(&self, row: usize) -> Vec<Fragment> {
        let width = self.size.x as usize;
        let mut fragments = Vec::with_capacity(2 * width);
        for (column, samples) in self.samples[row * width..][..width].iter().enumerate() {
            let mut waiting = samples.triangle.simd_ge(0);
            while waiting.any() {
                let sample = waiting.to_bitmask().trailing_zeros() as usize;
                let seen = (samples.triangle & waiting).to_array();
                let corners = |sample: usize| self.triangles[seen[sample] as usize].corners;
                let nth_corners = |corner: usize| u32x4::from_array(from_fn(|sample| corners(sample)[corner]));
                let (a, b, c, own) = (nth_corners(0), nth_corners(1), nth_corners(2), corners(sample));
                let have = |corner: u32| a.simd_eq(corner) | b.simd_eq(corner) | c.simd_eq(corner);
                let touching = waiting & (have(own[0]) | have(own[1]) | have(own[2])).cast_signed();
                waiting ^= touching;
                let within = vec2(SAMPLE_X.as_array()[sample], SAMPLE_Y.as_array()[sample]);
                let (triangle, at) = (seen[sample] as usize, self.corner + vec2(column as f32, row as f32) + within);
                let (samples, is_last) = (count(touching) as f32, waiting.none());
                fragments.push(Fragment { column, triangle, at, samples, is_last });
            }
        }
        fragments
    }
}

/// Lights the colours of up to four surfaces, each of which comes with its normal.
fn light(surfaces: &mut [[f32x4; 2]]) {
    let normals = from_fn(|lane| surfaces.get(lane).map_or(f32x4::ONE, |[_, normal]| *normal));
    let [x, y, z, _] = f32x4::transpose(normals);
    let [gains, greys] = lighting([x, y, z]);
    for (lane, [colour, _]) in surfaces.iter_mut().enumerate() {
        *colour = *colour * gains.as_array()[lane] + greys.as_array()[lane];
    }
}

/// How many lanes of a mask are set, each of which is -1.
fn count(mask: i32x4) -> i32 {
    -mask.reduce_add()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::{Vec4, uvec2, vec3};
    use proptest::prelude::*;

    use super::*;
    use crate::character::Material;
    use crate::scene::Finish;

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
    fn the_back_of_an_open_surface_has_no_holes() {
        let place = |x: u8, y: u8| vec3(f32::from(x) * 4.0, f32::from(y) * 4.0, f32::from(x + y));
        let halves = |(x, y)| [[(x, y), (x + 1, y), (x, y + 1)], [(x + 1, y), (x + 1, y + 1), (x, y + 1)]];
        let triangles = itertools::iproduct!(0..10, 0..10).flat_map(halves);
        let sheet: Vec<_> = triangles.map(|corners| (corners.map(|(x, y)| place(x, y)), RED)).collect();
        let mesh = mesh(Alpha::Opaque, &sheet);
        assert!(mesh.twice_area(&mesh.triangles[0]) > 0.0);
        assert_eq!(pixels(&mesh).iter().filter(|pixel| pixel[3] == u8::MAX).count(), 40 * 40);
    }

    #[test]
    fn colours_are_spread_in_perspective() {
        let mut mesh = mesh(Alpha::Opaque, &[([vec3(0.0, 0.0, 0.0), vec3(40.0, 0.0, 0.0), vec3(0.0, 40.0, 0.0)], RED)]);
        (mesh.points[1].colour, mesh.points[1].scale) = (BLUE, 3.0);
        let [halfway, _] = Facet::new(&mesh, &mesh.triangles[0]).surface(vec2(20.0, 0.0));
        assert_eq!(halfway.to_array(), RED.lerp(BLUE, 0.75).to_array());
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
