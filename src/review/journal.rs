//! Every change that skelplay has saved, so that an older copy of the review file can be brought up to date.
//!
//! A review file's revision is the length that the journal had once the file was written. So whatever stands after
//! that place is what the copy lacks, and a row that the user deleted from the latest copy is not mistaken for it.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Entry, Table, lines};

const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Change {
    file: String,
    before: Entry,
    after: Entry,
}

pub fn end(journal: &Path) -> u64 {
    journal.metadata().map_or(0, |file| file.len())
}

/// Writes a line for each take that differs between two tables, and returns the takes' names.
pub fn write(old: &Table, new: &Table, out: &mut Vec<u8>) -> io::Result<Vec<String>> {
    let mut changed = Vec::new();
    for name in BTreeSet::from_iter(old.names().chain(new.names())) {
        let [before, after] = [old, new].map(|table| table.entry(name).cloned().unwrap_or_default());
        if before != after {
            lines::write(VERSION, Change { file: name.into(), before, after }, out)?;
            changed.push(name.into());
        }
    }
    Ok(changed)
}

/// Makes the changes since `revision` again, but for cells that the user has changed too. Returns the takes that
/// are different for it.
pub fn replay(journal: &Path, revision: u64, table: &mut Table) -> BTreeSet<String> {
    let mut as_saved = BTreeMap::new();
    for Change { file, before, after } in lines::read(VERSION, journal, revision) {
        let entry = table.entry_mut(&file);
        as_saved.entry(file).or_insert_with(|| entry.clone());
        redo(&mut entry.choice, before.choice, after.choice);
        redo(&mut entry.note, before.note, after.note);
        redo(&mut entry.options, before.options, after.options);
        redo(&mut entry.clips, before.clips, after.clips);
    }
    as_saved.into_iter().filter(|(name, saved)| table.entry(name) != Some(saved)).map(|(name, _)| name).collect()
}

fn redo<T: PartialEq>(cell: &mut T, before: T, after: T) {
    if *cell == before {
        *cell = after;
    }
}
