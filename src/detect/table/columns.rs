//! Where in a row each number is. Labels and layouts both come down to this.

use glam::DVec3;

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
        self.joint_group.into_iter().chain(self.joint_rows.and_then(JointRows::column)).collect()
    }
}

impl JointRows {
    pub fn column(self) -> Option<usize> {
        if let Self::Keyed(column) = self { Some(column) } else { None }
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
