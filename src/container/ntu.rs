//! The `.skeleton` files of NTU RGB+D: counts on lines of their own, then a line for each body and each joint.

use glam::Vec3;

use super::text::{Block, Text};
use super::{Batch, Content, Head, Input, Metadata, Probe, Record, check_joints};
use crate::error::{Error, Kind, Result};
use crate::model::{LeftOut, Unit};

const BODY_FIELDS: usize = 10;
const JOINT_FIELDS: usize = 12;
/// The last field of a joint is 0, 1 or 2: not tracked, inferred or tracked.
const TRACKED: f32 = 2.0;

pub fn probe(head: &Head) -> Probe {
    let whole_lines = head.text.rfind(['\r', '\n']).map_or("", |end| &head.text[..end]);
    Some(counts(whole_lines.split(['\r', '\n']))?.is_some())
}

pub fn open(input: Input) -> Result<Content> {
    let mut text = Text::new(input);
    let no_body = || Error::of_kind(Kind::NoData, "no data: the file ends before its first body");
    let (frames, joints) =
        text.sample(|block| counts(block.lines().map(|(_, text)| text)).flatten().ok_or_else(no_body))?;
    check_joints(joints)?;
    let left_out = |(name, reason): (&str, &str)| LeftOut { name: name.into(), reason: reason.into() };
    let others =
        [("orientations", "they are rotations"), ("depth and colour pixels", "the 3D points are read instead")];
    let metadata = Metadata {
        left_out: others.map(left_out).into(),
        names: vec![String::new(); joints],
        frames: Some(frames),
        usual_unit: Some(Unit::Metres),
        ..Metadata::default()
    };
    let mut parser = Ntu { joints, is_past_frame_count: false, starts_frame: false, body: None };
    let evidence = "the file states how many frames, bodies and joints it has".into();
    Ok(text.tracks(metadata, evidence, move |block| parser.parse(block)))
}

/// The frames of the take and the joints of its first body, if it is of this format. `None` if the lines end too soon.
fn counts<'a>(lines: impl Iterator<Item = &'a str>) -> Option<Option<(usize, usize)>> {
    let mut lines = lines.filter(|line| !line.trim().is_empty()).peekable();
    let counts: Vec<usize> = std::iter::from_fn(|| count(lines.next_if(|line| count(line).is_some())?)).collect();
    let (BODY_FIELDS, &[frames, _bodies, ..]) = (lines.next()?.split_whitespace().count(), &counts[..]) else {
        return Some(None);
    };
    Some(count(lines.next()?).filter(|joints| *joints > 0).map(|joints| (frames, joints)))
}

/// A line is known by its shape and not by the counts, so that one bad line costs no more than itself.
struct Ntu {
    joints: usize,
    is_past_frame_count: bool,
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

impl Ntu {
    fn parse(&mut self, block: &Block) -> Result<Batch> {
        let mut batch = Batch::new(self.joints);
        for (line, text) in block.lines() {
            let fields: Vec<&str> = text.split_whitespace().collect();
            match (&mut self.body, &fields[..]) {
                (_, []) => {}
                _ if !self.is_past_frame_count => self.is_past_frame_count = true,
                (Some(body), [_]) if body.awaits_count => body.awaits_count = false,
                (_, [_]) if count(text).is_some() => {
                    self.end_frame(&mut batch)?;
                    self.starts_frame = true;
                }
                (_, [id, ..]) if fields.len() == BODY_FIELDS && id.parse::<u64>().is_ok() => {
                    self.end_body(&mut batch)?;
                    let (id, points, confidences) = ((*id).into(), Vec::new(), Vec::new());
                    self.body = Some(OpenBody { id, line, awaits_count: true, points, confidences });
                }
                (Some(body), _) => {
                    let (point, confidence) = joint(&fields).unwrap_or_else(|| {
                        batch.fault(line, format_args!("a joint needs {JOINT_FIELDS} numbers"));
                        (Vec3::NAN, 0.0)
                    });
                    body.points.push(point);
                    body.confidences.push(confidence);
                    if body.points.len() == self.joints {
                        self.end_body(&mut batch)?;
                    }
                }
                (None, _) => batch.fault(line, "this line is not part of any body"),
            }
        }
        if block.is_last {
            self.end_frame(&mut batch)?;
        }
        Ok(batch)
    }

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

fn count(line: &str) -> Option<usize> {
    line.trim().parse().ok()
}

fn joint(fields: &[&str]) -> Option<(Vec3, f32)> {
    let [x, y, z, .., state] = <[&str; JOINT_FIELDS]>::try_from(fields).ok()?;
    let [x, y, z, state] = [x, y, z, state].map(|field| fast_float2::parse::<f32, _>(field).ok());
    Some((Vec3::new(x?, y?, z?), state? / TRACKED))
}
