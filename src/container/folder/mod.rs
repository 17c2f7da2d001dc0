//! A folder with a file for each frame, as OpenPose writes it.

mod tables;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;

use super::guard::{Budget, check_limit};
use super::json::{self, Builder};
use super::{Array, Candidate, Content, Input, Tree, tree};
use crate::error::{Error, Result};
use crate::limits::{MAX_FRAME_FILES, MAX_TREE_BYTES};

/// The formats in which trackers save single frames.
const EXTENSIONS: [&str; 6] = ["json", "npy", "npz", "mat", "h5", "hdf5"];
const TABLE_EXTENSIONS: [&str; 3] = ["txt", "csv", "tsv"];
/// A frame of a hundred people with faces and hands takes 1 MiB of JSON.
const MAX_FRAME_BYTES: usize = 8 << 20;
/// Most frames are read in one call with a buffer of this size.
const USUAL_FRAME_BYTES: usize = 16 << 10;
/// Damaged frames that are named one by one.
const FAULTS_SHOWN: usize = 5;

/// Files whose names differ only in their last number.
pub struct Sequence {
    folder: PathBuf,
    /// Their name with `#` for the number.
    pattern: String,
    /// Each file's number and name, in numeric order.
    files: Vec<(u64, String)>,
}

impl Sequence {
    /// Those of a folder, the longest first. A numbered file that stands alone is no sequence.
    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let mut patterns: BTreeMap<String, Vec<(u64, String)>> = BTreeMap::new();
        for entry in fs::read_dir(folder)? {
            let Ok(name) = entry?.file_name().into_string() else { continue };
            if let Some((pattern, number)) = numbered_name(&name) {
                patterns.entry(pattern).or_default().push((number, name));
            }
        }
        patterns.retain(|_, files| files.len() > 1);
        patterns.values_mut().for_each(|files| files.sort_unstable());
        let sequence = |(pattern, files)| Self { folder: folder.to_owned(), pattern, files };
        Ok(patterns.into_iter().map(sequence).sorted_by_key(|own| std::cmp::Reverse(own.files.len())).collect())
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    /// Whether its files are tables of text, and not keys or arrays.
    pub fn is_of_tables(&self) -> bool {
        self.pattern.rsplit_once('.').is_some_and(|(_, extension)| is_one_of(extension, &TABLE_EXTENSIONS))
    }

    pub fn path(&self, index: usize) -> PathBuf {
        self.folder.join(&self.files[index].1)
    }

    /// One of its files by itself.
    pub fn peek(&self, index: usize) -> Result<Tree> {
        read_frame(&self.path(index), &mut Builder::default())
    }

    /// A map of frames for one sequence, and a map of those for several. Tables count only if there is nothing else.
    pub fn read_all(mut sequences: Vec<Self>) -> Result<Content> {
        let files = sequences.iter().map(Self::file_count).sum();
        check_limit(files, MAX_FRAME_FILES, "the folder has more frames than", "files")
            .map_err(|error| error.hint("move them into several folders"))?;
        let tables: Vec<Self> = sequences.extract_if(.., |own| own.is_of_tables()).collect();
        if sequences.is_empty() {
            let candidate =
                |own: Self| Candidate { name: own.pattern.clone(), open: Box::new(move || own.read_tables()) };
            return Ok(Content::Candidates(tables.into_iter().map(candidate).collect()));
        }
        let (budget, mut warnings) = (Budget::new(MAX_TREE_BYTES), Vec::new());
        let read = |own: &Self| Ok((own.pattern.clone(), own.read(&budget, &mut warnings)?));
        let takes: Vec<(String, Tree)> = sequences.iter().map(read).collect::<Result<_>>()?;
        let tree = <[_; 1]>::try_from(takes).map_or_else(Tree::map, |[(_, only)]| only);
        Ok(Content::Tree { tree, warnings })
    }

    /// A damaged file is a frame with nobody in it.
    fn read(&self, budget: &Budget, warnings: &mut Vec<String>) -> Result<Tree> {
        let read = |builder: &mut Builder, (_, name): &(u64, String)| {
            budget.check()?;
            let frame = read_frame(&self.folder.join(name), builder).map_err(|error| error.in_file(name));
            budget.spend(std::mem::take(&mut builder.spent)).and(frame)
        };
        let frames: Vec<Result<Tree>> = self.files.par_iter().map_init(Builder::default, read).collect();
        budget.check()?;
        let faults: Vec<&Error> = frames.iter().filter_map(|frame| frame.as_ref().err()).collect();
        for fault in faults.iter().take(FAULTS_SHOWN).map(ToString::to_string) {
            warnings
                .push(format!("{}; every joint is missing in that frame", fault.lines().next().unwrap_or_default()));
        }
        if faults.len() > FAULTS_SHOWN {
            warnings.push(format!("{} more files could not be read", faults.len() - FAULTS_SHOWN));
        }
        let keys = self.files.iter().map(|(number, _)| format!("frame {number}"));
        Ok(Tree::map(keys.zip(frames.into_iter().map(|frame| frame.unwrap_or(Tree::Null)))))
    }
}

/// The pattern and the number of a name that could be a frame's.
fn numbered_name(name: &str) -> Option<(String, u64)> {
    let (stem, extension) = name.rsplit_once('.').filter(|_| !name.starts_with('.'))?;
    let is_frame_format = is_one_of(extension, &EXTENSIONS) || is_one_of(extension, &TABLE_EXTENSIONS);
    let (before, number, after) = last_number(stem).filter(|_| is_frame_format)?;
    Some((format!("{before}#{after}.{extension}"), number))
}

fn is_one_of(extension: &str, known: &[&str]) -> bool {
    known.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// The last number in a name, between the text before and after it. That of `2d`, `3D` or `.mp4` does not count.
pub fn last_number(name: &str) -> Option<(&str, u64, &str)> {
    let mut rest = name;
    loop {
        let end = rest.rfind(|letter: char| letter.is_ascii_digit())? + 1;
        let before = rest[..end].trim_end_matches(|letter: char| letter.is_ascii_digit());
        let (digits, after) = (&name[before.len()..end], &name[end..]);
        let is_part_of_word = matches!(digits, "2" | "3") && after.starts_with(['d', 'D']) || before.ends_with(".mp");
        if !is_part_of_word {
            return Some((before, digits.parse().ok()?, after));
        }
        rest = before;
    }
}

fn read_bytes(path: &Path, most: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(USUAL_FRAME_BYTES);
    File::open(path)?.take(most as u64 + 1).read_to_end(&mut bytes)?;
    check_limit(bytes.len(), most, "the file is larger than", "KiB for one frame").map(|()| bytes)
}

fn read_frame(path: &Path, builder: &mut Builder) -> Result<Tree> {
    let bytes = read_bytes(path, MAX_FRAME_BYTES)?;
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        return json::parse(json::decode(bytes, encoding_rs::UTF_8, &mut Vec::new()), builder, &mut Vec::new());
    }
    // The arrays of these formats keep their file in memory, or a copy of their numbers.
    builder.spent += 2 * bytes.len();
    match super::open(Input::memory(bytes))?.0 {
        Content::Tree { tree, .. } => Ok(tree),
        Content::Tensor(tensor) => {
            let numbers = tree::widen(tensor.values);
            let is_whole = numbers.len() == tree::count(&tensor.shape);
            let array = Array::new(tensor.shape, numbers).column_major(tensor.is_column_major);
            is_whole.then(|| array.into()).ok_or_else(|| Error::new("the array is cut short"))
        }
        _ => Err(Error::new("the file holds no keys or arrays")),
    }
}
