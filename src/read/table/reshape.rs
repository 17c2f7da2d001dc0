//! Rearranges a table whose frames are spread over the whole file into one with a row for each frame.

use std::collections::HashMap;

use itertools::Itertools;

use crate::container::table::{Cell, Dialect, Page, Row, Table};
use crate::container::{Value, excerpt};
use crate::detect::{Pivot, tracking_state};
use crate::error::{Error, Result};
use crate::limits::{MAX_COLUMNS, MAX_HELD_BYTES};

#[derive(Default)]
struct WideTable {
    labels: Vec<String>,
    /// Each may stop short of the last frame.
    columns: Vec<Vec<f64>>,
    values: usize,
}

/// A row's first cells name it, and the rest become a column.
pub fn transpose(table: Table, dialect: &Dialect, warnings: &mut Vec<String>) -> Result<Table> {
    let mut wide = WideTable::default();
    let mut name_cells = None;
    read_rows(table, dialect, warnings, |_, cells| {
        // A title has no frames, and neither has a header that names them.
        if cells.iter().filter(|cell| cell.time().is_some()).count() < 2 && wide.columns.is_empty() {
            return Ok(());
        }
        let names = *name_cells.get_or_insert_with(|| cells.iter().take_while(|cell| cell.time().is_none()).count());
        let (names, values) = cells.split_at(names.min(cells.len()));
        let column = wide.add_column(names.iter().map(Cell::spelling).join("_"))?;
        let mut values = values.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
        values.try_for_each(|(frame, cell)| wide.set(column, frame, value(cell)))
    })?;
    Ok(wide.into_table(false))
}

/// Each name gets columns of its own, and each stamp a row.
pub fn pivot(table: Table, dialect: &Dialect, pivot: &Pivot, warnings: &mut Vec<String>) -> Result<Table> {
    let mut wide = WideTable::default();
    pivot.stamps.iter().try_for_each(|(_, label)| wide.add_column(label.clone()).map(drop))?;
    let (mut first_columns, mut frames) = (HashMap::<String, usize>::new(), HashMap::<u64, usize>::new());
    let (mut repeats, mut first_repeat) = (0, 0);
    read_rows(table, dialect, warnings, |row, cells| {
        let cell = |column: usize| cells.get(column).unwrap_or(&Cell::EMPTY);
        let stamp = pivot.stamps.first().map(|(column, _)| cell(*column).time());
        if row.number < pivot.first_row || stamp == Some(None) {
            return Ok(());
        }
        let joined = |columns: &[usize], by| columns.iter().map(|own| cell(*own).spelling()).join(by);
        let name = format!("{}:{}", joined(&pivot.bodies, " ").replace(':', " "), joined(&pivot.names, "_"));
        let first = *first_columns.entry(name.to_lowercase()).or_insert(wide.columns.len());
        if first == wide.columns.len() {
            pivot.values.iter().try_for_each(|(_, ending)| wide.add_column(format!("{name}{ending}")).map(drop))?;
        }
        let next = frames.len();
        let frame =
            stamp.flatten().map_or(wide.columns[first].len(), |stamp| *frames.entry(stamp.to_bits()).or_insert(next));
        if wide.columns[first].get(frame).is_some_and(|earlier| !earlier.is_nan()) {
            (repeats, first_repeat) = (repeats + 1, if repeats == 0 { row.number } else { first_repeat });
        }
        let stamps = pivot.stamps.iter().map(|(column, _)| *column).zip(0..);
        let values = pivot.values.iter().map(|(column, _)| *column).zip(first..);
        stamps.chain(values).try_for_each(|(from, to)| wide.set(to, frame, value(cell(from))))
    })?;
    // A body needs no name where it is the only one.
    let labels = &mut wide.labels[pivot.stamps.len()..];
    let prefix = labels.first().and_then(|label| label.split_inclusive(':').next()).unwrap_or_default().to_owned();
    if labels.iter().all(|label| label.starts_with(&prefix)) {
        labels.iter_mut().for_each(|label| label.replace_range(..prefix.len(), ""));
    }
    if repeats > 0 {
        warnings.push(format!(
            "line {first_repeat}: {repeats} rows give a joint that their frame already has; the last row for each is used"
        ));
    }
    Ok(wide.into_table(!pivot.stamps.is_empty()))
}

/// Hands every row that is not blank to `add`.
fn read_rows(
    mut table: Table,
    dialect: &Dialect,
    warnings: &mut Vec<String>,
    mut add: impl FnMut(&Row, &[Cell]) -> Result<()>,
) -> Result<()> {
    let mut splitter = dialect.splitter();
    let mut read_page = |page: &Page| {
        warnings.extend(page.warning.map(String::from));
        for row in page.rows.iter().filter(|row| !row.is_blank_or_comment()) {
            let cells = splitter.columns(*row);
            if cells.len() > MAX_COLUMNS {
                return Err(too_large().at_line(row.number));
            } else if cells.iter().any(|cell| !cell.is_empty()) {
                add(row, &cells)?;
            }
        }
        Ok(page.is_last)
    };
    while !table.next_page(&mut read_page)? {}
    Ok(())
}

fn value(cell: &Cell) -> f64 {
    cell.time().unwrap_or_else(|| tracking_state(cell.text).into())
}

impl WideTable {
    /// With `has_stamps`, the frames are sorted by the first column.
    fn into_table(self, has_stamps: bool) -> Table {
        let Self { labels, columns, .. } = self;
        let mut order = Vec::from_iter(0..columns.iter().map(Vec::len).max().unwrap_or(0));
        if has_stamps {
            order.sort_by(|a, b| columns[0][*a].total_cmp(&columns[0][*b]));
        }
        let has_labels = labels.iter().any(|label| !label.is_empty());
        let header = has_labels.then(|| labels.into_iter().map(|label| Value::Text(label.into())).collect());
        let row = move |frame: usize| {
            columns.iter().map(|column| Value::Number(column.get(frame).copied().unwrap_or(f64::NAN))).collect()
        };
        Table::stored(Box::new(header.into_iter().chain(order.into_iter().map(row)).map(Ok)))
    }

    fn add_column(&mut self, label: String) -> Result<usize> {
        if self.columns.len() == MAX_COLUMNS {
            let label = excerpt(&label);
            return Err(Error::new(format!(
                "with {label}, there are more coordinates than the limit of {MAX_COLUMNS}"
            )));
        }
        self.labels.push(label);
        self.columns.push(Vec::new());
        Ok(self.columns.len() - 1)
    }

    fn set(&mut self, column: usize, frame: usize, value: f64) -> Result<()> {
        let column = &mut self.columns[column];
        if column.len() <= frame {
            self.values += frame + 1 - column.len();
            if self.values > MAX_HELD_BYTES / size_of::<f64>() {
                return Err(too_large());
            }
            column.resize(frame + 1, f64::NAN);
        }
        column[frame] = value;
        Ok(())
    }
}

fn too_large() -> Error {
    Error::new("the table is too large to be rearranged into one row for each frame")
        .hint("save it with one row for each frame")
}
