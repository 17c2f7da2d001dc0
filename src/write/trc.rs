//! TRC, as OpenSim reads it.

use std::io::Write;

use super::{columns, text};
use crate::detect::Signature;
use crate::error::Result;
use crate::model::Recording;

const FIELDS: &str =
    "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\tOrigDataRate\tOrigDataStartFrame\tOrigNumFrames";

pub fn write(take: &Recording, out: &mut dyn Write) -> Result<Vec<String>> {
    let names: Vec<String> = columns::names(take).map(|name| text::spreadsheet_text(&name).replace('"', "'")).collect();
    let (rate, frames, markers) = (take.reading.fps, take.frame_count(), names.len());
    // The last field is for a path, which no reader uses. The format has no word for unitless data.
    writeln!(out, "PathFileType\t4\t(X/Y/Z)\t{}", Signature::of_take(take))?;
    writeln!(out, "{FIELDS}")?;
    writeln!(out, "{rate}\t{rate}\t{frames}\t{markers}\tm\t{rate}\t1\t{frames}")?;
    writeln!(out, "Frame#\tTime\t{}\t\t", names.join("\t\t\t"))?;
    let axes: Vec<String> = (1..=markers).map(|marker| format!("X{marker}\tY{marker}\tZ{marker}")).collect();
    writeln!(out, "\t\t{}\n", axes.join("\t"))?;

    let mut notes = Vec::new();
    let mut times: Vec<f64> = take.times().iter().copied().map(text::rounded_time).collect();
    if !times.is_sorted_by(|earlier, later| earlier < later) {
        times = take.elapsed().iter().map(|elapsed| text::rounded_time(take.times()[0] + elapsed)).collect();
        notes.push("times that repeat or step back were moved forward, because OpenSim needs them to increase".into());
    }
    if !take.reading.in_metres() {
        notes.push("the take has no unit of length, but a TRC file must name one, so its header says metres".into());
    }
    text::write_rows(take, out, |frame, row| {
        write!(row, "{}\t{}", frame + 1, times[frame])?;
        // OpenSim drops empty cells at the end of a row, and then finds the row too short.
        for point in columns::points(take, frame) {
            write!(row, "\t{}", text::coordinates(point, take.reading.origin, '\t', "NaN"))?;
        }
        writeln!(row)
    })?;
    Ok(notes)
}
