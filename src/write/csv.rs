//! skelplay's own CSV. `docs/writing.md` describes it, and every version of it stays readable.

use std::io::Write;

use itertools::Itertools;

use super::{columns, text};
use crate::detect::Signature;
use crate::error::Result;
use crate::model::Recording;

pub fn write(take: &Recording, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "# {}", Signature::of_take(take))?;
    let names = columns::names(take).map(|name| text::spreadsheet_text(&name));
    let labels = names.flat_map(|name| ["x", "y", "z"].map(|axis| format!("{name}_{axis}")));
    let mut header = text::table(Vec::new());
    header.write_record(["time".to_owned()].into_iter().chain(labels))?;
    header.flush()?;
    out.write_all(header.get_ref())?;
    let time = |frame: usize| text::rounded_time(take.times()[frame]);
    let points = |frame: usize| text::points(take, frame, ',', "").format(",");
    Ok(text::write_rows(take, out, |frame, row| writeln!(row, "{},{}", time(frame), points(frame)))?)
}
