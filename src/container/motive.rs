//! The CSV of early Motive versions (format 1.1), in which each row starts with its type. The rigid bodies' pivots are read.

use glam::Vec3;

use super::table::{Cell, Dialect, Row};
use super::text::{Block, Text};
use super::{Batch, Content, Head, Input, Metadata, Probe, Record, Stamps, check_joints};
use crate::error::{Error, Kind, Result};
use crate::model::{LeftOut, Unit};

/// A rigid body's id, position, quaternion and Euler angles.
const CELLS_IN_A_BODY: usize = 11;

pub fn probe(head: &Head) -> Probe {
    Some(head.text.starts_with("comment,") && head.text.contains("OptiTrack"))
}

pub fn open(input: Input) -> Result<Content> {
    let mut text = Text::new(input);
    let (metadata, ids) = text.sample(definitions)?;
    Ok(text.tracks(metadata, "the file defines its rigid bodies".into(), move |block| frames(block, &ids)))
}

/// What the rows before the first frame say, and the id of each rigid body.
fn definitions(block: &Block) -> Result<(Metadata, Vec<f64>)> {
    let reason = "this export lists different markers in each frame".into();
    let (left_out, stamps_are) = (vec![LeftOut { name: "markers".into(), reason }], Stamps::Times(Some(1.0)));
    let mut metadata = Metadata { stamps_are, usual_unit: Some(Unit::Metres), left_out, ..Metadata::default() };
    let (dialect, mut ids) = (Dialect::COMMAS, Vec::new());
    let mut splitter = dialect.splitter();
    for (line, text) in block.lines() {
        match &splitter.cells(Row::line(line, text))[..] {
            [kind, name, id, ..] if kind.text == "rigidbody" => {
                metadata.names.push(name.text.into());
                ids.push(id.value);
            }
            [kind, key, count, ..] if kind.text == "info" && key.text == "framecount" => {
                metadata.frames = count.text.parse().ok();
            }
            [kind, ..] if kind.text == "frame" && ids.is_empty() => {
                return Err(Error::new("this Motive export has no rigid bodies, and its markers have no fixed names")
                    .hint("export the take as C3D or TRC"));
            }
            [kind, ..] if kind.text == "frame" => return check_joints(ids.len()).map(|()| (metadata, ids)),
            _ => {}
        }
    }
    Err(Error::of_kind(Kind::NoData, "no frames: the file ends before its first frame row"))
}

fn frames(block: &Block, ids: &[f64]) -> Result<Batch> {
    let (dialect, mut batch) = (Dialect::COMMAS, Batch::new(ids.len()));
    let mut splitter = dialect.splitter();
    for (line, text) in block.lines().filter(|(_, text)| text.starts_with("frame,")) {
        if let Some((stamp, pose)) = frame(&splitter.cells(Row::line(line, text)), ids) {
            batch.push(Record { stamp, line: Some(line), ..Record::NEXT }, &pose, &[])?;
        } else {
            batch.fault(line, "the row ends before its last rigid body");
            batch.push_gap()?;
        }
    }
    Ok(batch)
}

fn frame(cells: &[Cell], ids: &[f64]) -> Option<(f64, Vec<Vec3>)> {
    let [_, _, time, count, rest @ ..] = cells else { return None };
    let bodies = rest.get(..CELLS_IN_A_BODY.checked_mul(count.text.parse().ok()?)?)?;
    let mut pose = vec![Vec3::NAN; ids.len()];
    for body in bodies.chunks(CELLS_IN_A_BODY) {
        if let Some(place) = ids.iter().position(|id| *id == body[0].value) {
            pose[place] = Vec3::from_array([1, 2, 3].map(|cell| body[cell].value as f32));
        }
    }
    Some((time.value, pose))
}
