//! Turns bytes into cells, a tensor, a tree or tracks. Nothing here knows of bodies.
//!
//! A container is one file with its first bytes or a `probe`, an `open`, and one row in `registry.rs`.

mod archive;
mod batch;
mod bvh;
pub mod c3d;
mod content;
mod element;
pub mod fbx;
mod folder;
pub mod gltf;
pub mod guard;
mod gzip;
mod hdf5;
mod input;
mod json;
mod mat;
mod motive;
mod npy;
mod npz;
mod ntu;
mod parquet;
mod refusals;
mod registry;
pub mod scene;
mod sheet;
mod stored;
pub mod table;
pub mod text;
mod tree;

pub use batch::{Batch, LineFault, Record, check_joints, check_room, excerpt};
pub use content::{Candidate, Cells, Content, Decoder, Dimension, Metadata, Stamps, Tensor, Tracks, Values};
pub use folder::{Sequence, last_number};
pub use guard::{check_limit, check_unpacked};
pub use input::{Head, Input, Probe, read_beside};
pub use registry::open;
pub use stored::{Column, StoredRow, StoredRows, Value};
pub use tree::{Array, Entry, Tree, stride};
