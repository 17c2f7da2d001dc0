//! Parquet tables. The columns are decoded side by side, some thousands of rows at a time.

mod file;
mod leaf;
mod nesting;
mod pages;
mod pandas;
mod records;

use itertools::Itertools;
use parquet::errors::ParquetError;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader, RowGroupMetaData};
use parquet::schema::types::ColumnDescPtr;
use rayon::prelude::*;

use super::guard::{catch_panic, check_limit, check_unpacked, damaged};
use super::stored::Column;
use super::{Cells, Content, Head, Input, Metadata, Probe, StoredRow};
use crate::error::{Error, Result};
use crate::limits::{MAX_COLUMNS, MAX_PARQUET_CELLS};
use file::SharedFile;
use leaf::{Leaf, Levels, Slots};

const FORMAT: &str = "Parquet";
/// The cells that are decoded at a time. As numbers they fit a processor's cache.
const STEP_CELLS: usize = 128 << 10;

struct Table {
    file: SharedFile,
    metadata: ParquetMetaData,
    next_group: usize,
    /// The readers of the row group that is open, and the rows that it has left.
    leaves: Vec<Leaf>,
    rows_left: usize,
    range: Option<pandas::Range>,
    rows_read: usize,
}

pub fn probe(head: &Head) -> Probe {
    // A page header follows, and no text does.
    Some(head.starts_with(b"PAR1")? && head.bytes.get(4).map(|next| *next < b' ' && *next != b'\t')?)
}

pub fn open(input: Input) -> Result<Content> {
    let file = SharedFile::new(input.into_seekable()?)?;
    file.footer().map_or(Ok(()), |footer| nesting::check(&footer))?;
    let metadata = catch_panic(FORMAT, || ParquetMetaDataReader::new().parse_and_finish(&file).map_err(unreadable))?;
    // A run of equal values takes a few bytes however long it is, so the size of the file bounds nothing.
    let cells = metadata.row_groups().iter().map(cells_in).fold(0, usize::saturating_add);
    let description = metadata.file_metadata();
    check_limit(cells, MAX_PARQUET_CELLS, "the table has more cells than", "million")?;
    check_limit(description.schema_descr().num_columns(), MAX_COLUMNS, "the table has more columns than", "")?;
    let range = pandas::range(description);
    let table = Table { file, metadata, next_group: 0, leaves: Vec::new(), rows_left: 0, range, rows_read: 0 };
    if let Some(widths) = table.widths()? {
        return Ok(Content::Cells(table.into_cells(widths)));
    }
    check_unpacked(cells * size_of::<f64>())?;
    Ok(Content::Tree { tree: records::tree(table)?, warnings: Vec::new() })
}

fn cells_in(group: &RowGroupMetaData) -> usize {
    let cells = group.columns().iter().map(|chunk| group.num_rows().max(chunk.num_values()).max(0) as usize);
    cells.fold(0, usize::saturating_add)
}

impl Table {
    /// How many columns each leaf fills: more than one for the list of a point. `None` where the rows are not flat.
    fn widths(&self) -> Result<Option<Vec<usize>>> {
        let first = self.metadata.row_groups().iter().find(|group| group.num_rows() > 0 && group.num_columns() > 0);
        let group = first.ok_or_else(|| Error::new("no frames: the table has no rows"))?;
        let width = |chunk| catch_panic(FORMAT, || Leaf::open(&self.file, chunk, 1)?.width(group.num_rows() as usize));
        group.columns().iter().map(width).collect()
    }

    /// The index comes first, as in a CSV.
    fn into_cells(mut self, mut widths: Vec<usize>) -> Cells {
        let columns = self.metadata.file_metadata().schema_descr().columns();
        let mut labels: Vec<_> =
            columns.iter().zip(&widths).flat_map(|(own, width)| leaf::labels(own, *width)).collect();
        let index = pandas::index(self.metadata.file_metadata());
        let is_index = |own: &&ColumnDescPtr| own.max_rep_level() == 0 && index.contains(&own.name().into());
        let mut index_columns = columns.iter().rev().take_while(is_index).count();
        if let Some(range) = &self.range {
            labels.push(vec![range.name.clone().unwrap_or_default()]);
            widths.push(1);
            index_columns = 1;
        }
        labels.rotate_right(index_columns);

        let rows_of = move |(_, leaves): (usize, Vec<Slots>)| -> Result<_> {
            let columns = leaves.into_iter().zip(&widths).map(|(slots, width)| slots.into_columns(*width));
            let mut columns: Vec<Column> = columns.flatten_ok().try_collect()?;
            columns.rotate_right(index_columns);
            Ok(StoredRow::all_in(columns))
        };
        let body = std::iter::from_fn(move || self.step().transpose()).map(move |step| rows_of(step?)).flatten_ok();
        let rows = Box::new(StoredRow::header(&labels).into_iter().map(Ok).chain(body));
        Cells { rows, metadata: Metadata::default() }
    }

    /// How many rows come next, and their slots in each leaf, with an index that is not stored last. `None` at the end.
    fn step(&mut self) -> Result<Option<(usize, Vec<Slots>)>> {
        while self.rows_left == 0 {
            let Some(group) = self.metadata.row_groups().get(self.next_group) else { return Ok(None) };
            let open = |chunk| catch_panic(FORMAT, || Leaf::open(&self.file, chunk, group.num_columns()));
            self.leaves = group.columns().iter().map(open).collect::<Result<_>>()?;
            self.rows_left = if self.leaves.is_empty() { 0 } else { group.num_rows().max(0) as usize };
            self.next_group += 1;
        }
        let group = self.metadata.row_group(self.next_group - 1);
        let rows = self.rows_left.min(STEP_CELLS.div_ceil(cells_in(group) / group.num_rows() as usize));
        let read = |leaf: &mut Leaf| catch_panic(FORMAT, || leaf.read(rows));
        let leaves: Vec<Result<Slots>> = self.leaves.par_iter_mut().map(read).collect();
        let mut leaves: Vec<Slots> = leaves.into_iter().collect::<Result<_>>()?;
        if let Some(pandas::Range { start, step, .. }) = self.range {
            let numbers = (self.rows_read..self.rows_read + rows).map(|row| start + step * row as f64);
            leaves.push(Slots { values: Column::Numbers(numbers.collect()), levels: Levels::default() });
        }
        (self.rows_left, self.rows_read) = (self.rows_left - rows, self.rows_read + rows);
        Ok(Some((rows, leaves)))
    }
}

fn unreadable(error: ParquetError) -> Error {
    match error {
        ParquetError::External(own) => own.downcast().map_or_else(|own| damaged(FORMAT, own), |own| *own),
        error => damaged(FORMAT, error.to_string().trim_start_matches("Parquet error: ")),
    }
}
