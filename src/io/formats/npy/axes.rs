//! Which of an array's axes count frames, bodies, joints and coordinates.

use crate::detect::presets;
use crate::error::{Error, Result};

/// x and y, perhaps z, perhaps a confidence.
const COORDINATE_COUNTS: std::ops::RangeInclusive<usize> = 2..=4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Axis {
    pub length: usize,
    /// The values between one step along it and the next.
    pub stride: usize,
}

#[derive(Debug, PartialEq)]
pub struct Axes {
    pub frames: Axis,
    pub bodies: Axis,
    /// `None` where a frame is one flat row, as in a table.
    pub joints: Option<Axis>,
    pub values: Axis,
}

impl Axis {
    const SINGLE: Self = Self { length: 1, stride: 0 };

    fn offsets(self) -> impl Iterator<Item = usize> + Clone {
        (0..self.length).map(move |index| index * self.stride)
    }
}

impl Axes {
    pub fn assign(mut axes: Vec<Axis>) -> Result<Self> {
        let lengths: Vec<String> = axes.iter().map(|axis| axis.length.to_string()).collect();
        let refusal = || {
            Error::new(format!("an array of shape ({}) holds no joint positions", lengths.join(", ")))
                .hint("save it as (frames, joints, 3), (frames, joints * 3) or (frames, bodies, joints, 3)")
        };
        while let Some(single) = axes.iter().position(|axis| axis.length == 1).filter(|_| axes.len() > 3) {
            axes.remove(single);
        }
        let is_coordinates = |axis: &Axis| COORDINATE_COUNTS.contains(&axis.length);
        let is_a_skeleton = |axis: &Axis| presets::all().iter().any(|preset| preset.joints.len() == axis.length);
        match axes[..] {
            [joints, values] if is_a_skeleton(&joints) && is_coordinates(&values) => axes.insert(0, Axis::SINGLE),
            [frames, values] => return Ok(Self { frames, bodies: Axis::SINGLE, joints: None, values }),
            _ => {}
        }
        // Action recognition sets are (coordinates, frames, joints, bodies).
        let leads = axes.len() == 4 && axes[0].length == 3 && is_a_skeleton(&axes[2]) && axes[3].length == 2;
        let last = axes.iter().rposition(is_coordinates);
        let values = axes.remove(if leads { 0 } else { last.ok_or_else(refusal)? });
        let shortest = (0..axes.len()).min_by_key(|&index| axes[index].length).filter(|_| axes.len() == 3);
        let bodies = shortest.map_or(Axis::SINGLE, |index| axes.remove(index));
        let [first, second] = axes[..] else { return Err(refusal()) };
        let joints_lead = is_a_skeleton(&first) && !is_a_skeleton(&second) && values.stride != 1;
        let (frames, joints) = if joints_lead { (second, first) } else { (first, second) };
        Ok(Self { frames, bodies, joints: Some(joints), values })
    }

    /// The values of one frame.
    pub fn row_length(&self) -> usize {
        self.bodies.length * self.joints.map_or(1, |joints| joints.length) * self.values.length
    }

    /// Where a frame's values are, from its start: body after body, and joint after joint.
    pub fn row_offsets(&self) -> Vec<usize> {
        let joints = self.joints.unwrap_or(Axis::SINGLE);
        let points = self.bodies.offsets().flat_map(|body| joints.offsets().map(move |joint| body + joint));
        points.flat_map(|point| self.values.offsets().map(move |value| point + value)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Frames, bodies, joints and values.
    fn assign(shape: &[usize]) -> [usize; 4] {
        let axis = |index: usize| Axis { length: shape[index], stride: shape[index + 1..].iter().product() };
        let axes = Axes::assign((0..shape.len()).map(axis).collect()).unwrap();
        [axes.frames.length, axes.bodies.length, axes.joints.map_or(0, |joints| joints.length), axes.values.length]
    }

    #[test]
    fn the_usual_shapes_are_understood() {
        assert_eq!(assign(&[90, 25, 3]), [90, 1, 25, 3]);
        assert_eq!(assign(&[25, 40, 3]), [25, 1, 40, 3]);
        assert_eq!(assign(&[1, 90, 17, 2]), [90, 1, 17, 2]);
        assert_eq!(assign(&[2, 90, 25, 3]), [90, 2, 25, 3]);
        assert_eq!(assign(&[3, 90, 25, 2]), [90, 2, 25, 3]);
        assert_eq!(assign(&[22, 3, 90]), [90, 1, 22, 3]);
        assert_eq!(assign(&[90, 75]), [90, 1, 0, 75]);
        assert_eq!(assign(&[17, 3]), [1, 1, 17, 3]);
    }
}
