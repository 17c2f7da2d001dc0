//! Where in a row each number is. Labels and layouts both come down to this.

use glam::DVec3;

use crate::model::stats::quantile;

/// Past this, the step of an `f32` is a thousandth of the unit: a millimetre, on a map in metres.
const FAR_FROM_ZERO: f64 = 10_000.0;
/// Points are far out if they are this many times further from zero than from each other.
const FAR_BESIDE_SPREAD: f64 = 1_000.0;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Columns {
    pub points: Vec<PointColumns>,
    pub time: Option<usize>,
    pub frame: Option<usize>,
    pub body: Option<usize>,
    /// Where a row holds one joint and not a pose.
    pub joint_rows: Option<JointRows>,
    /// The column that says which part of a model a joint's number counts in.
    pub joint_group: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct PointColumns {
    /// Empty where the file gives none.
    pub name: String,
    pub x: usize,
    pub y: usize,
    pub z: Option<usize>,
    pub confidence: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum JointRows {
    /// This column has the joint's name or number.
    Keyed(usize),
    /// Every so many rows are a pose.
    Counted(usize),
}

impl Columns {
    /// The columns whose cells, with `_` between them, name a row's joint.
    pub fn joint_keys(&self) -> Vec<usize> {
        let Some(JointRows::Keyed(joint)) = self.joint_rows else { return Vec::new() };
        self.joint_group.into_iter().chain([joint]).collect()
    }
}

impl PointColumns {
    /// `value` gives the number in a column. In 2D, z is 0.
    #[inline]
    pub fn read(&self, value: impl Fn(usize) -> f64) -> DVec3 {
        DVec3::new(value(self.x), value(self.y), self.z.map_or(0.0, &value))
    }

    /// The same point, read from columns that are further on.
    pub fn shifted(&self, by: usize) -> Self {
        Self { x: self.x + by, y: self.y + by, z: self.z.map(|z| z + by), ..Self::default() }
    }

    pub fn coordinates(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        [self.x, self.y].into_iter().chain(self.z)
    }

    pub fn all(&self) -> impl Iterator<Item = usize> + use<> {
        self.coordinates().chain(self.confidence)
    }
}

/// `spread` is how far apart the points are that have about this coordinate.
pub fn is_on_a_map(coordinate: f64, spread: f64) -> bool {
    coordinate.abs() > FAR_FROM_ZERO.max(FAR_BESIDE_SPREAD * spread)
}

/// Zero, except along an axis on which the points are so far out that `f32` would round them.
pub fn origin(points: &[DVec3]) -> DVec3 {
    // The search for a layout asks this of each that it tries.
    if points.iter().all(|point| point.abs().max_element() <= FAR_FROM_ZERO) {
        return DVec3::ZERO;
    }
    let quartiles = [0, 1, 2].map(|axis| {
        let mut values: Vec<f64> = points.iter().map(|point| point[axis]).collect();
        [0.25, 0.5, 0.75].map(|share| quantile(&mut values, share).unwrap_or(0.0))
    });
    let spread = quartiles.iter().map(|[low, _, high]| high - low).fold(0.0, f64::max);
    DVec3::from_array(quartiles.map(|[_, middle, _]| if is_on_a_map(middle, spread) { middle.round() } else { 0.0 }))
}
