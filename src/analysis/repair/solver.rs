//! Moves the joints of one pose as little as it can until its bones have the lengths that are asked for.

use glam::Vec3;

/// A share of the body's size, a tenth of a millimetre for an adult, within which a length is right.
const TOLERANCE: f32 = 5e-5;
/// A Kinect pose takes a few dozen rounds. This bounds the work where the lengths cannot all be met.
const MOST_ROUNDS: usize = 400;

/// The lengths that one bone may have.
#[derive(Debug, Clone, Copy)]
pub struct Constraint {
    pub ends: [usize; 2],
    pub shortest: f32,
    pub longest: f32,
}

/// Corrects each bone in turn, sharing the correction between its ends by their mobility, until all hold. To first
/// order that minimises the sum of each joint's squared move over its mobility. Missing joints are NaN, and stay so.
pub fn solve(points: &mut [Vec3], mobility: &[f32], constraints: &[Constraint], size: f32) {
    for _ in 0..MOST_ROUNDS {
        let mut is_solved = true;
        for &Constraint { ends: [a, b], shortest, longest } in constraints {
            let (along, both) = (points[b] - points[a], mobility[a] + mobility[b]);
            let length = along.length();
            let excess = length - length.max(shortest).min(longest);
            if excess.abs() > TOLERANCE * size && length > 0.0 && both > 0.0 {
                let correction = along * (excess / (length * both));
                points[a] += correction * mobility[a];
                points[b] -= correction * mobility[b];
                is_solved = false;
            }
        }
        if is_solved {
            break;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_moves_by_the_least_that_gives_its_lengths() {
        let mut points = [0.0, 1.3, 2.3].map(|x| Vec3::X * x);
        let constraints = [[0, 1], [1, 2]].map(|ends| Constraint { ends, shortest: 1.0, longest: 1.0 });
        solve(&mut points, &[1.0; 3], &constraints, 1.0);
        // Least squares keeps the mean, 1.2, in its place.
        assert!(points.iter().zip([0.2, 1.2, 2.2]).all(|(point, x)| point.distance(Vec3::X * x) < 1e-3), "{points:?}");
    }
}
