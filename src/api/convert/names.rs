//! The names of the files that a folder's takes are written to.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::api::dataset::without_extension;
use crate::review::Clip;

/// Letters of a label that a file's name keeps, so that the name stays within any disk's limit.
const MAX_LABEL_LETTERS: usize = 40;

/// One name for each take, and no two alike even on a disk that ignores letter case. Takes that differ only in their
/// extension keep it: `a.csv` and `a.c3d` become `a.csv.trc` and `a.c3d.trc`.
pub fn output_names(takes: &[&Path], extension: &str) -> Vec<PathBuf> {
    let plain = |take: &Path| without_extension(take).with_added_extension(extension);
    let claims = takes.iter().counts_by(|take| key(&plain(take)));
    let mut taken: HashSet<String> = claims.keys().cloned().collect();
    let name_of = |take: &&Path| match claims[&key(&plain(take))] {
        1 => plain(take),
        _ => unused_name(take, "", extension.as_ref(), &mut taken),
    };
    takes.iter().map(name_of).collect()
}

/// `s01.csv` becomes `s01-LABEL.csv` for each clip, or `s01-NUMBER.csv`. A mere trim keeps the take's name, and no
/// other clip gets one that is `taken`.
pub fn clip_names(whole: &Path, clips: &[Clip], taken: &mut HashSet<String>) -> Vec<PathBuf> {
    let name_of = |(index, clip): (usize, &Clip)| {
        let words = clip.label.split(|sign: char| !sign.is_alphanumeric() && sign != '_');
        let label: String = words.filter(|word| !word.is_empty()).join("-").chars().take(MAX_LABEL_LETTERS).collect();
        if label.is_empty() && clips.len() == 1 {
            return whole.to_owned();
        }
        let label = if label.is_empty() { (index + 1).to_string() } else { label };
        unused_name(&whole.with_extension(""), &format!("-{label}"), whole.extension().unwrap_or_default(), taken)
    };
    clips.iter().enumerate().map(name_of).collect()
}

/// The stem with its suffix and extension, and with `-2`, `-3` and so on for as long as that is `taken`.
fn unused_name(stem: &Path, suffix: &str, extension: &OsStr, taken: &mut HashSet<String>) -> PathBuf {
    let numbered = |number: usize| {
        let mut name = stem.as_os_str().to_owned();
        name.push(if number == 1 { suffix.to_owned() } else { format!("{suffix}-{number}") });
        Path::new(&name).with_added_extension(extension)
    };
    (1..).map(numbered).find(|name| taken.insert(key(name))).expect("the numbers never run out")
}

/// The same for names that a disk which ignores letter case takes for one.
pub fn key(name: &Path) -> String {
    name.to_string_lossy().to_lowercase()
}

/// One spelling for all paths to a file, which need not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let existing = path.ancestors().find_map(|part| Some((part.canonicalize().ok()?, path.strip_prefix(part).ok()?)));
    existing.map_or(path.clone(), |(folder, rest)| folder.join(rest).components().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_takes_get_one_name() {
        let takes = ["a.csv", "a.c3d", "a.csv.npy", "b.csv.gz", "C.csv", "c.csv", "day/a.csv"].map(Path::new);
        let names = ["a.csv-2.trc", "a.c3d.trc", "a.csv.trc", "b.trc", "C.csv.trc", "c.csv-2.trc", "day/a.trc"];
        assert_eq!(output_names(&takes, "trc"), names.map(PathBuf::from));
    }

    #[test]
    fn a_clip_is_named_safely_and_like_no_other_file() {
        let clips =
            ["../two", "Two", "", "b", "squat 1.5"].map(|label| Clip { label: label.into(), ..Clip::default() });
        let names = ["d/a-two.trc", "d/a-Two-2.trc", "d/a-3.trc", "d/a-b-2.trc", "d/a-squat-1-5.trc"];
        let mut taken = HashSet::from(["d/a-b.trc".to_owned()]);
        assert_eq!(clip_names(Path::new("d/a.trc"), &clips, &mut taken), names.map(PathBuf::from));
    }
}
