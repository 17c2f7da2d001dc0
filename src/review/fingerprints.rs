//! Knowing a take again after it was renamed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::model::stats::spread;
use crate::read::frame_files;

const VERSION: u32 = 1;
/// With the size, this much of its start tells a recording from every other.
const CHECKED_BYTES: u64 = 1 << 16;
const CHECKED_FRAME_FILES: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fingerprint {
    bytes: u64,
    checksum: u32,
}

/// One line of JSON for each saved decision. The last line about a name counts.
#[derive(Serialize, Deserialize)]
struct Line {
    version: u32,
    file: String,
    fingerprint: Fingerprint,
}

/// By the takes' names in the review file.
#[derive(Default)]
pub struct Fingerprints(BTreeMap<String, Fingerprint>);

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
        serde_json::to_writer(&mut *out, &Line { version: VERSION, file: name.into(), fingerprint: self })?;
        writeln!(out)
    }
}

impl Fingerprints {
    pub fn read(file: &File) -> Self {
        let lines = BufReader::new(file).lines().map_while(Result::ok);
        let lines = lines.filter_map(|line| serde_json::from_str::<Line>(&line).ok());
        Self(lines.filter(|line| line.version == VERSION).map(|line| (line.file, line.fingerprint)).collect())
    }

    /// The old and the new name of each lost take that is exactly one of the candidates.
    pub fn renames<'a>(
        &self,
        lost: &BTreeSet<String>,
        candidates: impl Iterator<Item = (&'a str, &'a Path)>,
    ) -> Vec<(String, String)> {
        let mut names: BTreeMap<Fingerprint, [Vec<&str>; 2]> = BTreeMap::new();
        for (name, fingerprint) in lost.iter().filter_map(|name| self.0.get_key_value(name)) {
            names.entry(*fingerprint).or_default()[0].push(name);
        }
        let sizes: BTreeSet<u64> = names.keys().map(|fingerprint| fingerprint.bytes).collect();
        let may_match = |take: &Path| {
            !sizes.is_empty() && take.metadata().is_ok_and(|file| file.is_dir() || sizes.contains(&file.len()))
        };
        for (name, take) in candidates.filter(|(_, take)| may_match(take)) {
            if let Some([_, new]) = Fingerprint::of(take).ok().and_then(|fingerprint| names.get_mut(&fingerprint)) {
                new.push(name);
            }
        }
        let certain = names.into_values().filter(|names| names.iter().all(|names| names.len() == 1));
        certain.map(|[old, new]| (old[0].into(), new[0].into())).collect()
    }
}
