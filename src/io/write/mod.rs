//! Writes a take in world coordinates, as CSV, TRC or NPY.

mod csv;
mod npy;
mod trc;

use std::io::Write;
use std::path::Path;

use glam::Vec3;

use crate::error::{Error, Result};
use crate::limits::{MAX_JOINTS, MAX_SAMPLES};
use crate::model::{Body, Recording};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Format {
    Csv,
    Trc,
    Npy,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("csv") => Ok(Self::Csv),
            Some("trc") => Ok(Self::Trc),
            Some("npy") => Ok(Self::Npy),
            _ => Err(Error::new("the name does not tell the format")
                .in_file(path.display())
                .hint("end it in .csv, .trc or .npy")),
        }
    }

    pub fn write(self, take: &Recording, out: &mut dyn Write) -> Result<()> {
        // Every body gets its columns in every frame, and what is written must open again.
        let joints: usize = take.bodies.iter().map(Body::joint_count).sum();
        if joints > MAX_JOINTS || (joints + 1) * take.frame_count() > MAX_SAMPLES {
            let size = format!("{joints} joints in each of {} frames", take.frame_count());
            return Err(Error::new(format!("{size} are past the limits of a take"))
                .hint("write a part of it with --from and --to"));
        }
        match self {
            Self::Csv => csv::write(take, out),
            Self::Trc => trc::write(take, out),
            Self::Npy => npy::write(take, out),
        }
    }
}

/// Every body's joints in one frame, in the order of `names`.
fn points(take: &Recording, frame: usize) -> impl Iterator<Item = Option<Vec3>> {
    take.bodies.iter().flat_map(move |body| (0..body.joint_count()).map(move |joint| body.point(frame, joint)))
}

/// `Body:Joint` where there are several bodies. No name breaks a line, or runs as a formula in a spreadsheet.
fn names(take: &Recording) -> impl Iterator<Item = String> {
    take.bodies.iter().flat_map(move |body| {
        body.skeleton.joints.iter().map(move |joint| {
            let has_prefix = take.bodies.len() > 1 && !body.name.is_empty();
            let prefix = if has_prefix { body.name.replace(':', "_") + ":" } else { String::new() };
            let name = (prefix + &joint.name).replace(char::is_control, " ").trim().to_owned();
            if name.starts_with(['=', '+', '-', '@', '\'', '"']) { format!("'{name}") } else { name }
        })
    })
}

/// The shortest digits that give the same number again, and 0 for -0.
fn coordinates(point: Option<Vec3>) -> [String; 3] {
    point.map_or_else(Default::default, |point| point.to_array().map(|value| (value + 0.0).to_string()))
}

/// To the nanosecond, which hides the rounding of a time that was counted or scaled.
fn seconds(time: f64) -> String {
    let rounded = if time.abs() < 1e6 { (time * 1e9).round() / 1e9 } else { time };
    (rounded + 0.0).to_string()
}
