//! TRC, as OpenSim reads it.

use std::io::Write;

use super::{coordinates, names, points, seconds};
use crate::detect::Signature;
use crate::error::Result;
use crate::model::Recording;

pub fn write(take: &Recording, out: &mut dyn Write) -> Result<()> {
    let names: Vec<String> = names(take).map(|name| name.replace('"', "'")).collect();
    let (rate, frames, markers) = (take.reading.fps, take.frame_count(), names.len());
    // The last field is for a path, which no reader uses. The format has no word for unitless data.
    writeln!(out, "PathFileType\t4\t(X/Y/Z)\t{}", Signature::of_world(&take.reading))?;
    writeln!(
        out,
        "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\tOrigDataRate\tOrigDataStartFrame\tOrigNumFrames"
    )?;
    writeln!(out, "{rate}\t{rate}\t{frames}\t{markers}\tm\t{rate}\t1\t{frames}")?;
    writeln!(out, "Frame#\tTime\t{}\t\t", names.join("\t\t\t"))?;
    let axes: Vec<String> = (1..=markers).map(|marker| format!("X{marker}\tY{marker}\tZ{marker}")).collect();
    writeln!(out, "\t\t{}\n", axes.join("\t"))?;
    for (frame, &time) in take.times().iter().enumerate() {
        let cells: Vec<String> = points(take, frame).flat_map(coordinates).collect();
        writeln!(out, "{}\t{}\t{}", frame + 1, seconds(time), cells.join("\t"))?;
    }
    Ok(())
}
