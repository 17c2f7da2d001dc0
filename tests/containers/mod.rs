//! JSON, NPZ, MAT, HDF5, Parquet, FBX, glTF, workbooks, gzip and folders of frames. `.ci/containers` adds files that the
//! formats' own libraries write.

mod damage;
mod files;
mod folders;
mod gaps;
mod motion;
mod same_take;
mod scenes;
mod trackers;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use skelplay::{Error, Take};

use crate::common::Folder;

/// The file has no extension, since only the content may count. It is left as a seed where `.ci/fuzz/run` asks.
fn attempt(bytes: impl AsRef<[u8]>) -> Result<Take, Error> {
    if let Some(seeds) = std::env::var_os("SKELPLAY_FUZZ_SEEDS") {
        let name = BuildHasherDefault::<DefaultHasher>::default().hash_one(bytes.as_ref()).to_string();
        std::fs::write(Path::new(&seeds).join(name), &bytes).unwrap();
    }
    let folder = Folder::default();
    folder.write("take", bytes);
    Take::open(folder.path("take"))
}

#[track_caller]
fn open(bytes: impl AsRef<[u8]>) -> Take {
    attempt(bytes).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>) -> String {
    attempt(bytes).map(drop).expect_err("the file is accepted").to_string()
}
