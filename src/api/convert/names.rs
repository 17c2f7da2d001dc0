//! The names of the files that a folder's takes are written to.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// One name for each take, and no two alike even on a disk that ignores letter case. Takes that differ only in their
/// extension keep it: `a.csv` and `a.c3d` become `a.csv.trc` and `a.c3d.trc`.
pub fn output_names(takes: &[&Path], extension: &str) -> Vec<PathBuf> {
    let key = |name: &Path| name.to_string_lossy().to_lowercase();
    let plain = |take: &Path| {
        let is_compressed = take.extension().is_some_and(|last| last.eq_ignore_ascii_case("gz"));
        if is_compressed { take.with_extension("") } else { take.to_owned() }.with_extension(extension)
    };
    let mut claims: HashMap<String, usize> = HashMap::new();
    takes.iter().for_each(|take| *claims.entry(key(&plain(take))).or_default() += 1);
    let mut taken: HashSet<String> = claims.keys().cloned().collect();
    let name_of = |take: &&Path| {
        if claims[&key(&plain(take))] == 1 {
            return plain(take);
        }
        let numbered = |number: usize| {
            let mut name = OsString::from(take);
            name.push(if number == 1 { format!(".{extension}") } else { format!("-{number}.{extension}") });
            PathBuf::from(name)
        };
        (1..).map(numbered).find(|name| taken.insert(key(name))).expect("the numbers never run out")
    };
    takes.iter().map(name_of).collect()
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
}
