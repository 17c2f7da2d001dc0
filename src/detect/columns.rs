//! Where in a row each number is. Labels and layouts both come down to this.

use glam::Vec3;

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Columns {
    pub points: Vec<PointColumns>,
    pub time: Option<usize>,
    pub frame: Option<usize>,
    pub body: Option<usize>,
    /// Where a row holds one joint and not a pose.
    pub joint_rows: Option<JointRows>,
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

impl JointRows {
    pub fn column(self) -> Option<usize> {
        if let Self::Keyed(column) = self { Some(column) } else { None }
    }
}

impl PointColumns {
    /// `value` gives the number in a column. In 2D, z is 0.
    #[inline]
    pub fn read(&self, value: impl Fn(usize) -> f32) -> Vec3 {
        Vec3::new(value(self.x), value(self.y), self.z.map_or(0.0, &value))
    }

    pub fn coordinates(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        [self.x, self.y].into_iter().chain(self.z)
    }

    pub fn all(&self) -> impl Iterator<Item = usize> + use<> {
        self.coordinates().chain(self.confidence)
    }
}
