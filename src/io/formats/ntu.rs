//! The `.skeleton` files of NTU RGB+D: counts on lines of their own, then a line for each body and each joint.

use glam::Vec3;

use super::{Parser, fixed_layout};
use crate::detect::Declared;
use crate::error::Result;
use crate::io::batch::{Batch, Record, check_joints};
use crate::io::text::{Block, Line};
use crate::model::Unit;

const BODY_FIELDS: usize = 10;
const JOINT_FIELDS: usize = 12;
/// The last field of a joint is 0, 1 or 2: not tracked, inferred or tracked.
const TRACKED: f32 = 2.0;

/// `None` for text of any other shape.
pub fn open(sample: &Block) -> Option<Result<(Declared, Box<dyn Parser>)>> {
    let mut lines = sample.lines().filter(|line| !line.text.trim().is_empty()).peekable();
    let (first, frames) = lines.next().and_then(|line| Some((line.number, count(line)?)))?;
    count(lines.next()?)?;
    while lines.next_if(|line| count(*line).is_some()).is_some() {}
    lines.next().filter(|body| body.text.split_whitespace().count() == BODY_FIELDS)?;
    let joints = count(lines.next()?).filter(|joints| *joints > 0)?;
    Some(check_joints(joints).map(|()| {
        let layout = fixed_layout("the file counts its frames, bodies and joints");
        let declared = Declared {
            frames: Some(frames),
            usual_unit: Some(Unit::Metres),
            ..Declared::new("ntu", layout, vec![String::new(); joints])
        };
        let parser: Box<dyn Parser> = Box::new(Ntu { joints, after_line: first, starts_frame: false, body: None });
        (declared, parser)
    }))
}

/// A line is known by its shape and not by the counts, so that one bad line costs no more than itself.
struct Ntu {
    joints: usize,
    after_line: u64,
    /// Whether the current frame has no body yet.
    starts_frame: bool,
    body: Option<OpenBody>,
}

struct OpenBody {
    id: Box<str>,
    line: u64,
    awaits_count: bool,
    points: Vec<Vec3>,
    confidences: Vec<f32>,
}

impl Parser for Ntu {
    fn parse(&mut self, block: &Block) -> Result<Batch> {
        let mut batch = Batch::new(self.joints);
        let after_line = self.after_line;
        for line in block.lines().filter(|line| line.number > after_line) {
            let fields: Vec<&str> = line.text.split_whitespace().collect();
            match (&mut self.body, &fields[..]) {
                (_, []) => {}
                (Some(body), [_]) if body.awaits_count => body.awaits_count = false,
                (_, [_]) if count(line).is_some() => {
                    self.end_frame(&mut batch)?;
                    self.starts_frame = true;
                }
                (_, [id, ..]) if fields.len() == BODY_FIELDS && id.parse::<u64>().is_ok() => {
                    self.end_body(&mut batch)?;
                    let (id, points, confidences) = ((*id).into(), Vec::new(), Vec::new());
                    self.body = Some(OpenBody { id, line: line.number, awaits_count: true, points, confidences });
                }
                (Some(body), _) => {
                    let joint = joint(&fields);
                    if joint.is_none() {
                        batch.fault(line.number, format_args!("a joint needs {JOINT_FIELDS} numbers"));
                    }
                    let (point, confidence) = joint.unwrap_or((Vec3::NAN, 0.0));
                    body.points.push(point);
                    body.confidences.push(confidence);
                    if body.points.len() == self.joints {
                        self.end_body(&mut batch)?;
                    }
                }
                (None, _) => batch.fault(line.number, "this belongs to no body"),
            }
        }
        if block.is_last {
            self.end_frame(&mut batch)?;
            batch.is_last = true;
        }
        Ok(batch)
    }
}

impl Ntu {
    fn end_body(&mut self, batch: &mut Batch) -> Result<()> {
        let Some(mut body) = self.body.take() else { return Ok(()) };
        if body.points.len() < self.joints {
            batch.fault(body.line, format_args!("the body has {} of {} joints", body.points.len(), self.joints));
            body.confidences.resize(self.joints, 0.0);
        }
        let record = Record { starts_frame: std::mem::take(&mut self.starts_frame), id: Some(body.id), ..Record::NEXT };
        batch.push(record, &body.points, &body.confidences)
    }

    fn end_frame(&mut self, batch: &mut Batch) -> Result<()> {
        self.end_body(batch)?;
        if self.starts_frame { batch.push_gap() } else { Ok(()) }
    }
}

fn count(line: Line) -> Option<usize> {
    line.text.trim().parse().ok()
}

fn joint(fields: &[&str]) -> Option<(Vec3, f32)> {
    let [x, y, z, .., state] = <[&str; JOINT_FIELDS]>::try_from(fields).ok()?;
    let [x, y, z, state] = [x, y, z, state].map(|field| fast_float2::parse::<f32, _>(field).ok());
    Some((Vec3::new(x?, y?, z?), state? / TRACKED))
}
