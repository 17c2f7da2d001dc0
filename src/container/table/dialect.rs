//! Tells a table's separator, decimal mark and tuples from its rows of numbers.

use super::cell::{Cell, Decimal};
use super::split::{Dialect, Separator};
use super::{Row, RowSource, pick};
use crate::error::{Error, Result};
use crate::limits::MAX_COLUMNS;
use crate::model::stats::median;

const ROWS_JUDGED: usize = 24;
/// In the order of precedence: a tab or a semicolon is rarely anything else, while a comma or a space often is.
const SEPARATORS: [Separator; 5] =
    [Separator::Byte(b'\t'), Separator::Byte(b';'), Separator::Byte(b'|'), Separator::Byte(b','), Separator::Spaces];
/// A separator wins with this share of the numbers that the best one finds. Commas find each decimal twice.
const WINNING_SHARE: f32 = 0.4;
/// With this share of cells such as `-0` and `07`, the commas have cut numbers in two.
const CUT_NUMBER_SHARE: f32 = 0.02;

/// `known` is what the file itself tells, and `given` what the user does.
pub fn detect(rows: &[Row], known: Option<Separator>, given: Option<Separator>) -> Result<Dialect> {
    let is_stored = |row: &Row| matches!(row.source, RowSource::Stored(_));
    let has_digits = |row: &Row| is_stored(row) || row.text().contains(|letter: char| letter.is_ascii_digit());
    let judged = pick(&rows.iter().copied().filter(has_digits).collect::<Vec<_>>(), ROWS_JUDGED);
    let mut dialect = match given.or(known).or(rows.first().is_some_and(is_stored).then_some(SEPARATORS[0])) {
        Some(separator) => with_decimal_mark(separator, &judged),
        None => best(&judged, rows),
    };
    if given.is_none() {
        refuse_cut_numbers(&dialect, &judged)?;
    }
    dialect.spans = spans(&dialect, &judged);
    let mut splitter = dialect.splitter();
    match judged.iter().find(|row| splitter.columns(**row).len() > MAX_COLUMNS) {
        Some(row) => {
            Err(Error::new(format!("there are more columns than the limit of {MAX_COLUMNS}")).at_line(row.number))
        }
        None => Ok(dialect),
    }
}

/// The separator of a header that starts with a plain word, whatever the names after it hold.
pub fn first_separator(header: &str) -> Option<Separator> {
    let first = header.bytes().find(|byte| SEPARATORS.contains(&Separator::Byte(*byte)))?;
    (header.matches(char::from(first)).count() > 2).then_some(Separator::Byte(first))
}

fn best(judged: &[Row], rows: &[Row]) -> Dialect {
    let mut scored = SEPARATORS.map(|separator| {
        let dialect = with_decimal_mark(separator, judged);
        (count_numbers(&dialect, judged), dialect)
    });
    // Between decimal commas, it is the spaces that separate.
    if scored[4].1.decimal == Decimal::Comma {
        scored.swap(3, 4);
    }
    let most = scored.iter().map(|(count, _)| *count).max().unwrap_or(0);
    let is_used = |separator| matches!(separator, Separator::Byte(byte) if rows.iter().any(|row| row.text().contains(char::from(byte))));
    let wins = |(count, dialect): &(usize, Dialect)| match most {
        0 => is_used(dialect.separator),
        _ => *count as f32 >= WINNING_SHARE * most as f32,
    };
    let winner = scored.into_iter().find(wins).map(|(_, dialect)| dialect);
    winner.unwrap_or_else(|| with_decimal_mark(Separator::Byte(b','), judged))
}

fn with_decimal_mark(separator: Separator, rows: &[Row]) -> Dialect {
    let dialect = Dialect { separator, decimal: Decimal::Comma, spans: Vec::new() };
    let (mut splitter, mut commas, mut points) = (dialect.splitter(), 0, 0);
    for row in rows {
        for word in splitter.cells(*row).iter().flat_map(|cell| cell.text.split_whitespace()) {
            let word = word.trim_end_matches(',');
            // The decimal mark is the last one in a number: 1.234,5 and 1,234.5.
            match word.rfind([',', '.']).map(|at| &word[at..=at]) {
                Some(",") if Cell::parse(word, Decimal::Comma).is_number() => commas += 1,
                Some(".") => points += 1,
                _ => {}
            }
        }
    }
    Dialect { decimal: if commas > points { Decimal::Comma } else { Decimal::Point }, ..dialect.clone() }
}

fn count_numbers(dialect: &Dialect, rows: &[Row]) -> usize {
    let mut splitter = dialect.splitter();
    let count = |cell: &Cell| cell.tuple(dialect.decimal).map_or(usize::from(cell.is_number()), |tuple| tuple.len());
    let in_row = |row: &Row| {
        let cells = splitter.cells(*row);
        let is_split = cells.iter().filter(|cell| !cell.is_empty()).count() > 1;
        // A time and empty cells: a frame with nobody in it.
        let is_vacant = cells.len() > 2 && cells.iter().any(Cell::is_number);
        if is_split || is_vacant { cells.iter().map(count).sum() } else { 0 }
    };
    rows.iter().map(in_row).sum()
}

/// How many numbers each cell usually holds.
fn spans(dialect: &Dialect, rows: &[Row]) -> Vec<usize> {
    let mut splitter = dialect.splitter();
    let mut lengths: Vec<Vec<u32>> = Vec::new();
    for row in rows {
        let cells = splitter.cells(*row);
        lengths.resize(lengths.len().max(cells.len()), Vec::new());
        for (cell, lengths) in cells.iter().zip(&mut lengths) {
            let single = (cell.value.is_finite() && cell.value != 0.0).then_some(1);
            lengths.extend(cell.tuple(dialect.decimal).map(|tuple| tuple.len() as u32).or(single));
        }
    }
    let known: Vec<Option<u32>> = lengths.into_iter().map(median).collect();
    let Some(first) = known.iter().position(|span| span.is_some_and(|span| span > 1)) else { return Vec::new() };
    let last = known.iter().rposition(|span| span.is_some_and(|span| span > 1)).unwrap_or(first);
    // A joint between two others that was never seen is a tuple like them.
    let span = |cell: usize| known[cell].or(known[first].filter(|_| (first..last).contains(&cell))).unwrap_or(1);
    (0..known.len()).map(|cell| span(cell) as usize).collect()
}

fn refuse_cut_numbers(dialect: &Dialect, rows: &[Row]) -> Result<()> {
    let mut splitter = dialect.splitter();
    let is_cut = |text: &str| {
        text == "-0" || text.len() > 1 && text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_whole = |cell: &Cell| !cell.text.contains(['.', ',']);
    let mut cut_rows = rows.iter().filter(|row| {
        let mut numbers = splitter.cells(**row);
        numbers.retain(Cell::is_number);
        let cut = numbers.iter().filter(|cell| is_cut(cell.text)).count();
        numbers.iter().all(is_whole) && cut > 1 && cut as f32 > CUT_NUMBER_SHARE * numbers.len() as f32
    });
    match cut_rows.next() {
        Some(row) if dialect.separator == Separator::Byte(b',') && 2 * (1 + cut_rows.count()) > rows.len() => Err(
            Error::new("commas are used both between columns and inside numbers, so the columns cannot be told apart")
                .at_line(row.number)
                .hint("export it with decimal points or with semicolons; if the numbers are whole, add --delimiter ,"),
        ),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<f64>> {
        let dialect = detect(&[Row::line(1, text)], None, None)?;
        Ok(dialect.splitter().columns(Row::line(1, text)).iter().map(|cell| cell.value).collect())
    }

    #[test]
    fn every_dialect_gives_the_same_numbers() {
        for text in [
            "0.5,-1.25,2.5,3.5",
            "0.5, -1.25, 2.5, 3.5",
            "0,5;-1,25;2,5;3,5",
            "0,5\t-1,25\t2,5\t3,5",
            "0,5 -1,25 2,5 3,5",
            "\"0,5\",\"-1,25\",\"2,5\",\"3,5\"",
            "  0.5   -1.25 2.5 3.5 ",
            "0.5|-1.25|2.5|3.5",
            "0.5 -1.25,2.5 3.5",
            "0.5,-1.25;2.5,3.5",
            "(0.5, -1.25),(2.5, 3.5)",
            "\"0.5,-1.25,2.5,3.5\"",
        ] {
            assert_eq!(read(text).unwrap(), [0.5, -1.25, 2.5, 3.5], "{text}");
        }
    }

    #[test]
    fn decimal_commas_between_commas_are_refused() {
        assert!(read("-0,25,0,071,2,5").unwrap_err().to_string().contains("inside numbers"));
    }
}
