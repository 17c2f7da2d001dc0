//! The takes and folders that were last opened in a window. Losing this list loses no work, so its errors are ignored.

use std::fs;
use std::path::{Path, PathBuf};

use crate::write::Output;

const SIGNATURE: &str = "# skelplay recent 1";
const MAX_PATHS: usize = 12;

/// The latest first, without those that are gone.
pub fn paths() -> Vec<PathBuf> {
    let text = file().and_then(|file| fs::read_to_string(file).ok()).unwrap_or_default();
    let lines = text.strip_prefix(SIGNATURE).unwrap_or_default().lines();
    lines.map(PathBuf::from).filter(|path| path.exists()).collect()
}

pub fn remember(path: &Path) -> Option<()> {
    let (file, path) = (file()?, path.canonicalize().ok()?);
    let earlier = paths().into_iter().filter(|other| *other != path);
    let lines =
        std::iter::once(path.clone()).chain(earlier).take(MAX_PATHS).map(|path| format!("{}\n", path.display()));
    let text = String::from_iter(lines);
    fs::create_dir_all(file.parent()?).ok()?;
    Output::create(&file, true, &[] as &[&Path]).ok()?.write(|out| Ok(write!(out, "{SIGNATURE}\n{text}")?)).ok()
}

fn file() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".skelplay/recent.txt"))
}
