//! How a file was understood, and on what grounds.

use std::fmt;
use std::str::FromStr;

use glam::{DVec3, Mat3, Vec3};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Default)]
pub struct Reading {
    /// The container's name, such as `table` or `c3d`.
    #[serde(skip)]
    pub format: &'static str,
    /// The file's up axis. The world's is always +Y.
    pub up: Up,
    /// The file's unit. The world is in metres unless this is `Unit::None`.
    pub unit: Unit,
    pub space: Space,
    pub world_from_source: Mat3,
    /// The usual rate. Single steps may differ.
    pub fps: f64,
    /// Whether the times are the file's own, and not counted from a rate.
    pub has_timestamps: bool,
    /// The file's own number of its first frame, and the usual step between its numbers, where they give the times.
    pub frame_numbers: Option<[f64; 2]>,
    /// Why the file's timestamps were replaced by counted times.
    pub discarded_timestamps: Option<TimestampFault>,
    /// Whether one joint is pinned to the origin, so that there is no floor and no travel.
    pub root_relative: bool,
    /// Whether the user has said what to do if the take is a mirror image.
    #[serde(default)]
    pub has_settled_sides: bool,
    /// How many of the first frames detection saw. Every way of reading a file has these before any others.
    pub sample_frames: usize,
    pub decisions: Vec<Decision>,
    /// Where the take's 0,0,0 lies in the world. It is zero unless the file's points are so far out, as on a map,
    /// that `f32` could not hold them.
    pub origin: DVec3,
    /// Width and height in pixels of the picture that flat data lies in, where the file says.
    pub picture_size: Option<[u32; 2]>,
    pub left_out: Vec<LeftOut>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum TimestampFault {
    AllEqual,
    Backwards,
}

/// A column, point or channel of the file that is not in the take.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    pub name: String,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Default)]
pub enum Space {
    /// Three axes of one scale.
    #[default]
    Solid,
    /// A place in a picture with a guessed depth, often several times too large. Lengths mean little.
    ImageWithDepth,
    /// A place in a picture; z is 0.
    Flat,
}

impl Space {
    pub fn dimensions(self) -> usize {
        if self == Self::Flat { 2 } else { 3 }
    }
}

impl Reading {
    /// For a take that is made in the world's own space: solid, +Y up and in metres.
    pub fn in_world(fps: f64) -> Self {
        Self { format: "table", fps, has_timestamps: true, sample_frames: usize::MAX, ..Self::default() }
    }

    pub fn in_metres(&self) -> bool {
        self.unit != Unit::None
    }

    /// Whether seconds are counted as lab software does, on the clock that a C3D or TRC file declares.
    pub fn has_lab_clock(&self) -> bool {
        self.has_timestamps && matches!(self.format, "c3d" | "trc")
    }

    /// The decisions where no reading won.
    pub fn doubts(&self) -> impl Iterator<Item = &Decision> {
        self.decisions.iter().filter(|decision| decision.basis == Basis::Unsure)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub topic: Topic,
    pub value: String,
    pub basis: Basis,
    pub evidence: String,
}

impl Decision {
    pub fn new(topic: Topic, value: impl ToString, basis: Basis, evidence: impl Into<String>) -> Self {
        Self { topic, value: value.to_string(), basis, evidence: evidence.into() }
    }
}

/// What was decided. Each has a flag of the same name that settles it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Topic {
    Select,
    Layout,
    Skeleton,
    Up,
    Unit,
    Fps,
}

impl Topic {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// As a sentence would call it.
    pub fn description(self) -> &'static str {
        match self {
            Self::Select => "array or sheet to read",
            Self::Up => "up axis",
            Self::Fps => "frame rate",
            Self::Layout | Self::Skeleton | Self::Unit => self.name(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Basis {
    Flag,
    /// The file says so.
    Declared,
    /// The data shows it.
    Inferred,
    /// There was nothing to go on.
    Assumed,
    /// No reading wins.
    Unsure,
}

impl Basis {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Default)]
pub enum Axis {
    X,
    #[default]
    Y,
    Z,
}

impl Axis {
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    pub fn letter(self) -> char {
        ['x', 'y', 'z'][self as usize]
    }
}

/// The direction in a file's space that points to the sky.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Default)]
pub struct Up {
    pub axis: Axis,
    pub negative: bool,
}

impl Up {
    pub const Y: Self = Self { axis: Axis::Y, negative: false };
    pub const Z: Self = Self { axis: Axis::Z, negative: false };
    /// Pictures count rows from the top.
    pub const IMAGE: Self = Self { axis: Axis::Y, negative: true };

    pub fn all() -> impl Iterator<Item = Self> {
        Axis::ALL.into_iter().flat_map(|axis| [false, true].map(|negative| Self { axis, negative }))
    }

    pub fn vector(self) -> Vec3 {
        Vec3::AXES[self.axis as usize] * if self.negative { -1.0 } else { 1.0 }
    }

    /// The exact turn that carries this direction onto +Y. It never mirrors.
    pub fn world_from_source(self) -> Mat3 {
        let y = self.vector();
        let z = if self.axis == Axis::X { Vec3::Z } else { Vec3::X.cross(y) };
        Mat3::from_cols(y.cross(z), y, z).transpose()
    }
}

impl fmt::Display for Up {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.negative { '-' } else { '+' }, self.axis.letter())
    }
}

impl FromStr for Up {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_lowercase();
        let named = |up: &Self| up.to_string().trim_start_matches('+') == text.trim_start_matches('+');
        Self::all().find(named).ok_or("use one of +x, -x, +y, -y, +z, -z")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Default, strum::Display)]
pub enum Unit {
    #[default]
    #[strum(to_string = "m")]
    Metres,
    #[strum(to_string = "cm")]
    Centimetres,
    #[strum(to_string = "mm")]
    Millimetres,
    #[strum(to_string = "in")]
    Inches,
    /// Pixels, normalised values, or a rig's own scale.
    #[strum(to_string = "none")]
    None,
}

impl Unit {
    /// The factor from the file's numbers to the world's.
    pub fn scale(self) -> f32 {
        match self {
            Self::Metres | Self::None => 1.0,
            Self::Centimetres => 0.01,
            Self::Millimetres => 0.001,
            Self::Inches => 0.0254,
        }
    }
}

impl FromStr for Unit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_lowercase().replace("meter", "metre").trim_end_matches('s') {
            "m" | "metre" => Ok(Self::Metres),
            "cm" | "centimetre" => Ok(Self::Centimetres),
            "mm" | "millimetre" => Ok(Self::Millimetres),
            "in" | "inch" | "inche" => Ok(Self::Inches),
            "none" | "px" | "pixel" => Ok(Self::None),
            _ => Err("use one of m, cm, mm, in, none"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_up_axis_is_turned_onto_y_without_mirroring() {
        for up in Up::all() {
            assert_eq!(up.world_from_source() * up.vector(), Vec3::Y);
            assert_eq!(up.world_from_source().determinant(), 1.0);
            assert_eq!(up.to_string().parse(), Ok(up));
        }
    }

    #[test]
    fn a_picture_keeps_its_left_and_right() {
        assert_eq!(Up::IMAGE.world_from_source() * Vec3::new(1.0, 2.0, 3.0), Vec3::new(1.0, -2.0, -3.0));
    }
}
