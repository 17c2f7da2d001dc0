//! Which take is measured against which reference.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::api::dataset;
use crate::error::{Error, Result};

/// One take, or a folder of them.
pub struct References<'a> {
    path: &'a Path,
    pub is_one_take: bool,
    by_path: HashMap<String, Vec<PathBuf>>,
    by_name: HashMap<String, Vec<PathBuf>>,
}

impl<'a> References<'a> {
    pub fn find(path: &'a Path) -> Result<Self> {
        let found = dataset::find(&[path.to_owned()]).into_iter();
        let files: Vec<PathBuf> = found.map(|found| found.error.map_or(Ok(found.path), Err)).try_collect()?;
        let by = |key: usize| files.iter().cloned().into_group_map_by(|file| keys(file, path)[key].clone());
        Ok(Self { path, is_one_take: files == [path], by_path: by(0), by_name: by(1) })
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.by_path.values().flatten().sorted()
    }

    /// The reference of a take that was found in `folder`. Among several, it is the one with the take's path within
    /// the folder, or else one whose path ends as the take's does, or the other way round. Extensions do not count.
    pub fn of(&self, take: &Path, folder: &Path) -> Result<PathBuf> {
        if self.is_one_take {
            return Ok(self.path.to_owned());
        }
        let [within, name] = keys(take, folder);
        // `S11/walk` may be `test/S11/walk` or a plain `walk`, but it is never `S9/walk`.
        let is_namesake = |path: &&PathBuf| {
            let [own, _] = keys(path, self.path);
            Path::new(&own).ends_with(&within) || Path::new(&within).ends_with(&own)
        };
        let namesakes = || self.by_name.get(&name).into_iter().flatten().filter(is_namesake).cloned().collect();
        let candidates: Vec<PathBuf> = self.by_path.get(&within).cloned().unwrap_or_else(namesakes);
        let same_format = Vec::from_iter(candidates.iter().filter(|path| path.extension() == take.extension()));
        let cause = match (&candidates[..], &same_format[..]) {
            ([only], _) | (_, &[only]) => return Ok(only.clone()),
            ([], _) => format!("{} has no reference of this name", self.path.display()),
            ([one, other, ..], _) => format!("both {} and {} could be its reference", one.display(), other.display()),
        };
        let hint = "give each take the path of its reference within its folder; the extension may differ";
        Err(Error::new(cause).in_file(take.display()).hint(hint))
    }
}

/// The path within the folder, and the name alone, each in lower case and with no extension.
fn keys(take: &Path, folder: &Path) -> [String; 2] {
    let bare = if take.is_dir() { take.to_owned() } else { dataset::without_extension(take) };
    let name = Path::new(bare.file_name().unwrap_or_default());
    [bare.strip_prefix(folder).unwrap_or(name), name].map(|key| key.to_string_lossy().to_lowercase())
}
