//! Tells a folder of frames from a folder of takes, and a recording from the other files of a data set.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::container::{self, Cells, Content, Input, Sequence, StoredRow};
use crate::detect::MAX_JOINT_ROWS;
use crate::detect::continuity::is_continuous;
use crate::detect::tree::{Holding, holding};
use crate::error::{Error, Result};
use crate::model::stats::spread;

/// The extensions by which the recordings in a folder are known. Any of them may be followed by `.gz`.
pub const EXTENSIONS: &[&str] = &[
    "csv", "tsv", "txt", "trc", "bvh", "c3d", "glb", "gltf", "fbx", "npy", "skeleton", "json", "jsonl", "ndjson",
    "npz", "mat", "h5", "hdf5", "parquet", "xlsx", "xlsm", "xls", "ods",
];
/// From this place in `EXTENSIONS` on, a format is as often used for settings and notes.
const FIRST_GENERAL_EXTENSION: usize = 11;
/// No settings file is larger, and looking into a large take would double the time to read it.
const MAX_SETTINGS_BYTES: u64 = 2 << 20;
/// The files by which a sequence is judged.
const FILES_JUDGED: usize = 8;
/// A table of positions has this many rows with at least so many numbers: a frame number, x and y.
const MIN_ROWS: usize = 10;
const MIN_NUMBERS: usize = 3;
const ROWS_JUDGED: usize = 1_000;
/// Fewer numbered tables are the trials of a study, however short each is.
const MIN_TABLE_FRAMES: usize = 10;
/// A row with more numbers holds a whole pose, and any other one joint.
const MAX_JOINT_ROW_NUMBERS: usize = 12;
const MAX_PEOPLE_ROWS: usize = 20;

/// Reads a folder that has a file for each frame.
pub fn open_folder(folder: &Path) -> Result<Content> {
    let sequences = frame_sequences(folder)?;
    if sequences.is_empty() {
        return Err(Error::new("this folder is not one take, because it does not have a numbered file for each frame")
            .hint("name one of the files in it, or check them all with: skelplay check FOLDER"));
    }
    Sequence::read_all(sequences)
}

/// The files that make a folder one take. There are none in any other folder.
pub fn frame_files(folder: &Path) -> Vec<PathBuf> {
    let sequences = frame_sequences(folder).unwrap_or_default();
    sequences.iter().flat_map(|sequence| (0..sequence.file_count()).map(|index| sequence.path(index))).collect()
}

fn frame_sequences(folder: &Path) -> Result<Vec<Sequence>> {
    let mut sequences = Sequence::all_in(folder)?;
    sequences.retain(|own| if own.is_of_tables() { tables_are_frames(own) } else { is_of_frames(own) });
    Ok(sequences)
}

/// Numbered files may as well be whole takes, or the settings of each.
fn is_of_frames(sequence: &Sequence) -> bool {
    let held = |index| sequence.peek(index).map_or(Holding::Nothing, |tree| holding(&tree));
    let judged = spread(0..sequence.file_count(), FILES_JUDGED).map(held);
    let judged = judged.take_while_inclusive(|own| *own != Holding::Frames).collect_vec();
    let frames = judged.iter().filter(|own| **own == Holding::OneFrame).count();
    !judged.contains(&Holding::Frames) && 2 * frames >= judged.len()
}

fn tables_are_frames(sequence: &Sequence) -> bool {
    let are_frames =
        |index: usize| Some(are_poses(&sequence.peek_rows(index).ok()?, &sequence.peek_rows(index + 1).ok()?));
    let judged = spread(0..sequence.file_count() - 1, FILES_JUDGED);
    sequence.file_count() >= MIN_TABLE_FRAMES
        && 2 * judged.clone().map_while(are_frames).filter(|are| *are).count() > judged.count()
}

/// Whether two tables are frames in a row. In two takes, it is the rows within each that are alike.
fn are_poses(rows: &[Vec<f64>], next: &[Vec<f64>]) -> bool {
    let steps = |others: &[Vec<f64>]| {
        rows.iter().zip(others).flat_map(|(row, other)| row.iter().zip(other)).map(|(a, b)| a - b).collect_vec()
    };
    let Some((first, later)) = rows.split_first() else { return false };
    let fits = match first.len() > MAX_JOINT_ROW_NUMBERS {
        true => rows.len() <= MAX_PEOPLE_ROWS,
        false => rows.len() == next.len() && (2..=MAX_JOINT_ROWS).contains(&rows.len()),
    };
    fits && (later.is_empty()
        || (0..next.len()).any(|turn| is_continuous(steps(&[&next[turn..], &next[..turn]].concat()), steps(later))))
}

pub fn has_recording_name(path: &Path) -> bool {
    known_extension(path).is_some()
}

/// Whether a file in a data set is meant as a take. One that is damaged counts, so that it is reported.
pub fn is_recording(path: &Path) -> bool {
    let is_small = || path.metadata().is_ok_and(|file| file.len() <= MAX_SETTINGS_BYTES);
    let may_hold_a_take = || Input::open(path).and_then(container::open).map_or(true, |(content, _)| has_take(content));
    known_extension(path).is_some_and(|place| place < FIRST_GENERAL_EXTENSION || !is_small() || may_hold_a_take())
}

/// Its place in `EXTENSIONS`.
fn known_extension(path: &Path) -> Option<usize> {
    let is_packed = path.extension()?.eq_ignore_ascii_case("gz");
    let extension: &OsStr = if is_packed { Path::new(path.file_stem()?) } else { path }.extension()?;
    // Excel keeps a lock file beside a workbook that is open.
    let is_lock = path.file_name()?.as_encoded_bytes().starts_with(b"~$");
    EXTENSIONS.iter().position(|known| extension.eq_ignore_ascii_case(known)).filter(|_| !is_lock)
}

fn has_take(content: Content) -> bool {
    match content {
        Content::Tree { tree, .. } => holding(&tree) == Holding::Frames,
        Content::Cells(cells) => has_rows_of_numbers(cells),
        Content::Candidates(sheets) => sheets.into_iter().any(|sheet| (sheet.open)().map_or(true, has_take)),
        _ => true,
    }
}

/// A list of participants has numbers too, but few with a fraction.
fn has_rows_of_numbers(cells: Cells) -> bool {
    let is_measured = |number: &f64| number.fract() != 0.0;
    let may_be_a_frame = |row: &Result<StoredRow>| {
        row.as_ref().map_or(true, |row| row.numbers().flatten().filter(is_measured).count() >= MIN_NUMBERS)
    };
    cells.rows.take(ROWS_JUDGED).filter(may_be_a_frame).count() >= MIN_ROWS
}
