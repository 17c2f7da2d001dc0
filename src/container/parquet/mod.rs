//! Parquet tables. The columns are decoded side by side, some thousands of rows at a time.

mod file;
mod leaf;
mod nesting;
mod pages;

use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use rayon::prelude::*;

use super::guard::{catch_panic, damaged};
use super::stored::Column;
use super::{Cells, Content, Head, Input, Metadata, Probe, StoredRow};
use crate::error::{Error, Result};
use crate::limits::{MAX_COLUMNS, MAX_PARQUET_CELLS};
use file::SharedFile;
use leaf::Leaf;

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
    /// How many columns each leaf fills: more than one for a list.
    widths: Vec<usize>,
}

pub fn probe(head: &Head) -> Probe {
    match head.starts_with(b"PAR1") {
        // A page header follows, and no text does.
        Probe::Mine => head.bytes.get(4).map_or(Probe::NeedMore, |next| (*next < b' ' && *next != b'\t').into()),
        other => other,
    }
}

pub fn open(input: Input) -> Result<Content> {
    let file = SharedFile::new(input.into_seekable()?)?;
    file.footer().map_or(Ok(()), |footer| nesting::check(&footer))?;
    let metadata = catch_panic(FORMAT, || ParquetMetaDataReader::new().parse_and_finish(&file).map_err(unreadable))?;
    check_size(&metadata)?;
    let schema = metadata.file_metadata().schema_descr_ptr();
    let mut table = Table { file, metadata, next_group: 0, leaves: Vec::new(), rows_left: 0, widths: Vec::new() };
    let first = table.step()?.ok_or_else(|| Error::new("no frames: the table has no rows"))?;
    let labels = schema.columns().iter().zip(&table.widths).flat_map(|(column, width)| leaf::labels(column, *width));
    let header = StoredRow::header(&labels.collect::<Vec<_>>());

    let mut rows = StoredRow::all_in(first);
    let body = std::iter::from_fn(move || -> Option<Result<StoredRow>> {
        loop {
            if let Some(row) = rows.next() {
                return Some(Ok(row));
            }
            match table.step().transpose()? {
                Ok(next) => rows = StoredRow::all_in(next),
                Err(error) => return Some(Err(error)),
            }
        }
    });
    let rows = Box::new(header.into_iter().map(Ok).chain(body));
    Ok(Content::Cells(Cells { rows, metadata: Metadata::default() }))
}

/// A run of equal values takes a few bytes however long it is, so the size of the file bounds nothing.
fn check_size(metadata: &ParquetMetaData) -> Result<()> {
    let chunks = metadata.row_groups().iter().flat_map(|group| group.columns().iter().map(move |chunk| (group, chunk)));
    let cells = chunks.map(|(group, chunk)| group.num_rows().max(chunk.num_values()).max(0) as usize);
    if cells.fold(0, usize::saturating_add) > MAX_PARQUET_CELLS {
        let limit = MAX_PARQUET_CELLS / 1_000_000;
        return Err(Error::new(format!("the table has more cells than the limit of {limit} million")));
    }
    Ok(())
}

impl Table {
    /// The columns of the next rows, or `None` at the end.
    fn step(&mut self) -> Result<Option<Vec<Column>>> {
        while self.rows_left == 0 {
            let Some(group) = self.metadata.row_groups().get(self.next_group) else { return Ok(None) };
            let open = |chunk| catch_panic(FORMAT, || Leaf::open(&self.file, chunk, group.num_columns()));
            self.leaves = group.columns().iter().map(open).collect::<Result<_>>()?;
            self.rows_left = if self.leaves.is_empty() { 0 } else { group.num_rows().max(0) as usize };
            self.next_group += 1;
            if self.widths.is_empty() && self.rows_left > 0 {
                let measure = |chunk| catch_panic(FORMAT, || Leaf::open(&self.file, chunk, 1)?.width(self.rows_left));
                self.widths = group.columns().iter().map(measure).collect::<Result<_>>()?;
            }
        }
        let width: usize = self.widths.iter().sum();
        if width > MAX_COLUMNS {
            return Err(Error::new(format!("the table has more columns than the limit of {MAX_COLUMNS}")));
        }
        let rows = self.rows_left.min(STEP_CELLS / width.max(1));
        self.rows_left -= rows;
        let read = |(leaf, width): (&mut Leaf, &usize)| catch_panic(FORMAT, || leaf.read(rows, *width));
        let columns: Vec<Result<Vec<Column>>> = self.leaves.par_iter_mut().zip(&self.widths).map(read).collect();
        let columns: Vec<Vec<Column>> = columns.into_iter().collect::<Result<_>>()?;
        Ok(Some(columns.into_iter().flatten().collect()))
    }
}

fn unreadable(error: parquet::errors::ParquetError) -> Error {
    match error {
        parquet::errors::ParquetError::External(own) => {
            own.downcast().map_or_else(|own| damaged(FORMAT, own), |own| *own)
        }
        error => damaged(FORMAT, error.to_string().trim_start_matches("Parquet error: ")),
    }
}
