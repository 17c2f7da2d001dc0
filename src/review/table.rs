//! The review file's CSV, as skelplay writes it and as a spreadsheet saves it again.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use encoding_rs_io::DecodeReaderBytes;
use itertools::Itertools;

use super::{Choice, Clip, Entry};
use crate::error::{Error, Result};
use crate::write::{escape_formula, unescape_formula};

/// How a review file begins.
pub const SIGNATURE: &str = "# skelplay review";
const VERSION: &str = "2";
/// Stands before the number in the second cell of the first line.
const REVISION: &str = "revision ";
const COLUMNS: [&str; 7] = ["file", "decision", "from", "to", "note", "label", "options"];
/// In a file of version 1, a column that is called `label` or `options` is the user's own.
const VERSION_1_COLUMNS: usize = 5;
/// A million takes with a sentence about each.
const MAX_BYTES: usize = 256 << 20;

#[derive(Debug, Clone, Default)]
pub struct Table {
    /// Where the journal ended when skelplay wrote this copy. A file that was typed by hand has none.
    pub revision: Option<u64>,
    /// The columns that the user added in a spreadsheet.
    added_columns: Vec<String>,
    takes: BTreeMap<String, Rows>,
}

/// The rows of one take.
#[derive(Debug, Clone, Default, PartialEq)]
struct Rows {
    entry: Entry,
    /// Those of its first row.
    added_cells: Vec<String>,
}

impl Table {
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.takes.get(name).map(|rows| &rows.entry)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.takes.keys().map(String::as_str)
    }

    pub fn entry_mut(&mut self, name: &str) -> &mut Entry {
        &mut self.takes.entry(name.into()).or_default().entry
    }

    /// Takes over the entries of a later table.
    pub fn overlay(&mut self, later: Self) {
        later.takes.into_iter().for_each(|(name, rows)| *self.entry_mut(&name) = rows.entry);
    }

    pub fn rename(&mut self, old: &str, new: &str) {
        if !self.takes.contains_key(new)
            && let Some(rows) = self.takes.remove(old)
        {
            self.takes.insert(new.into(), rows);
        }
    }

    pub fn drop_empty_rows(&mut self) {
        self.takes
            .retain(|_, rows| rows.entry != Entry::default() || rows.added_cells.iter().any(|cell| !cell.is_empty()));
    }

    pub fn read(file: impl Read) -> Result<Self> {
        let text = text_of(file)?;
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let Some((header, mut records)) = [b',', b';', b'\t'].into_iter().find_map(|sign| split(&text, sign)) else {
            let hint = format!("a review file has a row that names its columns: {}", COLUMNS.join(","));
            return Err(Error::new("this is not a review file").hint(hint));
        };
        let (mut table, mut places) =
            (Self::default(), COLUMNS.map(|column| header.iter().position(|cell| names_column(cell, column))));
        for (byte, cells) in records.extract_if(.., |(_, cells)| version_of(cells).is_some()) {
            match version_of(&cells).unwrap_or_default() {
                "1" => places[VERSION_1_COLUMNS..].fill(None),
                VERSION => table.revision = cells.iter().find_map(|cell| cell.strip_prefix(REVISION)?.parse().ok()),
                newer => {
                    let error = Error::new(format!("this skelplay cannot read review files of version {newer}"));
                    return Err(error.hint("install a newer one").at_line(line_at(&text, byte)));
                }
            }
        }
        let width = records.iter().map(|(_, cells)| cells.len()).fold(header.len(), usize::max);
        let is_used = |place: usize| {
            records.iter().map(|(_, cells)| cells).chain([&header]).any(|cells| !cell(cells, place).is_empty())
        };
        let added: Vec<usize> = (0..width).filter(|&place| !places.contains(&Some(place)) && is_used(place)).collect();
        let added_cells = |cells: &csv::StringRecord| added.iter().map(|&place| cell(cells, place).into()).collect();
        table.added_columns = added_cells(&header);
        for (byte, cells) in &records {
            let known = places.map(|place| place.map_or("", |place| cell(cells, place)));
            table.add_row(known, added_cells(cells)).map_err(|error| error.at_line(line_at(&text, *byte)))?;
        }
        table.takes.values_mut().for_each(|rows| rows.entry.drop_idle_clip());
        Ok(table)
    }

    /// Sorting in a spreadsheet can put any row of a take first, so its decision and options may stand in any.
    fn add_row(&mut self, cells: [&str; 7], added_cells: Vec<String>) -> Result<()> {
        let [name, choice, from, to, note, label, options] = cells;
        if name.trim().is_empty() {
            return Ok(());
        }
        let name = name.replace('\\', "/").trim_start_matches("./").to_owned();
        let (choice, from, to, options) = (decision(choice)?, frame(from)?, frame(to)?, options.trim());
        if let Some((from, to)) = from.zip(to).filter(|(from, to)| from > to) {
            return Err(Error::new(format!("the trim starts at frame {from}, after its end at frame {to}")));
        }
        let differing = |what| Error::new(format!("{name} has two rows with different {what}"));
        let Rows { entry, added_cells: first_cells } = self.takes.entry(name.clone()).or_default();
        if entry.choice.zip(choice).is_some_and(|(first, own)| first != own) {
            return Err(differing("decisions").hint("delete the row that should not be exported"));
        }
        match entry.options.as_str() {
            "" => entry.options = options.into(),
            first if options.is_empty() || options == first => {}
            _ => return Err(differing("options").hint("give a take's options in its first row alone")),
        }
        entry.choice = entry.choice.or(choice);
        let mut clip = Clip { from, to, label: label.trim().into(), ..Clip::default() };
        if entry.clips.is_empty() {
            (entry.note, *first_cells) = (note.into(), added_cells);
        } else if entry.clips.contains(&clip) && entry.note == note {
            return Ok(());
        } else if !note.is_empty() || added_cells.iter().any(|cell| !cell.is_empty()) {
            clip.remarks = [vec![note.into()], added_cells].concat();
        }
        entry.clips.push(clip);
        Ok(())
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        let revision = self.revision.map(|revision| format!(",{REVISION}{revision}")).unwrap_or_default();
        writeln!(out, "{SIGNATURE} {VERSION}{revision}")?;
        let mut table = csv::WriterBuilder::new().flexible(true).comment(Some(b'#')).from_writer(out);
        let header = COLUMNS.into_iter().chain(self.added_columns.iter().map(String::as_str));
        table.write_record(header.map(escape_formula))?;
        for (name, Rows { entry, added_cells }) in &self.takes {
            let choice = entry.choice.map_or("", |choice| if choice == Choice::Keep { "keep" } else { "reject" });
            let mut options = entry.options.as_str();
            let mut of_take = [std::slice::from_ref(&entry.note), added_cells].concat();
            for clip in entry.exported_clips() {
                let [from, to] = [clip.from, clip.to].map(|end| end.map(|end| end.to_string()).unwrap_or_default());
                let remarks = merged([&std::mem::take(&mut of_take), &clip.remarks], 1 + self.added_columns.len());
                let cells = [name.as_str(), choice, &from, &to, &remarks[0], &clip.label, std::mem::take(&mut options)];
                let cells = cells.into_iter().chain(remarks[1..].iter().map(String::as_str));
                table.write_record(cells.map(escape_formula))?;
            }
        }
        Ok(table.flush()?)
    }
}

/// A clip's row becomes its take's first when the clips before it are removed, and then holds the remarks of both.
fn merged(rows: [&Vec<String>; 2], width: usize) -> Vec<String> {
    let cells = |column: usize| rows.into_iter().filter_map(move |row| row.get(column));
    (0..width).map(|column| cells(column).filter(|cell| !cell.is_empty()).join("; ")).collect()
}

fn text_of(file: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    DecodeReaderBytes::new(file).take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_BYTES {
        return Err(Error::new(format!("a review file is limited to {} MiB", MAX_BYTES >> 20)));
    }
    String::from_utf8(bytes).map_err(|error| {
        let line = line_at(&String::from_utf8_lossy(error.as_bytes()), error.utf8_error().valid_up_to());
        Error::new("the text is not UTF-8").at_line(line).hint("save the file again as \"CSV UTF-8\"")
    })
}

/// Each row with the byte at which it starts.
type Records = Vec<(usize, csv::StringRecord)>;

/// The header and the other rows, if this separator gives a header. Sorting in a spreadsheet can put it anywhere.
fn split(text: &str, separator: u8) -> Option<(csv::StringRecord, Records)> {
    let reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let placed = |cells: csv::StringRecord| (cells.position().map_or(0, |position| position.byte() as usize), cells);
    let mut rows: Records = reader.into_records().flatten().map(placed).collect();
    let is_header = |cells: &csv::StringRecord| {
        COLUMNS[..2].iter().all(|column| cells.iter().any(|cell| names_column(cell, column)))
    };
    let header = rows.iter().position(|(_, cells)| is_header(cells))?;
    Some((rows.remove(header).1, rows))
}

/// What follows the signature, if this is the row that has it.
fn version_of(cells: &csv::StringRecord) -> Option<&str> {
    cells.iter().find(|cell| !cell.is_empty())?.strip_prefix(SIGNATURE).map(str::trim)
}

fn decision(text: &str) -> Result<Option<Choice>> {
    let hint = "write keep or reject, or leave the cell empty";
    match text.trim().to_lowercase().as_str() {
        "" => Ok(None),
        "keep" | "kept" => Ok(Some(Choice::Keep)),
        "reject" | "rejected" => Ok(Some(Choice::Reject)),
        _ => Err(Error::new(format!("\"{text}\" is no decision")).hint(hint)),
    }
}

fn frame(text: &str) -> Result<Option<usize>> {
    // Spreadsheets and pandas add decimals. Three zeros might as well be thousands.
    let digits =
        [".0", ",0", ".00", ",00"].iter().find_map(|zeros| text.trim().strip_suffix(zeros)).unwrap_or(text.trim());
    let refusal = |_| Error::new(format!("\"{text}\" is no frame number")).hint("write a whole number, such as 120");
    (!digits.is_empty()).then(|| digits.parse().map_err(refusal)).transpose()
}

fn names_column(cell: &str, column: &str) -> bool {
    cell.trim().eq_ignore_ascii_case(column)
}

fn cell(cells: &csv::StringRecord, place: usize) -> &str {
    unescape_formula(cells.get(place).unwrap_or_default())
}

/// The csv crate's own line numbers are too low after CRLF and blank lines.
fn line_at(text: &str, byte: usize) -> u64 {
    let start = text.len() - text[byte..].trim_start_matches(['\r', '\n']).len();
    1 + text[..start].matches('\n').count() as u64
}
