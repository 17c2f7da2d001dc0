//! Which of an array's axes count frames, bodies, joints and coordinates.

use itertools::Itertools;

use super::{COORDINATE_COUNTS, MAX_JOINT_CELLS};
use crate::container::{Dimension, Tensor, check_joints, stride};
use crate::detect::continuity::is_continuous;
use crate::detect::presets;
use crate::error::{Error, Result};
use crate::limits::MAX_COLUMNS;
use crate::model::stats::spread;

/// The places along each axis at which frames are told from joints.
const PLACES_JUDGED: usize = 40;
/// A body with both hands and a face mesh has 553 joints.
const MAX_USUAL_JOINTS: usize = 600;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ArrayAxis {
    pub length: usize,
    /// The values between one step along it and the next.
    pub stride: usize,
}

#[derive(Debug, PartialEq)]
pub struct ArrayAxes {
    pub frames: ArrayAxis,
    pub bodies: ArrayAxis,
    /// `None` where a frame is one flat row, as in a table.
    pub joints: Option<ArrayAxis>,
    pub values: ArrayAxis,
}

impl ArrayAxis {
    /// Stands for an axis that an array lacks.
    pub const SINGLE: Self = Self { length: 1, stride: 1 };

    pub fn all(shape: &[usize], is_column_major: bool) -> Vec<Self> {
        (0..shape.len()).map(|at| Self { length: shape[at], stride: stride(shape, at, is_column_major) }).collect()
    }

    /// The axes of frames, bodies, joints and coordinates, as far as `dimensions` names them.
    pub fn named(axes: &[Self], dimensions: &[Dimension]) -> [Option<Self>; 4] {
        let wanted = [Dimension::Frames, Dimension::Bodies, Dimension::Joints, Dimension::Coordinates];
        wanted.map(|wanted| axes.get(dimensions.iter().position(|own| *own == wanted)?).copied())
    }

    pub fn offsets(self) -> impl Iterator<Item = usize> + Clone {
        (0..self.length).map(move |index| index * self.stride)
    }

    pub fn may_be_coordinates(&self) -> bool {
        COORDINATE_COUNTS.contains(&self.length)
    }
}

impl ArrayAxes {
    pub fn of(tensor: &Tensor) -> Result<Self> {
        let Tensor { shape, dimensions, metadata, .. } = tensor;
        let all = ArrayAxis::all(shape, tensor.is_column_major);
        let axes = match ArrayAxis::named(&all, dimensions) {
            [frames, bodies, joints @ Some(_), Some(values)] if values.may_be_coordinates() => {
                let [frames, bodies] = [frames, bodies].map(|axis| axis.unwrap_or(ArrayAxis::SINGLE));
                Self { frames, bodies, joints, values }
            }
            _ => Self::assign(all, metadata.names.len())?.with_smooth_frames(tensor),
        };
        if shape.contains(&0) {
            return Err(Error::new("no frames: the array is empty"));
        }
        check_joints(axes.bodies.length.saturating_mul(axes.joints.map_or(1, |joints| joints.length)))?;
        Ok(axes)
    }

    /// `named` is how many names stand beside the array.
    fn assign(mut axes: Vec<ArrayAxis>, named: usize) -> Result<Self> {
        let shape = axes.iter().map(|axis| axis.length).join(", ");
        let refusal = Error::new(format!("an array of shape ({shape}) holds no joint positions"))
            .hint("save it as (frames, joints, 3), (frames, joints * 3) or (frames, bodies, joints, 3)");
        while let Some(single) = axes.iter().position(|axis| axis.length == 1).filter(|_| axes.len() > 3) {
            axes.remove(single);
        }
        let is_coordinates = ArrayAxis::may_be_coordinates;
        let has_names = axes.iter().any(|axis| axis.length == named);
        let is_a_skeleton =
            |own: &ArrayAxis| if has_names { own.length == named } else { presets::any_has(own.length) };
        let flat = |frames, values| Ok(Self { frames, bodies: ArrayAxis::SINGLE, joints: None, values });
        match axes[..] {
            [joints, values] if is_a_skeleton(&joints) && is_coordinates(&values) => axes.insert(0, ArrayAxis::SINGLE),
            // MATLAB and NumPy users also keep a column for each frame.
            [values, frames] if frames.length > MAX_COLUMNS => return flat(frames, values),
            [frames, values] => return flat(frames, values),
            // Where a joint has more numbers than a point, the layout is searched for as in a table.
            [frames, joints, ArrayAxis { length: cells @ ..=MAX_JOINT_CELLS, stride: 1 }]
                if !axes.iter().any(is_coordinates) =>
            {
                return flat(frames, ArrayAxis { length: joints.length.saturating_mul(cells), stride: 1 });
            }
            _ => {}
        }
        // Action recognition sets are (coordinates, frames, joints, bodies).
        let leads = axes.len() == 4 && axes[0].length == 3 && is_a_skeleton(&axes[2]) && axes[3].length == 2;
        let last = axes.iter().positions(is_coordinates).max_by_key(|&index| (!is_a_skeleton(&axes[index]), index));
        let Some(values) = leads.then_some(0).or(last).map(|index| axes.remove(index)) else { return Err(refusal) };
        let shortest = (0..axes.len()).min_by_key(|&index| (index == 2 && is_a_skeleton(&axes[2]), axes[index].length));
        let shortest = shortest.filter(|_| axes.len() == 3);
        let bodies = shortest.map_or(ArrayAxis::SINGLE, |index| axes.remove(index));
        let [first, second] = axes[..] else { return Err(refusal) };
        // With the coordinates last, the frames come first by habit, unless the names say otherwise.
        let is_habitual = values.stride == 1 && !has_names;
        let joints_lead = is_a_skeleton(&first) && !is_a_skeleton(&second) && !is_habitual;
        let (frames, joints) = if joints_lead { (second, first) } else { (first, second) };
        Ok(Self { frames, bodies, joints: Some(joints), values })
    }

    /// Exchanges frames and joints where the names do not tell them apart, and the points move smoothly the other way.
    fn with_smooth_frames(self, tensor: &Tensor) -> Self {
        let Some(joints) = self.joints.filter(|joints| joints.length != tensor.metadata.names.len()) else {
            return self;
        };
        let steps = |along: ArrayAxis, across: ArrayAxis| {
            let places =
                |axis: ArrayAxis, end| spread(0..end, PLACES_JUDGED).map(move |at| at.saturating_mul(axis.stride));
            let starts = places(along, along.length.saturating_sub(1)).cartesian_product(places(across, across.length));
            let change = |at: usize| Some(tensor.values.get(at)? - tensor.values.get(at.checked_add(along.stride)?)?);
            let step = |at: usize| Some(change(at)?.hypot(change(at.checked_add(self.values.stride)?)?));
            starts.filter_map(|(start, offset)| step(start.checked_add(offset)?)).collect_vec()
        };
        let is_a_skeleton = |axis: ArrayAxis| presets::any_has(axis.length);
        // Unrelated poses in a row are far apart too, so their number of joints has to speak for them.
        let may_be_joints = (2..=MAX_USUAL_JOINTS).contains(&self.frames.length)
            && (is_a_skeleton(self.frames) || !is_a_skeleton(joints));
        if may_be_joints && is_continuous(steps(joints, self.frames), steps(self.frames, joints)) {
            return Self { frames: joints, joints: Some(self.frames), ..self };
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Frames, bodies, joints and values.
    fn assign(shape: &[usize]) -> [usize; 4] {
        let axes = ArrayAxes::of(&Tensor { shape: shape.into(), ..Tensor::default() }).unwrap();
        [axes.frames.length, axes.bodies.length, axes.joints.map_or(0, |joints| joints.length), axes.values.length]
    }

    #[test]
    fn the_usual_shapes_are_understood() {
        assert_eq!(assign(&[90, 25, 3]), [90, 1, 25, 3]);
        assert_eq!(assign(&[25, 40, 3]), [25, 1, 40, 3]);
        assert_eq!(assign(&[1, 90, 17, 2]), [90, 1, 17, 2]);
        assert_eq!(assign(&[2, 90, 25, 3]), [90, 2, 25, 3]);
        assert_eq!(assign(&[3, 90, 25, 2]), [90, 2, 25, 3]);
        assert_eq!(assign(&[90, 22, 17, 3]), [90, 22, 17, 3]);
        assert_eq!(assign(&[22, 3, 90]), [90, 1, 22, 3]);
        assert_eq!(assign(&[90, 75]), [90, 1, 0, 75]);
        assert_eq!(assign(&[17, 3]), [1, 1, 17, 3]);
    }
}
