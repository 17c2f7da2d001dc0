//! The file of `--changes`: one row for each sample that an edit or a repair invented, moved or erased.

use std::io::Write;
use std::ops::Range;

use super::repair::{Mended, Repair};
use crate::analysis::edit::Operation;
use crate::analysis::select::Kept;
use crate::error::Result;
use crate::model::Recording;
use crate::write::{seconds, spreadsheet_text, table};

/// How the list begins. Its version follows.
pub const SIGNATURE: &str = "# skelplay changes";

/// Where one take's rows go.
pub struct ChangeList<'a> {
    pub out: &'a mut dyn Write,
    /// The take's name in the list.
    pub file: String,
}

pub fn header() -> String {
    format!("{SIGNATURE} 1\nfile,frame,time,body,joint,change,repairs,distance")
}

impl ChangeList<'_> {
    /// Lists the joints and the `frames` of the mended take that are kept, under the names and numbers that they get.
    pub fn add(self, recorded: &Recording, mended: &Mended, kept: &Kept, frames: Range<usize>) -> Result<()> {
        let (take, file, mut rows) = (&mended.take, spreadsheet_text(&self.file), table(self.out));
        let origin_shift = (take.reading.origin - recorded.reading.origin).as_vec3();
        for kept in &kept.bodies {
            let (index, body) = (kept.body, &take.bodies[kept.body]);
            let body_name = if body.name.is_empty() { index.to_string() } else { spreadsheet_text(&body.name) };
            let joints: Vec<_> = kept.joints.iter().map(|(joint, name)| (*joint, spreadsheet_text(name))).collect();
            for frame in body.frames().filter(|frame| frames.contains(frame)) {
                let (number, time) = ((frame - frames.start).to_string(), seconds(take.times()[frame]));
                for &(joint, ref name) in &joints {
                    let causes: Vec<&str> = mended.causes_at(index, frame, joint).collect();
                    let was = mended.recorded_frame(frame).and_then(|frame| recorded.bodies[index].point(frame, joint));
                    let is = body.point(frame, joint);
                    if causes.is_empty() || was == is {
                        continue;
                    }
                    let fills = |cause| [Repair::FillGaps.name(), Operation::Fill.name()].contains(cause);
                    let change = is.map_or("erased", |_| if causes.iter().any(fills) { "invented" } else { "moved" });
                    let distance = was.zip(is).map(|(was, is)| format!("{:.6}", was.distance(is + origin_shift)));
                    let (causes, distance) = (causes.join(" "), distance.unwrap_or_default());
                    rows.write_record([&file, &number, &time, &body_name, name, change, &causes, &distance])?;
                }
            }
        }
        Ok(rows.flush()?)
    }
}
