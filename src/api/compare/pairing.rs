//! Which take is measured against which reference.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::api::dataset::{self, Found};
use crate::error::{Error, Result};

pub struct Pairing {
    /// The reference of every pair, unless the references are a folder.
    pub common_reference: Option<PathBuf>,
    pub pairs: Vec<Pair>,
    /// For each argument that is a data set, the references that have no take in it.
    pub unmatched: Vec<Option<Vec<PathBuf>>>,
}

pub struct Pair {
    pub argument: usize,
    pub reference: Result<PathBuf>,
    pub take: PathBuf,
}

impl Pairing {
    /// Every file that will be read.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.pairs.iter().flat_map(|pair| pair.reference.iter().chain([&pair.take])).cloned().collect()
    }
}

/// Pairs every take with the reference. In a folder of references, a take's own is the one with its path within the
/// folder, or else one whose path ends as the take's does, or the other way round. Extensions do not count.
pub fn pair(reference: &Path, arguments: &[PathBuf]) -> Result<Pairing> {
    let found = dataset::find(&[reference.to_owned()]);
    let common_reference = is_one_take(reference, &found).then(|| reference.to_owned());
    let references = found.into_iter().map(|found| found.error.map_or(Ok(found.path), Err));
    let references = References::new(reference, references.collect::<Result<_>>()?);
    let mut pairing = Pairing { common_reference, pairs: Vec::new(), unmatched: Vec::new() };
    for (argument, path) in arguments.iter().enumerate() {
        let takes = dataset::find(std::slice::from_ref(path));
        let is_data_set = !is_one_take(path, &takes);
        let mut unmatched = is_data_set.then(|| references.by_path.values().flatten().collect::<BTreeSet<_>>());
        for Found { path: take, error, .. } in takes {
            let own = || pairing.common_reference.clone().map_or_else(|| references.of(&take, path), Ok);
            let reference = error.map_or_else(own, Err);
            if let (Some(unmatched), Ok(reference)) = (&mut unmatched, &reference) {
                unmatched.remove(reference);
            }
            pairing.pairs.push(Pair { argument, reference, take });
        }
        pairing.unmatched.push(unmatched.map(|left| left.into_iter().cloned().collect()));
    }
    Ok(pairing)
}

fn is_one_take(path: &Path, found: &[Found]) -> bool {
    matches!(found, [only] if only.path == path)
}

struct References<'a> {
    folder: &'a Path,
    by_path: BTreeMap<String, Vec<PathBuf>>,
    by_name: BTreeMap<String, Vec<PathBuf>>,
}

impl<'a> References<'a> {
    fn new(folder: &'a Path, paths: Vec<PathBuf>) -> Self {
        let mut references = Self { folder, by_path: BTreeMap::new(), by_name: BTreeMap::new() };
        for path in paths {
            let [within, name] = keys(&path, folder);
            references.by_path.entry(within).or_default().push(path.clone());
            references.by_name.entry(name).or_default().push(path);
        }
        references
    }

    fn of(&self, take: &Path, folder: &Path) -> Result<PathBuf> {
        let [within, name] = keys(take, folder);
        // `S11/walk` may be `test/S11/walk` or a plain `walk`, but it is never `S9/walk`.
        let is_namesake = |path: &&PathBuf| {
            let [own, _] = keys(path, self.folder);
            Path::new(&own).ends_with(&within) || Path::new(&within).ends_with(&own)
        };
        let namesakes = || self.by_name.get(&name).into_iter().flatten().filter(is_namesake).cloned().collect();
        let candidates: Vec<PathBuf> = self.by_path.get(&within).cloned().unwrap_or_else(namesakes);
        let same_format: Vec<&PathBuf> =
            candidates.iter().filter(|path| path.extension() == take.extension()).collect();
        let error = match (&candidates[..], &same_format[..]) {
            ([only], _) | (_, &[only]) => return Ok(only.clone()),
            ([], _) => Error::new(format!("{} has no reference of this name", self.folder.display())),
            ([first, second, ..], _) => {
                Error::new(format!("both {} and {} could be its reference", first.display(), second.display()))
            }
        };
        Err(error
            .in_file(take.display())
            .hint("give each take the path of its reference within its folder; the extension may differ"))
    }
}

/// The path within the folder, and the name alone, each in lower case and with no extension.
fn keys(take: &Path, folder: &Path) -> [String; 2] {
    let is_packed = take.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let unpacked = if is_packed { take.with_extension("") } else { take.to_owned() };
    let bare = if take.is_dir() { unpacked } else { unpacked.with_extension("") };
    let name = Path::new(bare.file_name().unwrap_or_default());
    [bare.strip_prefix(folder).unwrap_or(name), name].map(|key| key.to_string_lossy().to_lowercase())
}
