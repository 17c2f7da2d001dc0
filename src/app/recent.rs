//! The takes and folders that were last opened in a window. Losing this list loses no work, so its errors are ignored.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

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
    let latest = std::iter::once(path).chain(paths()).unique();
    let text = format!("{SIGNATURE}\n{}\n", latest.take(MAX_PATHS).map(|path| path.display().to_string()).join("\n"));
    fs::create_dir_all(file.parent()?).ok()?;
    Output::create(&file, true, &[] as &[&Path]).ok()?.write(|out| Ok(out.write_all(text.as_bytes())?)).ok()
}

fn file() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".skelplay/recent.txt"))
}
