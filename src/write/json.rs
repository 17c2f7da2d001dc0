//! skelplay's own JSON: one object, with a line for each frame. `docs/writing.md` describes it.

use std::io::Write;

use itertools::Itertools;
use serde_json::json;

use super::{columns, text};
use crate::detect::Signature;
use crate::error::Result;
use crate::model::{Body, Event, Recording};

pub fn write(take: &Recording, out: &mut dyn Write) -> Result<()> {
    let signature = Signature::of_take(take);
    let event = |Event { name, context, time }: &Event| json!({ "name": name, "context": context, "time": time });
    let fields = [
        ("version", json!(Signature::VERSION)),
        ("signature", json!(signature.to_string())),
        ("up", json!(signature.up.to_string())),
        ("unit", json!(signature.unit.to_string())),
        ("fps", json!(take.reading.fps)),
        ("joints", columns::names(take).collect()),
        ("bones", json!(columns::bones(take))),
        ("events", columns::events(take).map(event).collect()),
        ("times", take.times().iter().copied().map(text::rounded_time).collect()),
    ];
    write!(out, "{{\n\"format\": \"skelplay\"")?;
    for (key, value) in fields {
        write!(out, ",\n\"{key}\": {value}")?;
    }
    let points = |frame| format!("[{}]", text::points(take, frame, ',', "null").format("],["));
    write_key("points", take, out, points)?;
    if take.bodies.iter().any(Body::has_confidences) {
        let confidences = |frame| format!("{:.3}", columns::confidences(take, frame).format(","));
        write_key("confidences", take, out, confidences)?;
    }
    Ok(writeln!(out, "\n}}")?)
}

/// Adds a key whose value is a list of frames. `items` spells those of a frame's own list.
fn write_key(key: &str, take: &Recording, out: &mut dyn Write, items: impl Fn(usize) -> String + Sync) -> Result<()> {
    write!(out, ",\n\"{key}\": [")?;
    text::write_rows(take, out, |frame, row| write!(row, "{}\n[{}]", if frame == 0 { "" } else { "," }, items(frame)))?;
    Ok(write!(out, "\n]")?)
}
