//! What a container can hold.

use glam::DVec3;

use super::{Batch, Input, StoredRows, Tree};
use crate::error::Result;
use crate::model::{BoneAxes, Event, Lab, LeftOut, RestJoint, Unit, Up};

pub enum Content {
    /// A table of text, which is still to be split into cells.
    Text(Input),
    Cells(Cells),
    Tensor(Tensor),
    Tracks(Tracks),
    /// Arrays, sheets or keys, of which one is read.
    Candidates(Vec<Candidate>),
    /// Keys, lists and arrays, among which the motion is still to be found.
    Tree {
        tree: Tree,
        warnings: Vec<String>,
    },
}

/// What a file says beside its numbers. Whatever it does not say stays at the default.
#[derive(Debug, Clone, Default)]
pub struct Metadata {
    /// One for each point of a pose; an empty one where a point has no name.
    pub names: Vec<String>,
    /// Pairs of points, the parent first where there is a tree.
    pub bones: Vec<[usize; 2]>,
    /// One for each point of a rig, in the file's axes and unit.
    pub rest_pose: Vec<RestJoint>,
    /// One for each point of a rig whose bones have axes of their own.
    pub bone_axes: Vec<BoneAxes>,
    /// One for each body along a tensor's axis of bodies.
    pub body_names: Vec<String>,
    /// One for each frame, where the rows or records have none of their own.
    pub stamps: Vec<f64>,
    pub stamps_are: Stamps,
    pub fps: Option<f64>,
    pub frames: Option<usize>,
    pub unit: Option<Unit>,
    /// The normal of the file's force plates.
    pub up: Option<Up>,
    /// The points that the file lists as computed by a model.
    pub modelled: Vec<usize>,
    /// All that a C3D file holds.
    pub lab: Option<Lab>,
    /// What the format's files mostly have. The data may overrule them.
    pub usual_unit: Option<Unit>,
    pub usual_up: Option<Up>,
    /// What has been subtracted from every point, so that `f32` can hold it.
    pub origin: DVec3,
    pub picture_size: Option<[u32; 2]>,
    pub events: Vec<Event>,
    /// The text with which skelplay marks the files that it writes.
    pub signature: Option<String>,
    pub left_out: Vec<LeftOut>,
    pub warnings: Vec<String>,
}

/// What the number that a file keeps with each frame is.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Stamps {
    #[default]
    Absent,
    FrameNumbers,
    /// Seconds in one count, where the file tells.
    Times(Option<f64>),
}

/// A table whose cells are already apart. Titles and headers are rows like any other.
pub struct Cells {
    pub rows: StoredRows,
    pub metadata: Metadata,
}

/// An array with its axes in any order. Where the values fall short of the shape, the whole frames are read.
#[derive(Debug, Clone, Default)]
pub struct Tensor {
    pub shape: Vec<usize>,
    pub values: Values,
    /// Whether the first axis runs fastest, as in MATLAB.
    pub is_column_major: bool,
    /// What each axis counts, where the file says; otherwise empty.
    pub dimensions: Vec<Dimension>,
    /// One for each point, in the order of the values. Empty where there are none.
    pub confidences: Vec<f32>,
    pub metadata: Metadata,
}

#[derive(Debug, Clone)]
pub enum Values {
    F32(Vec<f32>),
    F64(Vec<f64>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Dimension {
    Frames,
    Bodies,
    Joints,
    Coordinates,
}

impl Default for Values {
    fn default() -> Self {
        Self::F32(Vec::new())
    }
}

impl Values {
    #[inline]
    pub fn get(&self, index: usize) -> Option<f64> {
        match self {
            Self::F32(values) => values.get(index).map(|value| f64::from(*value)),
            Self::F64(values) => values.get(index).copied(),
        }
    }
}

/// Points that the format itself declares. `metadata.names` has an entry for each.
pub struct Tracks {
    pub metadata: Metadata,
    /// How the file lays its points out, for `info`: "the hierarchy has 96 channels".
    pub evidence: String,
    pub decoder: Decoder,
}

/// Waits for the next poses. It is not called again after a batch that `is_last`.
pub type Decoder = Box<dyn FnMut() -> Result<Batch> + Send>;

impl Tracks {
    /// Those of a file that has been read whole.
    pub fn whole(metadata: Metadata, evidence: String, mut batch: Batch) -> Self {
        batch.is_last = true;
        Self { metadata, evidence, decoder: Box::new(move || Ok(std::mem::take(&mut batch))) }
    }
}

pub struct Candidate {
    /// What `--select` calls it.
    pub name: String,
    /// Called only if it is tried. The error of the first candidate is shown if none holds a take.
    pub open: Box<dyn FnOnce() -> Result<Content>>,
}
