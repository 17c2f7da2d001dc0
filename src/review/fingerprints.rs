//! Knowing a take again after it was renamed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::lines;
use crate::model::stats::spread;
use crate::read::frame_files;

const VERSION: u32 = 1;
/// With the size, this much of its start tells a recording from every other.
const CHECKED_BYTES: u64 = 1 << 16;
const CHECKED_FRAME_FILES: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint {
    bytes: u64,
    checksum: u32,
}

/// One line of JSON for each saved decision. The last line about a name counts.
#[derive(Serialize, Deserialize)]
struct Line {
    file: String,
    fingerprint: Fingerprint,
}

impl Fingerprint {
    /// A folder with a file for each frame is known by some files from all through the take.
    pub fn of(take: &Path) -> io::Result<Self> {
        let files = if take.is_dir() { frame_files(take) } else { vec![take.to_owned()] };
        let (mut bytes, mut checksum) = (0, flate2::CrcWriter::new(io::sink()));
        for index in spread(0..files.len(), CHECKED_FRAME_FILES) {
            let file = File::open(&files[index])?;
            bytes += file.metadata()?.len();
            io::copy(&mut file.take(CHECKED_BYTES), &mut checksum)?;
        }
        Ok(Self { bytes, checksum: checksum.crc().sum() })
    }

    pub fn write(self, name: &str, out: &mut Vec<u8>) -> io::Result<()> {
        lines::write(VERSION, Line { file: name.into(), fingerprint: self }, out)
    }
}

/// The old and the new name of each `lost` take that is exactly one of the candidates, going by the fingerprints that
/// are saved in `journal`.
pub fn renames<'a>(
    journal: &Path,
    lost: &BTreeSet<String>,
    candidates: impl Iterator<Item = (&'a str, &'a Path)>,
) -> Vec<(String, String)> {
    let saved = lines::read::<Line>(VERSION, journal, 0).filter(|line| lost.contains(&line.file));
    let latest: BTreeMap<String, Fingerprint> = saved.map(|line| (line.file, line.fingerprint)).collect();
    let old_names = latest.into_iter().map(|(name, fingerprint)| (fingerprint, name)).into_group_map();
    let sizes: BTreeSet<u64> = old_names.keys().map(|fingerprint| fingerprint.bytes).collect();
    let may_match = |take: &Path| take.metadata().is_ok_and(|file| file.is_dir() || sizes.contains(&file.len()));
    let candidates = candidates.filter(|(_, take)| !sizes.is_empty() && may_match(take));
    let new_names = candidates.filter_map(|(name, take)| Some((Fingerprint::of(take).ok()?, name))).into_group_map();
    let certain = |(fingerprint, old): (Fingerprint, Vec<String>)| {
        Some((old.into_iter().exactly_one().ok()?, new_names.get(&fingerprint)?.iter().exactly_one().ok()?.to_string()))
    };
    old_names.into_iter().filter_map(certain).collect()
}
