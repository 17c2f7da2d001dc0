//! Records that are kept as lines of JSON, each with the version of its format.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Line<T> {
    version: u32,
    #[serde(flatten)]
    record: T,
}

pub fn write(version: u32, record: impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", serde_json::to_string(&Line { version, record })?)
}

/// The records from the byte `start` on. Lines of another kind or version are skipped, and so is a missing file.
pub fn read<T: DeserializeOwned>(version: u32, path: &Path, start: u64) -> impl Iterator<Item = T> + use<T> {
    let rest = File::open(path).and_then(|mut file| file.seek(SeekFrom::Start(start)).map(|_| file));
    let lines = rest.into_iter().flat_map(|file| BufReader::new(file).split(b'\n').map_while(Result::ok));
    let lines = lines.filter_map(|line| serde_json::from_slice::<Line<T>>(&line).ok());
    lines.filter(move |line| line.version == version).map(|line| line.record)
}
