//! The one table of containers. A format is told from the content, never from the file's name.

use super::{Content, Head, Input, Probe};
use super::{archive, bvh, c3d, fbx, gltf, gzip, hdf5, json, mat, motive, npy, ntu, parquet, refusals, sheet};
use crate::error::{Error, Result};

/// How often a file may be packed inside another.
const MAX_PACKING: usize = 2;

/// What `info` gives as the format, how it is told, and how it is opened.
type Container = (&'static str, fn(&Head) -> Probe, fn(Input) -> Result<Content>);

/// The first that claims an input opens it.
const CONTAINERS: &[Container] = &[
    ("npy", |head| head.starts_with(npy::MAGIC), npy::open),
    ("npz", archive::probe_npz, archive::open),
    ("spreadsheet", |head| head.starts_with(archive::MAGIC), archive::open),
    ("spreadsheet", |head| head.starts_with(sheet::XLS_MAGIC), sheet::open_xls),
    ("mat", mat::probe, mat::open),
    ("hdf5", hdf5::probe, hdf5::open),
    ("parquet", parquet::probe, parquet::open),
    ("c3d", c3d::probe, c3d::open),
    ("glb", |head| head.starts_with(gltf::MAGIC), gltf::open),
    ("gltf", gltf::probe_text, gltf::open),
    ("fbx", fbx::probe, fbx::open),
    ("json", json::probe, json::open),
    ("bvh", bvh::probe, bvh::open),
    ("ntu", ntu::probe, ntu::open),
    ("table", motive::probe, motive::open),
];

/// What the input holds, and the name of its format. Whatever no container claims is a table of text.
pub fn open(mut input: Input) -> Result<(Content, &'static str)> {
    let mut packings = 0;
    while input.matches(|head| head.starts_with(gzip::MAGIC))? {
        if packings == MAX_PACKING {
            let cause = format!("the file is compressed more than {MAX_PACKING} times");
            return Err(Error::new(cause).hint("unpack it first"));
        }
        (input, packings) = (gzip::unpack(input), packings + 1);
    }
    for &(name, probe, open) in CONTAINERS {
        if input.matches(probe)? {
            return Ok((open(input)?, name));
        }
    }
    input.look(refusals::refusal).map_or(Ok((Content::Text(input), "table")), Err)
}
