//! The demo as numbers that a test can spoil and write out again.

use std::fmt::Write;
use std::ops::Range;

use glam::Vec3;

/// A take in the program's own CSV.
#[derive(Clone)]
pub struct Take {
    /// The two lines before the rows.
    pub header: String,
    /// Each row's time and points; NaN is a missing point.
    pub rows: Vec<(f64, Vec<Vec3>)>,
}

impl Take {
    /// The index of `KneeLeft` in the demo.
    pub const KNEE: usize = 13;

    /// The synthetic demo.
    pub fn demo() -> Self {
        Self::parse(&std::fs::read_to_string(super::DEMO).unwrap())
    }

    /// Reads what the program wrote.
    pub fn parse(csv: &str) -> Self {
        let header = csv.split_inclusive('\n').take(2).collect();
        let rows = csv.lines().skip(2).map(|line| {
            let (time, cells) = line.split_once(',').unwrap();
            let numbers: Vec<f32> = cells.split(',').map(|cell| cell.parse().unwrap_or(f32::NAN)).collect();
            (time.parse().unwrap(), numbers.chunks(3).map(Vec3::from_slice).collect())
        });
        Self { header, rows: rows.collect() }
    }

    /// The text of its file.
    pub fn csv(&self) -> String {
        let mut csv = self.header.clone();
        for (time, points) in &self.rows {
            write!(csv, "{time}").unwrap();
            points.iter().for_each(|point| write!(csv, ",{},{},{}", point.x, point.y, point.z).unwrap());
            csv.push('\n');
        }
        csv.replace("NaN", "")
    }

    /// Moves every point.
    pub fn mapped(mut self, change: impl Fn(Vec3) -> Vec3) -> Self {
        self.rows.iter_mut().flat_map(|(_, points)| points).for_each(|point| *point = change(*point));
        self
    }

    /// Shifts one joint in some frames; by NaN, it is lost.
    pub fn shifted(mut self, frames: Range<usize>, joint: usize, by: Vec3) -> Self {
        self.rows[frames].iter_mut().for_each(|(_, points)| points[joint] += by);
        self
    }

    /// Keeps only these rows.
    pub fn cut(self, frames: Range<usize>) -> Self {
        Self { rows: self.rows[frames].to_vec(), ..self }
    }

    /// The largest distance between a point and its twin in another take, which must both be present.
    pub fn distance(&self, other: &Self) -> f32 {
        assert_eq!(self.rows.len(), other.rows.len());
        let pairs = self.rows.iter().zip(&other.rows).flat_map(|((_, ours), (_, theirs))| ours.iter().zip(theirs));
        pairs.map(|(ours, theirs)| ours.distance(*theirs)).inspect(|apart| assert!(!apart.is_nan())).fold(0.0, f32::max)
    }
}
