//! Workbooks: XLSX, XLSB, XLS and ODS. Each sheet is a table, under the same rules as a CSV.

use std::cell::RefCell;
use std::io::{BufReader, Cursor, Read, Seek};
use std::rc::Rc;

use bytes::Bytes;
use calamine::{Data, DataRef, Dimensions, ExcelDateTime, Ods, Reader, Sheets, Xls, Xlsb, Xlsx};
use jiff::{SignedDuration, civil};
use quick_xml::events::Event;

use super::archive::Archive;
use super::element::DAY_S;
use super::guard::{Budget, catch_panic, check_unpacked, damaged};
use super::table::{Cell, Decimal};
use super::{Candidate, Cells, Content, Input, Metadata, StoredRow, Value};
use crate::error::{Error, Result};

/// Excel's format up to 2003 starts so, and any workbook with a password.
pub const XLS_MAGIC: &[u8] = b"\xd0\xcf\x11\xe0";
/// The member by which a zip archive is known as XLSX, as XLSB and as ODS.
pub const PACKED: [&str; 3] = ["workbook.xml", "workbook.bin", "content.xml"];
const FORMAT: &str = "spreadsheet";
const XLS_COLUMNS: u16 = 256;
/// Formula, MulRk, RString, LabelSst, Number, Label, BoolErr and RK.
const XLS_CELL_RECORDS: [u16; 8] = [0x0006, 0x00bd, 0x00d6, 0x00fd, 0x0203, 0x0204, 0x0205, 0x027e];
const XLS_PASSWORD_RECORD: u16 = 0x002f;

type Workbook = Sheets<Cursor<Bytes>>;

/// The rows of a sheet, each as long as its last cell needs.
#[derive(Default)]
struct Grid {
    rows: Vec<Vec<Value>>,
    budget: Budget,
}

pub fn open_xls(input: Input) -> Result<Content> {
    let bytes = Cursor::new(Bytes::from(input.into_bytes()?));
    if let Some(column) = last_xls_column(bytes.clone()).filter(|&column| column >= XLS_COLUMNS) {
        return Err(damaged(FORMAT, format_args!("a cell lies in column {column}, and XLS has only {XLS_COLUMNS}")));
    }
    let refusal = |error| {
        Error::new(format!("this Office file is damaged, has a password or is no Excel workbook ({error})"))
            .hint("save the sheet as XLSX or CSV, without a password")
    };
    catch_panic(FORMAT, || Xls::new(bytes).map_err(refusal)).map(|workbook| sheets(Sheets::Xls(workbook), Vec::new()))
}

/// calamine sets aside room for every cell up to the furthest, so one corrupt column would cost gigabytes.
fn last_xls_column(file: impl Read + Seek) -> Option<u16> {
    let (mut file, mut stream) = (cfb::CompoundFile::open(file).ok()?, Vec::new());
    file.open_stream("Workbook").or_else(|_| file.open_stream("Book")).ok()?.read_to_end(&mut stream).ok()?;
    // A record starts with its type and its length, and a cell's goes on with its row and its column.
    let word = |at: usize| Some(u16::from_le_bytes(*stream.get(at..)?.first_chunk()?));
    let records = || std::iter::successors(Some(0), |&at| Some(at + 4 + usize::from(word(at + 2)?)));
    let is_encrypted = records().any(|at| word(at) == Some(XLS_PASSWORD_RECORD));
    let cells = records().filter(|&at| !is_encrypted && word(at).is_some_and(|kind| XLS_CELL_RECORDS.contains(&kind)));
    cells.filter_map(|at| word(at + 6)).max()
}

/// `member` is the one of `PACKED` that the archive has.
pub fn open_packed(member: &str, bytes: Cursor<Bytes>, archive: Archive) -> Result<Content> {
    catch_panic(FORMAT, || match member {
        "workbook.xml" => Ok(sheets(Sheets::Xlsx(Xlsx::new(bytes).map_err(unreadable)?), Vec::new())),
        "workbook.bin" => Ok(sheets(Sheets::Xlsb(Xlsb::new(bytes).map_err(unreadable)?), Vec::new())),
        _ => {
            let merged = survey_ods(archive)?;
            Ok(sheets(Sheets::Ods(Ods::new(bytes).map_err(unreadable)?), merged))
        }
    })
}

/// `merged` has the merged cells of each sheet of an ODS file, which calamine does not give.
fn sheets(workbook: Workbook, merged: Vec<Vec<Dimensions>>) -> Content {
    let (names, workbook, mut merged) = (workbook.sheet_names(), Rc::new(RefCell::new(workbook)), merged.into_iter());
    let candidate = |name: String| {
        let (workbook, sheet, merged) = (workbook.clone(), name.clone(), merged.next().unwrap_or_default());
        let open = move || {
            let grid = catch_panic(FORMAT, || read(&mut workbook.borrow_mut(), &sheet, merged))?;
            let rows = Box::new(grid.into_rows().map(StoredRow::Values).map(Ok));
            Ok(Content::Cells(Cells { rows, metadata: Metadata::default() }))
        };
        Candidate { name, open: Box::new(open) }
    };
    Content::Candidates(names.into_iter().map(candidate).collect())
}

/// Cell by cell where the format allows, since one stray cell far away makes the whole range huge.
fn read(workbook: &mut Workbook, sheet: &str, merged: Vec<Dimensions>) -> Result<Grid> {
    let mut grid = Grid::default();
    // A sheet that holds only a chart has no list of merged cells.
    let mut merged = match workbook {
        Sheets::Xlsx(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
            grid.stream(move || cells.next_cell().map_err(unreadable))?;
            workbook.merge_cells_by_sheet_name(sheet).unwrap_or_default()
        }
        Sheets::Xlsb(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
            grid.stream(move || cells.next_cell().map_err(unreadable))?;
            workbook.merge_cells_by_sheet_name(sheet).unwrap_or_default()
        }
        whole => {
            let range = whole.worksheet_range(sheet).map_err(unreadable)?;
            let (top, left) = range.start().unwrap_or_default();
            range
                .used_cells()
                .try_for_each(|(row, at, data)| grid.set(top as usize + row, left as usize + at, data))?;
            if let Sheets::Xls(own) = whole { own.merge_cells_by_sheet_name(sheet).unwrap_or_default() } else { merged }
        }
    };
    merged.sort_by_key(|region| region.start.1);
    merged.into_iter().try_for_each(|region| grid.fill_down(region))?;
    Ok(grid)
}

impl Grid {
    fn stream<'a>(&mut self, mut next: impl FnMut() -> Result<Option<calamine::Cell<DataRef<'a>>>>) -> Result<()> {
        while let Some(cell) = next()? {
            let (row, column) = cell.get_position();
            self.set(row as usize, column as usize, &cell.get_value().clone().into())?;
        }
        Ok(())
    }

    fn set(&mut self, row: usize, column: usize, data: &Data) -> Result<()> {
        let Some(value) = value(data) else { return Ok(()) };
        if row >= self.rows.len() {
            self.budget.spend((row + 1 - self.rows.len()) * size_of::<Vec<Value>>())?;
            self.rows.resize_with(row + 1, Vec::new);
        }
        let cells = &mut self.rows[row];
        self.budget.spend((column + 1).saturating_sub(cells.len()) * size_of::<Value>() + value.text().len())?;
        cells.resize_with(cells.len().max(column + 1), Value::empty);
        cells[column] = value;
        Ok(())
    }

    /// Among the numbers, a merged cell counts in every row that it spans, as the frame in pandas' index does.
    fn fill_down(&mut self, Dimensions { start: (top, column), end: (bottom, _) }: Dimensions) -> Result<()> {
        let (end, column) = (self.rows.len().min(bottom as usize + 1), column as usize);
        let Some(rows @ [_, _, ..]) = self.rows.get_mut(top as usize..end) else { return Ok(()) };
        let Some(value) = rows[0].get(column).cloned() else { return Ok(()) };
        let each = (column + 1) * size_of::<Value>() + value.text().len();
        self.budget.spend(rows.iter().map(|row| row.len() + each).sum())?;
        if rows.iter().any(|row| has_a_number(row)) {
            for row in rows {
                row.resize_with(row.len().max(column + 1), Value::empty);
                row[column] = value.clone();
            }
        }
        Ok(())
    }

    /// As in a CSV of the sheet, a row is as wide as the widest above it, and an empty row is a lost frame. Only a single
    /// one under the header is not, since pandas and people leave it as a space.
    fn into_rows(self) -> impl Iterator<Item = Vec<Value>> + Send {
        let first = self.rows.iter().position(|row| has_a_number(row)).unwrap_or(self.rows.len());
        let body = self.rows[..first].iter().rposition(|row| !row.is_empty()).map_or(first, |header| header + 1);
        let (body, mut width) = (if first - body == 1 { first } else { body }, 0);
        self.rows.into_iter().enumerate().map(move |(number, mut row)| {
            width = width.max(row.len());
            if number >= body {
                row.resize_with(if row.is_empty() { 1 } else { width }, Value::empty);
            }
            row
        })
    }
}

/// A time counts as one.
fn has_a_number(row: &[Value]) -> bool {
    let is_a_time = |text: &str| Cell::parse(text, Decimal::Point).time().is_some();
    row.iter().any(|value| matches!(value, Value::Number(_)) || is_a_time(value.text()))
}

fn value(data: &Data) -> Option<Value> {
    let text = |text: &str| Value::Text(text.into());
    Some(match data {
        Data::Int(number) => Value::Number(*number as f64),
        Data::Float(number) => Value::Number(*number),
        Data::Bool(flag) => text(if *flag { "true" } else { "false" }),
        Data::String(own) | Data::DateTimeIso(own) => text(own),
        Data::DateTime(time) => spelled(time).map_or(Value::Number(time.as_f64() * DAY_S), |own| text(&own)),
        // PT00H01M02.5S is the clock time 00:01:02.5.
        Data::DurationIso(own) => text(&own.replace(['P', 'T', 'S'], "").replace(['H', 'M'], ":")),
        Data::Error(_) | Data::Empty => return None,
    })
}

/// A date or a duration as a CSV has it, to the microsecond. Excel counts days from 1900 or from 1904.
fn spelled(time: &ExcelDateTime) -> Option<String> {
    let days = Some(time.as_f64()).filter(|days| (0.0..f64::from(u32::MAX)).contains(days))?;
    let micros = |days: f64| (days * DAY_S * 1e6).round() as i64;
    if time.is_duration() || days < 1.0 {
        let (minutes, micros) = (micros(days) / 60_000_000, micros(days) % 60_000_000);
        return Some(format!("{}:{:02}:{:09.6}", minutes / 60, minutes % 60, micros as f64 / 1e6));
    }
    let (year, month, day, hour, ..) = time.to_ymd_hms_milli();
    // calamine rounds to milliseconds, which may carry the date past midnight.
    let since_midnight = days.fract() - f64::from(u8::from(hour == 0 && days.fract() > 0.5));
    let midnight = civil::DateTime::new(year as i16, month as i8, day as i8, 0, 0, 0, 0).ok()?;
    Some(midnight.checked_add(SignedDuration::from_micros(micros(since_midnight))).ok()?.to_string())
}

/// Returns each sheet's merged cells, and refuses a file that would be too large.
///
/// ODS stores a run of equal rows or cells once, with a count, and calamine expands them all as it opens the file.
fn survey_ods(mut archive: Archive) -> Result<Vec<Vec<Dimensions>>> {
    let content = archive.by_name("content.xml").map_err(unreadable)?;
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    let [mut finished, mut rows, mut columns, mut height, mut width] = [0_usize; 5];
    let mut merged: Vec<Vec<Dimensions>> = Vec::new();
    loop {
        buffer.clear();
        let tag = match xml.read_event_into(&mut buffer).map_err(unreadable)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Ok(merged),
            _ => continue,
        };
        let attribute = |name: &str| tag.try_get_attribute(name).ok().flatten();
        let repeats = |name| attribute(name).and_then(|own| own.value.parse().ok());
        match tag.name().as_ref() {
            "table:table" => {
                [finished, rows, height, width] = [finished + height * width, 0, 0, 0];
                merged.push(Vec::new());
            }
            "table:table-row" => {
                [rows, columns] = [rows.saturating_add(repeats("table:number-rows-repeated").unwrap_or(1)), 0]
            }
            "table:table-cell" | "table:covered-table-cell" => {
                if let Some((sheet, span)) = merged.last_mut().zip(repeats("table:number-rows-spanned")) {
                    let place = |row: usize| (row.saturating_sub(1) as u32, columns as u32);
                    let last = rows.saturating_add(span).saturating_sub(1);
                    sheet.push(Dimensions::new(place(rows), place(last)));
                }
                columns = columns.saturating_add(repeats("table:number-columns-repeated").unwrap_or(1));
                if attribute("office:value-type").is_some() {
                    [height, width] = [rows, width.max(columns)];
                    // Both calamine and the grid hold each cell.
                    let cells = height.saturating_mul(width).saturating_add(finished);
                    check_unpacked(cells.saturating_mul(2 * size_of::<Data>()))?;
                }
            }
            _ => {}
        }
    }
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    damaged(FORMAT, error)
}
