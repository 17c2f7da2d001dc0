//! Cuts shapes to the picture. Points near the eye land millions of pixels away, so this works in `f64`.

use glam::{DVec2, Vec2};

use crate::viewer::{Rect, sides};

/// The ends of the part of a segment that is inside, each with its share of the way along the whole.
pub fn segment(ends: [Vec2; 2], bounds: Rect) -> Option<[(Vec2, f32); 2]> {
    let [from, to] = ends.map(|end| end.as_dvec2());
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for (a, b) in clearances(from, bounds).into_iter().zip(clearances(to, bounds)) {
        match (a >= 0.0, b >= 0.0) {
            (true, true) => {}
            (true, false) => leaves = leaves.min(a / (a - b)),
            (false, true) => enters = enters.max(a / (a - b)),
            (false, false) => return None,
        }
    }
    let cut = |share: f64| (inside(from.lerp(to, share), bounds), share as f32);
    (enters < leaves && from.is_finite() && to.is_finite()).then(|| [cut(enters), cut(leaves)])
}

/// The part of a convex polygon that is inside. It has fewer than three corners if there is none.
pub fn polygon(corners: Vec<Vec2>, bounds: Rect) -> Vec<Vec2> {
    if corners.iter().all(|&corner| bounds.contains(corner)) {
        return corners;
    }
    if !corners.iter().all(|corner| corner.is_finite()) {
        return Vec::new();
    }
    let whole: Vec<DVec2> = corners.iter().map(Vec2::as_dvec2).collect();
    let outline = (0..4).fold(whole, |outline, edge| cut(&outline, |corner| clearances(corner, bounds)[edge]));
    outline.into_iter().map(|corner| inside(corner, bounds)).collect()
}

/// The part of a convex polygon on one side of a line: where `clearance`, a distance from it, is not negative.
pub fn cut(corners: &[DVec2], clearance: impl Fn(DVec2) -> f64) -> Vec<DVec2> {
    let mut kept = Vec::with_capacity(corners.len() + 1);
    for [from, to] in sides(corners) {
        let (a, b) = (clearance(from), clearance(to));
        if a >= 0.0 {
            kept.push(from);
        }
        if (a >= 0.0) != (b >= 0.0) {
            kept.push(from.lerp(to, a / (a - b)));
        }
    }
    kept
}

/// How far inside each of the four edges a point is.
fn clearances(point: DVec2, Rect { min, max }: Rect) -> [f64; 4] {
    let (after_min, before_max) = (point - min.as_dvec2(), max.as_dvec2() - point);
    [after_min.x, after_min.y, before_max.x, before_max.y]
}

/// Takes away what rounding leaves outside.
fn inside(point: DVec2, bounds: Rect) -> Vec2 {
    point.as_vec2().clamp(bounds.min, bounds.max)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;
    use crate::viewer::testing::point_within;

    const BOUNDS: Rect = Rect { min: Vec2::ZERO, max: Vec2::new(100.0, 50.0) };

    #[test]
    fn a_polygon_around_the_picture_becomes_the_picture() {
        let cut = polygon(vec![Vec2::new(-1e9, -1e9), Vec2::new(1e9, -1e9), Vec2::new(0.0, 1e9)], BOUNDS);
        assert!(cut.len() == 4 && cut.contains(&BOUNDS.min) && cut.contains(&BOUNDS.max));
    }

    #[test]
    fn what_is_not_a_number_is_not_drawn() {
        assert_eq!(segment([Vec2::NAN, Vec2::ONE], BOUNDS), None);
        assert!(polygon(vec![Vec2::INFINITY, Vec2::ONE, Vec2::X], BOUNDS).is_empty());
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn a_cut_segment_keeps_exactly_what_was_inside(a in point_within(200.0), b in point_within(200.0)) {
            let ends = [a.truncate(), b.truncate()];
            let kept = segment(ends, BOUNDS).map_or(0.0..0.0, |[from, to]| from.1..to.1);
            for share in (1..100).map(|step| step as f32 / 100.0) {
                let point = ends[0].lerp(ends[1], share);
                let margin = if kept.contains(&share) { 0.01 } else { -0.01 };
                prop_assert_eq!(BOUNDS.grown(margin).contains(point), kept.contains(&share));
            }
        }

        #[test]
        fn a_cut_triangle_covers_the_same_points(corners in [point_within(200.0), point_within(200.0), point_within(200.0)]) {
            let covers = |outline: &[Vec2], point: Vec2| {
                let sides = sides(outline).filter(|[a, b]| a.distance(*b) > 0.01);
                let turns: Vec<f32> = sides.map(|[a, b]| (b - a).perp_dot(point - a)).collect();
                turns.len() > 2 && (turns.iter().all(|&turn| turn > 0.0) || turns.iter().all(|&turn| turn < 0.0))
            };
            let whole = corners.map(|corner| corner.truncate());
            let cut = polygon(whole.to_vec(), BOUNDS);
            for point in [Vec2::new(50.0, 25.0), Vec2::new(2.0, 3.0), Vec2::new(97.0, 46.0)] {
                prop_assert_eq!(covers(&cut, point), covers(&whole, point));
            }
        }
    }
}
