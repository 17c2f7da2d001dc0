//! The one table of containers. A format is told from the content, never from the file's name.

use super::{Content, Head, Input, Probe};
use super::{archive, bvh, c3d, fbx, gltf, gzip, hdf5, json, mat, motive, npy, ntu, parquet, refusals, sheet};
use crate::error::{Error, Result};

/// No probe is shown more than this.
const MAX_HEAD_BYTES: usize = 64 << 10;
/// How often a file may be packed inside another.
const MAX_PACKING: usize = 2;

struct Container {
    /// What `info` gives as the format.
    name: &'static str,
    probe: fn(&Head) -> Probe,
    open: fn(Input) -> Result<Content>,
}

/// The first that claims an input opens it.
const CONTAINERS: &[Container] = &[
    Container { name: "npy", probe: npy::probe, open: npy::open },
    Container { name: "npz", probe: archive::probe_npz, open: archive::open },
    Container { name: "spreadsheet", probe: archive::probe, open: archive::open },
    Container { name: "spreadsheet", probe: sheet::probe_xls, open: sheet::open_xls },
    Container { name: "mat", probe: mat::probe, open: mat::open },
    Container { name: "hdf5", probe: hdf5::probe, open: hdf5::open },
    Container { name: "parquet", probe: parquet::probe, open: parquet::open },
    Container { name: "c3d", probe: c3d::probe, open: c3d::open },
    Container { name: "glb", probe: gltf::probe_binary, open: gltf::open },
    Container { name: "gltf", probe: gltf::probe_text, open: gltf::open },
    Container { name: "fbx", probe: fbx::probe, open: fbx::open },
    Container { name: "json", probe: json::probe, open: json::open },
    Container { name: "bvh", probe: bvh::probe, open: bvh::open },
    Container { name: "ntu", probe: ntu::probe, open: ntu::open },
    Container { name: "table", probe: motive::probe, open: motive::open },
    Container { name: "", probe: refusals::probe, open: refusals::open },
];

/// What the input holds, and the name of its format. Whatever no container claims is a table of text.
pub fn open(mut input: Input) -> Result<(Content, &'static str)> {
    let mut packings = 0;
    while input.matches(gzip::probe, MAX_HEAD_BYTES)? {
        if packings == MAX_PACKING {
            let cause = format!("the file is compressed more than {MAX_PACKING} times");
            return Err(Error::new(cause).hint("unpack it first"));
        }
        (input, packings) = (gzip::unpack(input), packings + 1);
    }
    for container in CONTAINERS {
        if input.matches(container.probe, MAX_HEAD_BYTES)? {
            return Ok(((container.open)(input)?, container.name));
        }
    }
    Ok((Content::Text(input), "table"))
}
