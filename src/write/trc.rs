//! TRC, as OpenSim reads it.

use std::io::Write;

use itertools::Itertools;

use super::{columns, text};
use crate::detect::Signature;
use crate::error::Result;
use crate::model::Recording;

const FIELDS: &str =
    "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\tOrigDataRate\tOrigDataStartFrame\tOrigNumFrames";

pub fn write(take: &Recording, out: &mut dyn Write, notes: &mut Vec<String>) -> Result<()> {
    let names: Vec<String> = columns::names(take).map(|name| text::spreadsheet_text(&name).replace('"', "'")).collect();
    let (rate, frames, markers) = (take.reading.fps, take.frame_count(), names.len());
    // The last field is for a path, which no reader uses. The format has no word for unitless data.
    writeln!(out, "PathFileType\t4\t(X/Y/Z)\t{}", Signature::of_take(take))?;
    writeln!(out, "{FIELDS}")?;
    writeln!(out, "{rate}\t{rate}\t{frames}\t{markers}\tm\t{rate}\t1\t{frames}")?;
    writeln!(out, "Frame#\tTime\t{}\t\t", names.join("\t\t\t"))?;
    let axes = (1..=markers).map(|marker| format!("X{marker}\tY{marker}\tZ{marker}"));
    writeln!(out, "\t\t{}\n", axes.format("\t"))?;

    let mut times: Vec<f64> = take.times().iter().copied().map(text::rounded_time).collect();
    if !times.is_sorted_by(|earlier, later| earlier < later) {
        times = take.elapsed().iter().map(|elapsed| text::rounded_time(take.times()[0] + elapsed)).collect();
        notes.push("times that repeat or step back were moved forward, because OpenSim needs them to increase".into());
    }
    if !take.reading.in_metres() {
        notes.push("the take has no unit of length, but a TRC file must name one, so its header says metres".into());
    }
    // OpenSim drops empty cells at the end of a row, and then finds the row too short.
    let points = |frame: usize| text::points(take, frame, '\t', "NaN").format("\t");
    Ok(text::write_rows(take, out, |frame, row| writeln!(row, "{}\t{}\t{}", frame + 1, times[frame], points(frame)))?)
}
