//! The path of one joint that best agrees with its recorded points, a small acceleration, and rest where it is planted.

use glam::{DVec3, Vec3};

/// How much each squared term counts in one frame.
#[derive(Debug, Clone, Copy, Default)]
pub struct Weights {
    /// For the distance from the recorded point. It has to be positive.
    pub data: f32,
    /// For the step from the frame before.
    pub step: f32,
    /// For the second difference over this frame and the two before.
    pub bend: f32,
}

/// One row of the factors L D Lᵀ, and of the solution so far.
#[derive(Clone, Copy, Default)]
struct Row {
    /// The two entries of L before the diagonal, the nearer one first.
    lower: [f64; 2],
    value: DVec3,
}

/// Solves the least-squares problem, whose matrix has five diagonals, in linear time. The first frame's `step` and
/// the first two frames' `bend` have to be 0.
pub fn solve(recorded: &[Vec3], weights: &[Weights], path: &mut [Vec3]) {
    let weights_at = |frame: usize| weights.get(frame).map_or([0.0; 2], |of| [of.step, of.bend].map(f64::from));
    let mut rows: Vec<Row> = Vec::with_capacity(recorded.len());
    // Of the row before, and of the one before that.
    let (mut inverses, mut values, mut last_lower) = ([0.0; 2], [DVec3::ZERO; 2], 0.0);
    for (frame, (point, own)) in recorded.iter().zip(weights).enumerate() {
        let [[step, bend], [next_step, next_bend], [_, later_bend]] = [frame, frame + 1, frame + 2].map(weights_at);
        let data = f64::from(own.data);
        let diagonal = data + step + next_step + bend + 4.0 * next_bend + later_bend;
        let beside = -step - 2.0 * (bend + next_bend) - bend * last_lower;
        let lower = [beside * inverses[0], bend * inverses[1]];
        let inverse = (diagonal - lower[1] * bend - lower[0] * beside).recip();
        let value = point.as_dvec3() * data - values[0] * lower[0] - values[1] * lower[1];
        rows.push(Row { lower, value: value * inverse });
        (inverses, values, last_lower) = ([inverse, inverses[0]], [value, values[0]], lower[0]);
    }
    let mut later = [Row::default(); 2];
    for (row, point) in rows.iter().zip(path).rev() {
        let value = row.value - later[1].value * later[1].lower[1] - later[0].value * later[0].lower[0];
        *point = value.as_vec3();
        later = [Row { value, ..*row }, later[0]];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_nudge_of_the_solution_lowers_the_cost() {
        let recorded: Vec<Vec3> = (0..12).map(|frame| Vec3::X * ((frame * frame) % 7) as f32).collect();
        let weights = (0..12).map(|frame| Weights {
            data: 1.0 + (frame % 3) as f32,
            step: (frame % 4) as f32,
            bend: if frame < 2 { 0.0 } else { frame as f32 },
        });
        let weights: Vec<Weights> = weights.collect();
        let cost = |path: &[Vec3]| -> f32 {
            let x = |frame: usize, back: usize| path[frame.saturating_sub(back)].x;
            let of_frame = |(frame, of): (usize, &Weights)| {
                of.data * (x(frame, 0) - recorded[frame].x).powi(2)
                    + of.step * (x(frame, 0) - x(frame, 1)).powi(2)
                    + of.bend * (x(frame, 0) - 2.0 * x(frame, 1) + x(frame, 2)).powi(2)
            };
            weights.iter().enumerate().map(of_frame).sum()
        };
        let mut path = recorded.clone();
        solve(&recorded, &weights, &mut path);
        for (frame, nudge) in (0..12).flat_map(|frame| [(frame, 0.02), (frame, -0.02)]) {
            let mut nudged = path.clone();
            nudged[frame].x += nudge;
            assert!(cost(&nudged) > cost(&path), "frame {frame}");
        }
    }
}
