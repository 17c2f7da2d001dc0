//! The convex hull of points in the picture.

use glam::Vec2;

/// The corners in order around it, by Andrew's monotone chain.
pub fn hull(points: impl Iterator<Item = Vec2>) -> Vec<Vec2> {
    let mut points: Vec<Vec2> = points.collect();
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    [chain(points.iter()), chain(points.iter().rev())].concat()
}

/// One side of the hull, without its last corner, at which the other side starts.
fn chain<'a>(sorted: impl Iterator<Item = &'a Vec2>) -> Vec<Vec2> {
    let mut corners: Vec<Vec2> = Vec::new();
    for &point in sorted {
        while let [.., before, last] = corners[..]
            && (last - before).perp_dot(point - last) <= 0.0
        {
            corners.pop();
        }
        corners.push(point);
    }
    corners.pop();
    corners
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn points_inside_on_a_side_or_repeated_are_no_corners() {
        let grid = (0..18_u8).map(|index| vec2((index % 3).into(), (index / 3 % 3).into()));
        assert_eq!(hull(grid), [vec2(0.0, 0.0), vec2(2.0, 0.0), vec2(2.0, 2.0), vec2(0.0, 2.0)]);
    }
}
