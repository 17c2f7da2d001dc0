//! A regular arrangement of columns, as a value that `--layout` spells and detection searches for.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::columns::{Columns, JointRows, PointColumns};
use crate::container::check_joints;
use crate::error::{Error, Result};
use crate::limits::{MAX_COLUMNS, MAX_JOINTS};

const USAGE: &str = "write it like skip=1,cells=xyzc,joints=25,time=1; the words are skip, cells, joints, bodies, \
                     scored, planar, rows, transposed, time, frame, id and joint, or named alone";

/// What `--layout` asks for.
#[derive(Debug, Clone, PartialEq, strum::Display)]
pub enum LayoutChoice {
    /// Whatever the header's labels say.
    #[strum(to_string = "named")]
    Named,
    #[strum(to_string = "{0}")]
    Given(Layout),
}

/// Columns count from 0 here, and from 1 when spelled.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Layout {
    /// The columns before the first joint's.
    pub skip: usize,
    /// One joint's columns: `x`, `y`, `z`, `c` for its confidence, and `_` for any other.
    pub cells: String,
    /// For one body. Without it, as many as fit.
    pub joints: Option<usize>,
    pub bodies: usize,
    /// Only so many of the first joints have the last of the cells.
    pub scored: Option<usize>,
    pub order: Order,
    /// Whether the file has a column for each frame. The other words then count its rows.
    pub is_transposed: bool,
    pub time: Option<usize>,
    pub frame: Option<usize>,
    pub id: Option<usize>,
    pub joint: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Order {
    /// Joint after joint.
    #[default]
    Interleaved,
    /// Every x, then every y, then every z.
    Planar,
    /// One row for each joint.
    Rows,
}

impl Layout {
    pub fn new(skip: usize, cells: impl Into<String>, joints: usize) -> Self {
        Self { skip, cells: cells.into(), joints: Some(joints), bodies: 1, ..Self::default() }
    }

    pub fn with_cells(&self, cells: impl Into<String>) -> Self {
        Self { cells: cells.into(), ..self.clone() }
    }

    /// Where a cell of one of the first body's `joints` is, if every joint has all its cells.
    pub fn column(&self, joints: usize, joint: usize, cell: usize) -> usize {
        self.skip + if self.order == Order::Planar { cell * joints + joint } else { joint * self.cells.len() + cell }
    }

    /// The columns in a table of this width.
    pub fn columns(&self, width: usize) -> Result<Columns> {
        let stride = self.cells.len();
        let joints = match (self.order, self.joints) {
            (Order::Rows, _) => 1,
            (_, Some(joints)) => joints,
            _ => (width.saturating_sub(self.skip) / (stride * self.bodies)).max(1),
        };
        check_joints(joints * self.bodies)?;
        let point = |index: usize| {
            let (body, joint) = (index / joints, index % joints);
            let column = |letter| {
                let unscored = self.scored.and_then(|scored| joint.checked_sub(scored));
                let cell = self.cells.find(letter).filter(|cell| unscored.is_none() || cell + 1 < stride)?;
                Some(self.column(joints, joint, cell) + body * joints * stride - unscored.unwrap_or(0))
            };
            let [x, y] = ['x', 'y'].map(|letter| column(letter).unwrap_or_default());
            PointColumns { name: String::new(), x, y, z: column('z'), confidence: column('c') }
        };
        let points: Vec<PointColumns> = (0..joints * self.bodies).map(point).collect();
        let others = [self.time, self.frame, self.id, self.joint].into_iter().flatten();
        let needed = 1 + points.iter().flat_map(PointColumns::all).chain(others).max().unwrap_or(0);
        if needed > width {
            return Err(Error::new(format!("the layout {self} needs {needed} columns, and the rows have {width}"))
                .hint("correct --layout, or name the separator with --delimiter"));
        }
        let by_row = self.joint.map(JointRows::Keyed).or(self.joints.map(JointRows::Counted));
        let joint_rows = by_row.filter(|_| self.order == Order::Rows);
        Ok(Columns { points, time: self.time, frame: self.frame, body: self.id, joint_rows, joint_group: None })
    }

    /// The layout that, given as a flag, reads the same columns.
    pub fn with_keys(self, columns: &Columns) -> Self {
        let layout = Self { time: columns.time, frame: columns.frame, id: columns.body, ..self };
        match columns.joint_rows {
            Some(JointRows::Keyed(column)) => Self { joint: Some(column), joints: None, order: Order::Rows, ..layout },
            Some(JointRows::Counted(joints)) => Self { joints: Some(joints), order: Order::Rows, ..layout },
            None => layout,
        }
    }

    fn set(&mut self, word: &str, value: Option<&str>) -> Result<(), String> {
        let count = |least: usize, most: usize| {
            let number = value.and_then(|value| value.parse().ok()).filter(|number| (least..=most).contains(number));
            number.ok_or_else(|| format!("{word} takes a number from {least} to {most}, as in {word}=1"))
        };
        let column = || count(1, MAX_COLUMNS).map(|column| Some(column - 1));
        match (word, value) {
            ("planar", None) => self.order = Order::Planar,
            ("rows", None) => self.order = Order::Rows,
            ("interleaved", None) => self.order = Order::Interleaved,
            ("transposed", None) => self.is_transposed = true,
            ("cells", Some(cells)) => self.cells = cells.into(),
            ("skip", _) => self.skip = count(0, MAX_COLUMNS)?,
            ("joints", _) => self.joints = Some(count(1, MAX_JOINTS)?),
            ("bodies", _) => self.bodies = count(1, MAX_JOINTS)?,
            ("scored", _) => self.scored = Some(count(1, MAX_JOINTS)?),
            ("time", _) => self.time = column()?,
            ("frame", _) => self.frame = column()?,
            ("id", _) => self.id = column()?,
            ("joint", _) if self.order == Order::Planar => self.joint = column()?,
            ("joint", _) => (self.joint, self.order) = (column()?, Order::Rows),
            _ => return Err(format!("\"{word}\" is not understood; {USAGE}")),
        }
        Ok(())
    }
}

impl FromStr for LayoutChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        if text == "named" {
            return Ok(Self::Named);
        }
        let mut layout = Layout { joints: None, ..Layout::new(0, "xyz", 0) };
        for item in text.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let (word, value) = item.split_once('=').map_or((item, None), |(word, value)| (word, Some(value.trim())));
            layout.set(word.trim(), value)?;
        }
        let times = |letter| layout.cells.matches(letter).count();
        let is_each_once = (times('x'), times('y')) == (1, 1) && times('z') <= 1 && times('c') <= 1;
        let is_one_plain_body = layout.order == Order::Interleaved && layout.bodies == 1 && layout.joints.is_some();
        let fault = if !is_each_once || !layout.cells.chars().all(|letter| "xyzc_".contains(letter)) {
            "cells needs one x and one y, and may have z, c for a confidence and _ for a column to skip, as in cells=_xyzc"
        } else if layout.order == Order::Rows && (layout.joint.or(layout.joints).is_none() || layout.bodies > 1) {
            "with one row for each joint, add joints=N or joint=COLUMN; for several bodies, use id=COLUMN, not bodies=N"
        } else if layout.joint.is_some() && layout.order != Order::Rows {
            "joint=COLUMN means one row for each joint, which is neither planar nor interleaved"
        } else if layout.scored.is_some() && !(is_one_plain_body && layout.cells.ends_with('c')) {
            "scored=N needs joints=N, cells that end in c, and one body's joints side by side"
        } else {
            return Ok(Self::Given(layout));
        };
        Err(fault.into())
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = |word: &str, value: Option<usize>| value.map(|value| format!("{word}={value}"));
        let column = |word, value: Option<usize>| number(word, value.map(|column| column + 1));
        let items = [
            number("skip", Some(self.skip).filter(|skip| *skip > 0)),
            Some(format!("cells={}", self.cells)),
            number("joints", self.joints),
            number("bodies", Some(self.bodies).filter(|bodies| *bodies > 1)),
            number("scored", self.scored),
            (self.order == Order::Planar).then(|| "planar".into()),
            (self.order == Order::Rows).then(|| "rows".into()),
            self.is_transposed.then(|| "transposed".into()),
            column("time", self.time),
            column("frame", self.frame),
            column("id", self.id),
            column("joint", self.joint),
        ];
        f.write_str(&items.into_iter().flatten().join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(text: &str) -> Layout {
        let Ok(LayoutChoice::Given(layout)) = text.parse() else { panic!("{text} is refused") };
        layout
    }

    #[test]
    fn a_layout_is_spelled_as_it_is_read() {
        for text in ["cells=xyz", "skip=2,cells=_xyc,joints=17,bodies=2,planar,time=1,id=2", "cells=xy,rows,joint=3"] {
            assert_eq!(layout(text).to_string(), text);
        }
    }

    #[test]
    fn a_joint_column_contradicts_any_order_but_rows() {
        for text in ["joint=1,planar", "planar,joint=1", "joint=1,interleaved"] {
            assert!(text.parse::<LayoutChoice>().unwrap_err().contains("one row for each joint"), "{text}");
        }
    }

    #[test]
    fn planar_and_interleaved_columns() {
        let second = |text| layout(text).columns(13).unwrap().points[1].all().collect::<Vec<_>>();
        assert_eq!(second("skip=1,cells=xyzc"), [5, 6, 7, 8]);
        assert_eq!(second("skip=1,planar"), [2, 6, 10]);
    }

    #[test]
    fn a_layout_wider_than_the_table_is_refused() {
        assert!(layout("joints=25").columns(74).unwrap_err().to_string().contains("needs 75 columns"));
        assert!("cells=xz".parse::<LayoutChoice>().is_err());
    }
}
