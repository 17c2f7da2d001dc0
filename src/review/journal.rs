//! Every change that skelplay has saved, so that an older copy of the review file can be brought up to date.
//!
//! A review file's revision is the length that the journal had once the file was written. So whatever stands after
//! that place is what the copy lacks, and a row that the user deleted from the latest copy is not mistaken for it.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Entry, Table};

const VERSION: u32 = 2;

/// One line of JSON.
#[derive(Serialize, Deserialize)]
struct Change {
    version: u32,
    file: String,
    before: Entry,
    after: Entry,
}

pub fn end(journal: &Path) -> u64 {
    journal.metadata().map_or(0, |file| file.len())
}

/// Writes a line for each take that differs between two tables, and returns the takes' names.
pub fn write(old: &Table, new: &Table, out: &mut Vec<u8>) -> io::Result<Vec<String>> {
    let (names, blank) = (BTreeSet::from_iter(old.names().chain(new.names())), Entry::default());
    let mut changed = Vec::new();
    for name in names {
        let [before, after] = [old, new].map(|table| table.entry(name).unwrap_or(&blank));
        if before != after {
            let change = Change { version: VERSION, file: name.into(), before: before.clone(), after: after.clone() };
            serde_json::to_writer(&mut *out, &change)?;
            writeln!(out)?;
            changed.push(change.file);
        }
    }
    Ok(changed)
}

/// Makes the changes since `revision` again, but for cells that the user has changed too. Returns the takes that
/// are different for it.
pub fn replay(journal: &Path, revision: u64, table: &mut Table) -> BTreeSet<String> {
    let rest = File::open(journal).and_then(|mut file| file.seek(SeekFrom::Start(revision)).map(|_| file));
    let lines = rest.into_iter().flat_map(|file| BufReader::new(file).split(b'\n').map_while(Result::ok));
    let changes = lines.filter_map(|line| serde_json::from_slice::<Change>(&line).ok());
    let (mut names, mut as_saved) = (BTreeSet::new(), None);
    for Change { file, before, after, .. } in changes.filter(|change| change.version == VERSION) {
        as_saved.get_or_insert_with(|| table.clone());
        let entry = table.entry_mut(&file);
        redo(&mut entry.choice, before.choice, after.choice);
        redo(&mut entry.note, before.note, after.note);
        redo(&mut entry.options, before.options, after.options);
        redo(&mut entry.clips, before.clips, after.clips);
        names.insert(file);
    }
    let entry = |table: &Table, name: &str| table.entry(name).cloned().unwrap_or_default();
    names.retain(|name| as_saved.as_ref().is_some_and(|saved| entry(saved, name) != entry(table, name)));
    names
}

fn redo<T: PartialEq>(cell: &mut T, before: T, after: T) {
    if *cell == before {
        *cell = after;
    }
}
