//! skelplay's own CSV. `docs/writing.md` describes it, and every version of it stays readable.

use std::io::Write;

use super::{columns, text};
use crate::detect::Signature;
use crate::error::Result;
use crate::model::Recording;

pub fn write(take: &Recording, out: &mut dyn Write) -> Result<Vec<String>> {
    writeln!(out, "# {}", Signature::of_take(take))?;
    let names = columns::names(take).map(|name| text::spreadsheet_text(&name));
    let labels = names.flat_map(|name| ["x", "y", "z"].map(|axis| format!("{name}_{axis}")));
    let mut header = text::table(Vec::new());
    header.write_record(["time".to_owned()].into_iter().chain(labels))?;
    header.flush()?;
    out.write_all(header.get_ref())?;
    text::write_rows(take, out, |frame, row| {
        write!(row, "{}", text::rounded_time(take.times()[frame]))?;
        for point in columns::points(take, frame) {
            write!(row, ",{}", text::coordinates(point, take.reading.origin, ',', ""))?;
        }
        writeln!(row)
    })?;
    Ok(Vec::new())
}
