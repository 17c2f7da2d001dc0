//! skelplay's own JSON: one object, with a line for each frame. `docs/writing.md` describes it.

use std::io::{self, Write};

use serde_json::json;

use super::{columns, text};
use crate::detect::Signature;
use crate::error::Result;
use crate::model::{Body, Event, Recording};

pub fn write(take: &Recording, out: &mut dyn Write) -> Result<Vec<String>> {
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
    let spelt = |point| text::coordinates(point, take.reading.origin, ',', "null");
    let points = |frame| columns::points(take, frame);
    write_frames("points", take, out, points, |point, row| write!(row, "[{}]", spelt(point)))?;
    if take.bodies.iter().any(Body::has_confidences) {
        let confidences = |frame| columns::confidences(take, frame);
        write_frames("confidences", take, out, confidences, |confidence, row| write!(row, "{confidence:.3}"))?;
    }
    writeln!(out, "\n}}")?;
    Ok(Vec::new())
}

/// Adds a key whose value is a list of frames, each a list with an item for each joint.
fn write_frames<Items: Iterator>(
    key: &str,
    take: &Recording,
    out: &mut dyn Write,
    items: impl Fn(usize) -> Items + Sync,
    spell: impl Fn(Items::Item, &mut Vec<u8>) -> io::Result<()> + Sync,
) -> io::Result<()> {
    write!(out, ",\n\"{key}\": [")?;
    text::write_rows(take, out, |frame, row| {
        row.extend(if frame == 0 { "\n[" } else { ",\n[" }.bytes());
        for (index, item) in items(frame).enumerate() {
            row.extend((index > 0).then_some(b','));
            spell(item, row)?;
        }
        write!(row, "]")
    })?;
    write!(out, "\n]")
}
