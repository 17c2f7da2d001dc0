//! skelplay's own CSV. `docs/formats.md` describes it, and every version of it stays readable.

use std::io::{self, Write};

use super::{coordinates, names, points, seconds};
use crate::detect::Signature;
use crate::error::Result;
use crate::model::Recording;

pub fn write(take: &Recording, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "# {}", Signature::of_world(&take.reading))?;
    let mut table = csv::Writer::from_writer(out);
    let labels = names(take).flat_map(|name| ["x", "y", "z"].map(|axis| format!("{name}_{axis}")));
    table.write_record(["time".to_owned()].into_iter().chain(labels)).map_err(cause)?;
    for (frame, &time) in take.times().iter().enumerate() {
        table
            .write_record([seconds(time)].into_iter().chain(points(take, frame).flat_map(coordinates)))
            .map_err(cause)?;
    }
    Ok(table.flush()?)
}

/// The csv crate's own conversion hides the kind of the error, by which a closed pipe is known.
fn cause(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}
