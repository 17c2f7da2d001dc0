//! Rows of cells, whether they come as lines of text or are stored apart. Whatever reads them cannot tell which.

mod cell;
pub mod dialect;
mod digits;
mod split;
mod time;

use std::borrow::Cow;
use std::sync::Arc;

pub use cell::{Cell, Decimal};
pub use split::{Dialect, Separator, Splitter};
pub use time::picture_number;

use super::stored::Column;
use super::text::{Block, MAX_SAMPLE_GROWTH, Text};
use super::{StoredRow, StoredRows};
use crate::error::{Kind, Result};
use crate::model::stats::spread;

/// As many stored cells as a block of text has.
const PAGE_CELLS: usize = 128 << 10;
/// The bytes of text that a cell takes, for weighing stored rows against lines.
const BYTES_IN_A_CELL: usize = 8;
const PICKED_BYTES: usize = 1 << 20;
/// Enough for rows of numbers to outvote a header.
const LEAST_PICKED: usize = 3;

pub enum Table {
    Text(Text),
    Stored(Stored),
}

pub struct Stored {
    rows: std::iter::Peekable<StoredRows>,
    /// Read, and not yet handed on.
    held: Vec<StoredRow>,
    next_number: u64,
}

/// The rows that are read at a time.
pub struct Page<'a> {
    pub rows: Vec<Row<'a>>,
    pub is_last: bool,
    /// The number of the last row, if the recorder may have stopped inside it.
    pub unterminated: Option<u64>,
    pub warning: Option<&'a str>,
}

#[derive(Debug, Clone, Copy)]
pub struct Row<'a> {
    /// From 1.
    pub number: u64,
    source: RowSource<'a>,
}

#[derive(Debug, Clone, Copy)]
enum RowSource<'a> {
    Line(&'a str),
    Stored(&'a StoredRow),
}

impl Table {
    pub fn stored(rows: StoredRows) -> Self {
        Self::Stored(Stored { rows: rows.peekable(), held: Vec::new(), next_number: 1 })
    }

    pub fn is_live(&self) -> bool {
        matches!(self, Self::Text(text) if text.is_live())
    }

    /// Shows `attempt` the first rows, and more of them while it finds no data. They are still to be read afterwards.
    pub fn sample<T>(&mut self, attempt: impl Fn(&Page) -> Result<T>) -> Result<T> {
        match self {
            Self::Text(text) => text.sample(|block| attempt(&Page::of(block))),
            Self::Stored(stored) => stored.sample(PAGE_CELLS, attempt),
        }
    }

    /// Waits for the next rows, and hands them to `read`.
    pub fn next_page<T>(&mut self, read: impl FnOnce(&Page) -> Result<T>) -> Result<T> {
        match self {
            Self::Text(text) => text.next_block(|block| read(&Page::of(block))),
            Self::Stored(stored) => {
                let outcome = read(&stored.page(PAGE_CELLS)?);
                stored.next_number += stored.held.drain(..).len() as u64;
                outcome
            }
        }
    }
}

impl Stored {
    fn sample<T>(&mut self, cells: usize, attempt: impl Fn(&Page) -> Result<T>) -> Result<T> {
        let page = self.page(cells)?;
        let can_grow = !page.is_last && cells < MAX_SAMPLE_GROWTH * PAGE_CELLS;
        match attempt(&page) {
            Err(error) if error.kind() == Kind::NoData && can_grow => self.sample(2 * cells, attempt),
            outcome => outcome,
        }
    }

    fn page(&mut self, cells: usize) -> Result<Page<'_>> {
        let size = |row: &StoredRow| row.width().max(1);
        let mut held: usize = self.held.iter().map(size).sum();
        while let Some(row) = self.rows.next_if(|_| held < cells).transpose()? {
            held += size(&row);
            self.held.push(row);
        }
        let rows = self.held.iter().zip(self.next_number..);
        let rows = rows.map(|(row, number)| Row { number, source: RowSource::Stored(row) }).collect();
        Ok(Page { rows, is_last: self.rows.peek().is_none(), unterminated: None, warning: None })
    }
}

impl<'a> Page<'a> {
    fn of(block: &'a Block) -> Self {
        let rows = block.lines().map(|(line, text)| Row::line(line, text)).collect();
        let (is_last, warning) = (block.is_last, block.warning.as_deref());
        Self { rows, is_last, unterminated: block.unterminated_line(), warning }
    }
}

impl<'a> Row<'a> {
    pub fn line(number: u64, text: &'a str) -> Self {
        Self { number, source: RowSource::Line(text) }
    }

    /// The line as it stands, or the stored cells that hold text.
    pub fn text(&self) -> Cow<'a, str> {
        match self.source {
            RowSource::Line(line) => line.trim().into(),
            RowSource::Stored(row) => row.texts().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\t").into(),
        }
    }

    /// Whether it is a blank line or a comment.
    pub fn is_blank_or_comment(&self) -> bool {
        match self.source {
            // A recorder that lost power leaves zeros, and DOS ended a file with 0x1A.
            RowSource::Line(line) => line.trim_matches(['\0', ' ', '\u{1a}']).is_empty() || cell::is_comment(line),
            RowSource::Stored(row) => row.texts().next().is_none_or(cell::is_comment),
        }
    }

    /// In bytes of text, by which the work of splitting it is bounded.
    pub fn size(&self) -> usize {
        match self.source {
            RowSource::Line(line) => line.len(),
            RowSource::Stored(row) => BYTES_IN_A_CELL * row.width(),
        }
    }
}

/// The rows as a slice of each column, where they are stored so and hold only numbers.
pub fn number_columns<'a>(rows: &[Row<'a>]) -> Option<Vec<&'a [f64]>> {
    let place = |row: &Row<'a>| match row.source {
        RowSource::Stored(StoredRow::InColumns(columns, place)) => Some((columns, *place)),
        _ => None,
    };
    let ((columns, first), (others, last)) = (place(rows.first()?)?, place(rows.last()?)?);
    let slice = |column: &'a Column| if let Column::Numbers(own) = column { own.get(first..=last) } else { None };
    (Arc::ptr_eq(columns, others) && first + rows.len() == last + 1).then(|| columns.iter().map(slice).collect())?
}

/// Up to `most` rows from all over, and fewer where they are so long that judging them would be slow.
pub fn pick<'a>(rows: &[Row<'a>], most: usize) -> Vec<Row<'a>> {
    let bytes: usize = rows.iter().map(Row::size).sum();
    let affordable = PICKED_BYTES.saturating_mul(rows.len()) / bytes.max(1);
    spread(0..rows.len(), affordable.max(LEAST_PICKED).min(most)).map(|index| rows[index]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fewer_rows_are_picked_where_they_are_long() {
        let picked = |length| pick(&[Row::line(1, &"x".repeat(length)); 100], 25).len();
        assert_eq!([10, 100_000, 4_000_000].map(picked), [25, 10, 3]);
    }
}
