//! The review file's CSV, as skelplay writes it and as a spreadsheet saves it again.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};

use encoding_rs_io::DecodeReaderBytes;

use super::{Choice, Entry};
use crate::error::{Error, Result};
use crate::write::{escape_formula, unescape_formula};

/// How a review file begins.
pub const SIGNATURE: &str = "# skelplay review";
const VERSION: &str = "1";
const COLUMNS: [&str; 5] = ["file", "decision", "from", "to", "note"];
/// A million takes with a sentence about each.
const MAX_BYTES: usize = 256 << 20;

#[derive(Debug, Clone, Default)]
pub struct Table {
    /// The columns that the user added in a spreadsheet.
    added_columns: Vec<String>,
    rows: BTreeMap<String, Row>,
}

#[derive(Debug, Clone, Default)]
struct Row {
    entry: Entry,
    added_cells: Vec<String>,
}

impl Table {
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.rows.get(name).map(|row| &row.entry)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.rows.keys().map(String::as_str)
    }

    pub fn set(&mut self, name: &str, entry: Entry) {
        self.rows.entry(name.into()).or_default().entry = entry;
    }

    /// Takes over the entries of a later table.
    pub fn overlay(&mut self, later: Self) {
        later.rows.into_iter().for_each(|(name, row)| self.set(&name, row.entry));
    }

    pub fn rename(&mut self, old: &str, new: &str) {
        if !self.rows.contains_key(new)
            && let Some(row) = self.rows.remove(old)
        {
            self.rows.insert(new.into(), row);
        }
    }

    pub fn drop_empty_rows(&mut self) {
        self.rows.retain(|_, row| row.entry != Entry::default() || row.added_cells.iter().any(|cell| !cell.is_empty()));
    }

    pub fn read(file: impl Read) -> Result<Self> {
        let text = text_of(file)?;
        if text.trim().is_empty() {
            return Ok(Self::default());
        }
        let Some((header, rows)) = [b',', b';', b'\t'].into_iter().find_map(|separator| split(&text, separator)) else {
            let hint = format!("a review file has a row that names its columns: {}", COLUMNS.join(","));
            return Err(Error::new("this is not a review file").hint(hint));
        };
        let places = COLUMNS.map(|column| header.iter().position(|cell| names_column(cell, column)));
        let width = rows.iter().map(|(_, cells)| cells.len()).fold(header.len(), usize::max);
        let is_used = |place: usize| {
            rows.iter().map(|(_, cells)| cells).chain([&header]).any(|cells| !cell(cells, place).is_empty())
        };
        let added: Vec<usize> = (0..width).filter(|&place| !places.contains(&Some(place)) && is_used(place)).collect();
        let added_cells = |cells: &csv::StringRecord| added.iter().map(|&place| cell(cells, place).into()).collect();

        let mut table = Self { added_columns: added_cells(&header), rows: BTreeMap::new() };
        for (byte, cells) in &rows {
            let row = parse(cells, places).map_err(|error| error.at_line(line_at(&text, *byte)))?;
            let Some((name, entry)) = row else { continue };
            if table.entry(&name).is_some_and(|earlier| *earlier != entry) {
                let error = Error::new(format!("{name} has two rows that differ")).hint("delete one of them");
                return Err(error.at_line(line_at(&text, *byte)));
            }
            table.rows.insert(name, Row { entry, added_cells: added_cells(cells) });
        }
        Ok(table)
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "{SIGNATURE} {VERSION}")?;
        let mut table = csv::WriterBuilder::new().flexible(true).from_writer(out);
        let header = COLUMNS.into_iter().chain(self.added_columns.iter().map(String::as_str));
        table.write_record(header.map(escape_formula)).map_err(io::Error::from)?;
        for (name, Row { entry, added_cells }) in &self.rows {
            let choice = entry.choice.map_or("", |choice| if choice == Choice::Keep { "keep" } else { "reject" });
            let [from, to] =
                [entry.from, entry.to].map(|frame| frame.map(|frame| frame.to_string()).unwrap_or_default());
            let added = (0..self.added_columns.len()).map(|index| added_cells.get(index).map_or("", String::as_str));
            let cells = [name, choice, &from, &to, &entry.note].into_iter().chain(added);
            table.write_record(cells.map(escape_formula)).map_err(io::Error::from)?;
        }
        Ok(table.flush()?)
    }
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
type Rows = Vec<(usize, csv::StringRecord)>;

/// The header and the other rows, if this separator gives a header. Sorting in a spreadsheet can put it anywhere.
fn split(text: &str, separator: u8) -> Option<(csv::StringRecord, Rows)> {
    let reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let placed = |cells: csv::StringRecord| (cells.position().map_or(0, |position| position.byte() as usize), cells);
    let mut rows: Rows = reader.into_records().flatten().map(placed).collect();
    let is_header = |cells: &csv::StringRecord| {
        COLUMNS[..2].iter().all(|column| cells.iter().any(|cell| names_column(cell, column)))
    };
    let header = rows.iter().position(|(_, cells)| is_header(cells))?;
    Some((rows.remove(header).1, rows))
}

/// None for a row that is about no take.
fn parse(cells: &csv::StringRecord, places: [Option<usize>; 5]) -> Result<Option<(String, Entry)>> {
    if let Some(version) = cells.iter().find(|cell| !cell.is_empty()).and_then(|first| first.strip_prefix(SIGNATURE)) {
        let newer = || {
            Error::new(format!("this skelplay cannot read review files of version{version}"))
                .hint("install a newer one")
        };
        return if version.trim() == VERSION { Ok(None) } else { Err(newer()) };
    }
    let [name, choice, from, to, note] = places.map(|place| place.map_or("", |place| cell(cells, place)));
    if name.trim().is_empty() {
        return Ok(None);
    }
    let choice = match choice.trim().to_lowercase().as_str() {
        "" => None,
        "keep" | "kept" => Some(Choice::Keep),
        "reject" | "rejected" => Some(Choice::Reject),
        _ => {
            return Err(Error::new(format!("\"{choice}\" is no decision"))
                .hint("write keep or reject, or leave the cell empty"));
        }
    };
    let (from, to) = (frame(from)?, frame(to)?);
    if let Some((from, to)) = from.zip(to).filter(|(from, to)| from > to) {
        return Err(Error::new(format!("the trim starts at frame {from}, after its end at frame {to}")));
    }
    let name = name.replace('\\', "/");
    Ok(Some((name.trim_start_matches("./").into(), Entry { choice, from, to, note: note.into() })))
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
