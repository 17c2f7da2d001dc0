//! The file of `--changes`: one row for each sample that an edit or a repair invented, moved or erased.

use std::io::{self, Write};
use std::path::Path;

use super::names::resolved;
use crate::analysis::edit::Operation;
use crate::api::dataset::CHANGES_SIGNATURE;
use crate::api::recipe::{KeptRepairs, Mended};
use crate::error::{Error, Result};
use crate::write::{Output, seconds, spreadsheet_text, table};

const VERSION: &str = "1";
const COLUMNS: &str = "file,frame,time,body,joint,change,repairs,distance";

pub struct ChangeList(Output);

impl ChangeList {
    /// Call this before the long work, so that a refusal comes at once. `outputs` are the takes that will be written.
    pub fn create<'a>(
        path: &Path,
        force: bool,
        inputs: &[impl AsRef<Path>],
        mut outputs: impl Iterator<Item = &'a Path>,
    ) -> Result<Self> {
        let refusal = |cause, hint| Err(Error::new(cause).in_file(path.display()).hint(hint));
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
            return refusal("--changes writes a CSV file", "end its name with .csv");
        }
        let own = resolved(path);
        if outputs.any(|output| resolved(output).as_os_str().eq_ignore_ascii_case(&own)) {
            return refusal("a take is written to this file too", "give --changes another name");
        }
        Output::create(path, force, inputs).map(Self)
    }

    /// Lets `fill` add rows. The file appears only if that succeeds.
    pub fn write<T>(list: Option<Self>, fill: impl FnOnce(Option<&mut dyn Write>) -> Result<T>) -> Result<T> {
        let Some(Self(output)) = list else { return fill(None) };
        output.write(|out| {
            writeln!(out, "{CHANGES_SIGNATURE} {VERSION}\n{COLUMNS}")?;
            fill(Some(out))
        })
    }
}

/// Lists the joints and frames that are kept, under the names and numbers that they get.
pub fn write_rows(file: &str, repairs: &KeptRepairs, out: &mut dyn Write) -> Result<()> {
    let KeptRepairs { recorded, mended, joints: kept, frames } = repairs;
    let (Mended { take, changes, .. }, file) = (mended, spreadsheet_text(file));
    let mut rows = table(out);
    for kept in &kept.bodies {
        let (index, body) = (kept.body, &take.bodies[kept.body]);
        let body_name = if body.name.is_empty() { index.to_string() } else { spreadsheet_text(&body.name) };
        let joints: Vec<_> = kept.joints.iter().map(|(joint, name)| (*joint, spreadsheet_text(name))).collect();
        for frame in body.frames().filter(|frame| frames.contains(frame)) {
            let (number, time) = ((frame - frames.start).to_string(), seconds(take.times()[frame]));
            for &(joint, ref name) in &joints {
                let repairs: Vec<&str> = mended.causes_at(index, frame, joint).collect();
                let was = changes.recorded_frame(frame).and_then(|frame| recorded.bodies[index].point(frame, joint));
                let is = body.point(frame, joint);
                if repairs.is_empty() || was == is {
                    continue;
                }
                let is_invented = changes.is_invented(index, frame, joint) || repairs.contains(&Operation::Fill.name());
                let change = is.map_or("erased", |_| if is_invented { "invented" } else { "moved" });
                let origin_shift = (take.reading.origin - recorded.reading.origin).as_vec3();
                let distance = was.zip(is).map(|(was, is)| format!("{:.6}", was.distance(is + origin_shift)));
                let (repairs, distance) = (repairs.join(" "), distance.unwrap_or_default());
                let row = [&file, &number, &time, &body_name, name, change, &repairs, &distance];
                rows.write_record(row).map_err(io::Error::from)?;
            }
        }
    }
    Ok(rows.flush()?)
}
