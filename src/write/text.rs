//! What the text formats share: safe names, short numbers, and rows that are spelt on every core.

use std::fmt::{self, Write as _};
use std::io::{self, Write};

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::columns;
use crate::model::Recording;

/// The points that one thread spells at a time: about half a megabyte of text.
const POINTS_PER_BLOCK: usize = 16_000;
/// The blocks that are held before they are written.
const BLOCKS_AT_ONCE: usize = 16;
/// A spreadsheet may run a cell that starts with one of these as a formula, unless an apostrophe comes first.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '\t', '\r', '\'', '"'];

/// Text that breaks no line, and does not run as a formula in a spreadsheet.
pub fn spreadsheet_text(text: &str) -> String {
    escape_formula(text.replace(char::is_control, " ").trim())
}

/// A cell that does not run as a formula, and that `unescape_formula` turns back into exactly this text.
pub fn escape_formula(text: &str) -> String {
    if text.starts_with(FORMULA_STARTS) { format!("'{text}") } else { text.into() }
}

pub fn unescape_formula(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS)).unwrap_or(cell)
}

/// A CSV writer that also quotes a cell with a `#`, so that `read_csv(comment="#")` does not cut the row there.
pub fn table<W: Write>(out: W) -> csv::Writer<W> {
    csv::WriterBuilder::new().comment(Some(b'#')).from_writer(out)
}

pub fn seconds(time: f64) -> String {
    rounded_time(time).to_string()
}

/// To the nanosecond, which hides the rounding of a time that was counted or scaled.
pub fn rounded_time(time: f64) -> f64 {
    0.0 + if time.abs() < 1e6 { (time * 1e9).round() / 1e9 } else { time }
}

/// Shows the world coordinates of a frame's points, in the shortest digits that give the same numbers again.
/// `missing` stands for each coordinate of a missing point.
pub fn points(take: &Recording, frame: usize, separator: char, missing: &str) -> impl Iterator<Item: fmt::Display> {
    // Adding zero turns -0 into 0.
    let show = move |point: Option<Vec3>, f: &mut fmt::Formatter| match point.map(|point| point + 0.0) {
        None => write!(f, "{missing}{separator}{missing}{separator}{missing}"),
        Some(Vec3 { x, y, z }) if take.reading.origin == DVec3::ZERO => {
            write_shortest(x, f)?;
            [y, z].into_iter().try_for_each(|value| f.write_char(separator).and_then(|()| write_shortest(value, f)))
        }
        Some(point) => {
            let DVec3 { x, y, z } = take.reading.origin + point.as_dvec3();
            write!(f, "{x:.6}{separator}{y:.6}{separator}{z:.6}")
        }
    };
    columns::points(take, frame).map(move |point| fmt::from_fn(move |f| show(point, f)))
}

/// The digits of `{}`, several times as fast. Not every reader of these formats takes an exponent.
fn write_shortest(value: f32, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match zmij::Buffer::new().format(value) {
        text if text.contains('e') => write!(f, "{value}"),
        text => f.write_str(text.strip_suffix(".0").unwrap_or(text)),
    }
}

/// Writes what `row` spells for each frame, in order.
pub fn write_rows(
    take: &Recording,
    out: &mut dyn Write,
    row: impl Fn(usize, &mut Vec<u8>) -> io::Result<()> + Sync,
) -> io::Result<()> {
    let frames_per_block = POINTS_PER_BLOCK.div_ceil(columns::count(take).max(1));
    let spell = |&first: &usize| {
        let mut block = Vec::new();
        (first..take.frame_count()).take(frames_per_block).try_for_each(|frame| row(frame, &mut block)).map(|()| block)
    };
    let firsts: Vec<usize> = (0..take.frame_count()).step_by(frames_per_block).collect();
    for firsts in firsts.chunks(BLOCKS_AT_ONCE) {
        let blocks: Vec<Vec<u8>> = firsts.par_iter().map(spell).collect::<io::Result<_>>()?;
        blocks.iter().try_for_each(|block| out.write_all(block))?;
    }
    Ok(())
}
