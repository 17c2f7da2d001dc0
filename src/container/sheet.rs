//! Workbooks: XLSX, XLSB, XLS and ODS. Each sheet is a table, under the same rules as a CSV.

use std::cell::RefCell;
use std::io::{BufReader, Cursor};
use std::rc::Rc;

use calamine::{Data, Ods, Reader, Sheets, Xls, Xlsb, Xlsx};
use quick_xml::events::Event;

use super::archive::{self, Archive, Shared};
use super::guard::{Budget, catch_panic, check_unpacked, damaged};
use super::{Candidate, Cells, Content, Head, Input, Metadata, Probe, StoredRow, Value};
use crate::error::{Error, Result};

const FORMAT: &str = "spreadsheet";
const DAY_S: f64 = 86_400.0;

type Workbook = Sheets<Cursor<Shared>>;

/// The rows of a sheet, each as long as its last cell needs.
#[derive(Default)]
struct Grid {
    rows: Vec<Vec<Value>>,
    budget: Budget,
}

/// Excel's format up to 2003, and any workbook with a password.
pub fn probe_xls(head: &Head) -> Probe {
    head.starts_with(b"\xd0\xcf\x11\xe0")
}

pub fn open_xls(input: Input) -> Result<Content> {
    let bytes = Cursor::new(Shared::new(input.into_bytes()?));
    let refusal = |error| {
        Error::new(format!("this Office file is damaged, has a password or is no Excel workbook ({error})"))
            .hint("save the sheet as XLSX or CSV, without a password")
    };
    catch_panic(FORMAT, || Xls::new(bytes).map_err(refusal)).map(|workbook| sheets(Sheets::Xls(workbook)))
}

pub fn open_packed(bytes: Shared, archive: Archive) -> Result<Content> {
    let (names, bytes) = (archive::names(&archive), Cursor::new(bytes));
    let has = |ending: &str| names.iter().any(|name| name.ends_with(ending));
    let open = || {
        if has("workbook.xml") {
            Xlsx::new(bytes).map(Sheets::Xlsx).map_err(unreadable)
        } else if has("workbook.bin") {
            Xlsb::new(bytes).map(Sheets::Xlsb).map_err(unreadable)
        } else {
            check_repeats(archive)?;
            Ods::new(bytes).map(Sheets::Ods).map_err(unreadable)
        }
    };
    catch_panic(FORMAT, open).map(sheets)
}

fn sheets(workbook: Workbook) -> Content {
    let names = workbook.sheet_names();
    let workbook = Rc::new(RefCell::new(workbook));
    let candidate = |name: String| {
        let (workbook, sheet) = (workbook.clone(), name.clone());
        let open = move || {
            let grid = catch_panic(FORMAT, || read(&mut workbook.borrow_mut(), &sheet))?;
            let rows = Box::new(grid.into_rows().map(StoredRow::Values).map(Ok));
            Ok(Content::Cells(Cells { rows, metadata: Metadata::default() }))
        };
        Candidate { name, numbers: 0, open: Box::new(open) }
    };
    Content::Candidates(names.into_iter().map(candidate).collect())
}

/// Cell by cell where the format allows, since one stray cell far away makes the whole range huge.
fn read(workbook: &mut Workbook, sheet: &str) -> Result<Grid> {
    let mut grid = Grid::default();
    macro_rules! stream {
        ($workbook:expr) => {{
            let mut cells = $workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
            while let Some(cell) = cells.next_cell().map_err(unreadable)? {
                let (row, column) = cell.get_position();
                grid.set(row as usize, column as usize, &cell.get_value().clone().into())?;
            }
        }};
    }
    match workbook {
        Sheets::Xlsx(workbook) => stream!(workbook),
        Sheets::Xlsb(workbook) => stream!(workbook),
        _ => {
            let range = workbook.worksheet_range(sheet).map_err(unreadable)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, data) in range.used_cells() {
                grid.set(top as usize + row, left as usize + column, data)?;
            }
        }
    }
    Ok(grid)
}

impl Grid {
    fn set(&mut self, row: usize, column: usize, data: &Data) -> Result<()> {
        let Some(value) = value(data) else { return Ok(()) };
        if row >= self.rows.len() {
            self.budget.spend((row + 1 - self.rows.len()) * size_of::<Vec<Value>>())?;
            self.rows.resize_with(row + 1, Vec::new);
        }
        let cells = &mut self.rows[row];
        let text_bytes = if let Value::Text(text) = &value { text.len() } else { 0 };
        self.budget.spend((column + 1).saturating_sub(cells.len()) * size_of::<Value>() + text_bytes)?;
        cells.resize_with(cells.len().max(column + 1), Value::empty);
        cells[column] = value;
        Ok(())
    }

    /// A row that ends in empty cells is as wide as the last full row above it, as in a CSV of the sheet.
    fn into_rows(self) -> impl Iterator<Item = Vec<Value>> + Send {
        let mut width = 0;
        self.rows.into_iter().map(move |mut row| {
            width = width.max(row.len());
            if row.iter().any(|value| matches!(value, Value::Number(_))) {
                row.resize_with(width, Value::empty);
            }
            row
        })
    }
}

fn value(data: &Data) -> Option<Value> {
    let text = |text: &str| Value::Text(text.into());
    Some(match data {
        Data::Int(number) => Value::Number(*number as f64),
        Data::Float(number) => Value::Number(*number),
        Data::Bool(flag) => text(if *flag { "true" } else { "false" }),
        Data::String(own) | Data::DateTimeIso(own) => text(own),
        // Dates and durations count days.
        Data::DateTime(time) => Value::Number(time.as_f64() * DAY_S),
        // PT00H01M02.5S is the clock time 00:01:02.5.
        Data::DurationIso(own) => text(&own.replace(['P', 'T', 'S'], "").replace(['H', 'M'], ":")),
        Data::Error(_) | Data::Empty => return None,
    })
}

/// ODS stores a run of equal rows or cells once, with a count, and calamine expands them all as it opens the file.
fn check_repeats(mut archive: Archive) -> Result<()> {
    let content = archive.by_name("content.xml").map_err(unreadable)?;
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    let [mut finished, mut rows, mut columns, mut height, mut width] = [0_usize; 5];
    loop {
        buffer.clear();
        let tag = match xml.read_event_into(&mut buffer).map_err(unreadable)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Ok(()),
            _ => continue,
        };
        let attribute = |name: &str| tag.try_get_attribute(name).ok().flatten();
        let repeats = |name| attribute(name).and_then(|own| own.value.parse().ok());
        match tag.name().as_ref() {
            "table:table" => [finished, rows, height, width] = [finished + height * width, 0, 0, 0],
            "table:table-row" => {
                [rows, columns] = [rows.saturating_add(repeats("table:number-rows-repeated").unwrap_or(1)), 0]
            }
            "table:table-cell" | "table:covered-table-cell" => {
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
