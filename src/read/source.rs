//! Where a take's bytes come from.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::growing::Growing;
use super::reader::Reader;
use super::{ReadOptions, discovery};
use crate::container::{Batch, Content, Input, Metadata, Record, Stamps, Tracks};
use crate::demo;
use crate::detect::Signature;
use crate::error::Result;
use crate::model::Recording;

#[derive(Debug, Clone, PartialEq)]
pub enum Source {
    File(PathBuf),
    /// A file that is still being written. It never ends.
    Growing(PathBuf),
    Stdin,
    /// The built-in synthetic take.
    Demo,
    /// A take that Python has read already. No reading flag applies to it.
    #[cfg_attr(not(feature = "internals"), allow(dead_code))]
    Loaded(Arc<Recording>),
}

impl Source {
    /// A path from the command line, where `-` is standard input.
    pub fn from_argument(path: &Path) -> Self {
        if path == Path::new("-") { Self::Stdin } else { Self::File(path.to_owned()) }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::Growing(path) => Some(path),
            Self::Stdin | Self::Demo | Self::Loaded(_) => None,
        }
    }

    /// Whether rows may arrive as they are recorded.
    pub fn is_live(&self) -> bool {
        matches!(self, Self::Growing(_) | Self::Stdin)
    }

    /// With `is_live`, rows are handed on as they come, and a growing file is followed.
    pub(super) fn open(&self, options: &ReadOptions, is_live: bool) -> Result<Reader> {
        let mut input = match self {
            Self::Growing(path) if is_live && path.is_file() => Input::endless(Growing::open(path)?),
            Self::File(path) | Self::Growing(path) if path.is_dir() => {
                return Reader::of(discovery::open_folder(path)?, None, "folder", options);
            }
            Self::File(path) | Self::Growing(path) => Input::open(path)?,
            Self::Stdin => Input::pipe(std::io::stdin()),
            Self::Demo => return Reader::of(Content::Tracks(demo_tracks()?), None, "table", options),
            Self::Loaded(_) => unreachable!("a loaded take is handed on whole"),
        };
        input.is_live = is_live;
        Reader::open(input, options)
    }
}

/// Read like a file, the demo obeys every flag that a file does.
fn demo_tracks() -> Result<Tracks> {
    let take = demo::recording();
    let body = &take.bodies[0];
    let mut batch = Batch::new(body.joint_count());
    for (frame, &stamp) in take.times().iter().enumerate() {
        let pose: Vec<_> = body.pose(frame).present().map(|(_, point)| point).collect();
        batch.push(Record { stamp, ..Record::NEXT }, &pose, &[])?;
    }
    let metadata = Metadata {
        names: body.skeleton.joints.iter().map(|joint| joint.name.clone()).collect(),
        stamps_are: Stamps::Times(Some(1.0)),
        signature: Some(Signature::of_world(&take.reading).to_string()),
        ..Metadata::default()
    };
    Ok(Tracks::whole(metadata, "this is the built-in demo".into(), batch))
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) | Self::Growing(path) => path.display().fmt(f),
            Self::Stdin => f.write_str("standard input"),
            Self::Demo => f.write_str("demo (synthetic)"),
            Self::Loaded(take) => f.write_str(&take.name),
        }
    }
}
