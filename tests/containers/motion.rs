//! A piece of the synthetic demo, in the forms from which the files are made.

use std::ops::Range;
use std::sync::LazyLock;

use glam::{DVec3, Vec3};
use serde_json::{Value, json};

use crate::common;

pub const JOINTS: usize = 25;
static DEMO: LazyLock<common::Take> = LazyLock::new(common::Take::demo);

#[derive(Debug, Clone)]
pub struct Motion {
    pub times: Vec<f64>,
    /// NaN where a joint is missing.
    pub poses: Vec<Vec<DVec3>>,
}

/// Numbers with the last axis running fastest.
pub struct Array {
    pub shape: Vec<usize>,
    pub numbers: Vec<f64>,
}

pub fn names() -> Vec<String> {
    let labels = DEMO.header.lines().nth(1).unwrap().split(',');
    labels.filter_map(|label| label.strip_suffix("_x")).map(String::from).collect()
}

impl Motion {
    /// In metres, ahead of a sensor.
    pub fn new(frames: Range<usize>, fps: f64) -> Self {
        let place = |point: &Vec3| ((point.as_dvec3() + DVec3::new(0.1, -0.8, 3.0)) * 1e4).round() / 1e4;
        let poses = DEMO.rows[frames.clone()].iter().map(|(_, pose)| pose.iter().map(place).collect());
        Self { times: (0..frames.len()).map(|frame| frame as f64 / fps).collect(), poses: poses.collect() }
    }

    pub fn walk() -> Self {
        Self::new(120..132, 25.0)
    }

    pub fn mapped(mut self, change: impl Fn(DVec3) -> DVec3) -> Self {
        self.poses.iter_mut().flatten().for_each(|point| *point = change(*point));
        self
    }

    /// `order` says where frames (0), joints (1) and coordinates (2) stand.
    pub fn array(&self, order: [usize; 3]) -> Array {
        let shape = order.map(|axis| [self.poses.len(), JOINTS, 3][axis]);
        let number = |index: usize| {
            let mut at = [0; 3];
            let places = [index / (shape[1] * shape[2]), index / shape[2] % shape[1], index % shape[2]];
            order.iter().zip(places).for_each(|(axis, place)| at[*axis] = place);
            self.poses[at[0]][at[1]][at[2]]
        };
        Array { shape: shape.into(), numbers: (0..shape.iter().product()).map(number).collect() }
    }

    /// A header, and a row for each frame. A missing number is `null`.
    pub fn wide(&self) -> Vec<Vec<Value>> {
        let labels = names().into_iter().flat_map(|name| ["x", "y", "z"].map(|axis| json!(format!("{name}_{axis}"))));
        let row = |(time, pose): (&f64, &Vec<DVec3>)| {
            std::iter::once(*time).chain(pose.iter().flat_map(DVec3::to_array)).map(Value::from).collect()
        };
        let header = std::iter::once(json!("time")).chain(labels).collect();
        std::iter::once(header).chain(self.times.iter().zip(&self.poses).map(row)).collect()
    }

    /// A header, and a row for each joint in each frame.
    pub fn long(&self) -> Vec<Vec<Value>> {
        let mut rows = vec![["time", "joint", "x", "y", "z"].map(Value::from).into()];
        for (time, pose) in self.times.iter().zip(&self.poses) {
            let row =
                |(name, at): (String, &DVec3)| vec![json!(time), json!(name), json!(at.x), json!(at.y), json!(at.z)];
            rows.extend(names().into_iter().zip(pose).map(row));
        }
        rows
    }

    /// An object for each frame, with the joints by name.
    pub fn records(&self) -> Vec<Value> {
        let record = |(time, pose): (&f64, &Vec<DVec3>)| {
            let points = pose.iter().map(|at| json!({ "x": at.x, "y": at.y, "z": at.z }));
            json!({ "time": time, "joints": names().into_iter().zip(points).collect::<Value>() })
        };
        self.times.iter().zip(&self.poses).map(record).collect()
    }
}
