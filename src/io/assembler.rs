//! Makes a recording's frames from batches of poses, whatever the format.

use std::collections::HashMap;

use glam::{Mat3, Vec3};

use super::ReadOptions;
use super::batch::{Batch, Record};
use crate::detect::{self, Declared, Interpretation, Part, Timing};
use crate::error::{Error, Result};
use crate::limits::{MAX_BODIES, MAX_SAMPLES};
use crate::model::{Body, Recording};

const FAULTS_SHOWN: usize = 5;
/// A time past the year 5000 is a corrupt cell.
const MAX_TIME_S: f64 = 1e11;
/// A coordinate past this is a corrupt cell or a tracker's mark for a lost point, and its square would overflow.
const MAX_COORDINATE: f32 = 1e12;

pub struct Assembler {
    recording: Recording,
    options: ReadOptions,
    world_from_source: Mat3,
    parts: Vec<Part>,
    /// For each id, which of the recording's bodies each part is, once it has been seen.
    bodies_of: HashMap<Option<Box<str>>, Vec<Option<usize>>>,
    clock: Clock,
    declared_frames: Option<usize>,
    is_in_range: bool,
    is_past_range: bool,
    faults: usize,
    /// For each body, the frame after its last.
    body_ends: Vec<Option<usize>>,
    /// `None` for live input, whose history the player bounds.
    samples_left: Option<usize>,
    points: Vec<Vec3>,
    confidences: Vec<f32>,
}

/// Gives every frame of the file a time, those that are left out too.
struct Clock {
    timing: Timing,
    frames: usize,
    time: f64,
    elapsed: f64,
}

impl Assembler {
    /// Interprets the file from its first batch, which is still to be added.
    pub fn new(name: &str, declared: &Declared, sample: &Batch, options: &ReadOptions, is_live: bool) -> Result<Self> {
        let poses = trusted_poses(sample);
        let starts = sample.poses().map(|(record, ..)| record).filter(|record| record.starts_frame);
        let stamps: Vec<f64> = starts.map(|record| record.stamp).collect();
        let Interpretation { reading, timing, parts, warnings } =
            detect::interpret(declared, &poses, &stamps, &options.overrides)?;
        let world_from_source = if options.untransformed { Mat3::IDENTITY } else { reading.world_from_source };
        let mut recording = Recording::new(name, reading, Vec::new());
        recording.warnings = warnings;
        let mut assembler = Self {
            recording,
            options: options.clone(),
            world_from_source,
            parts,
            bodies_of: HashMap::new(),
            clock: Clock { timing, frames: 0, time: 0.0, elapsed: 0.0 },
            declared_frames: declared.frames,
            is_in_range: false,
            is_past_range: false,
            faults: 0,
            body_ends: Vec::new(),
            samples_left: (!is_live).then_some(MAX_SAMPLES),
            points: Vec::new(),
            confidences: Vec::new(),
        };
        // Bodies that have columns of their own keep the file's order, whichever enters first.
        if sample.poses().all(|(record, ..)| record.id.is_none()) {
            (0..assembler.parts.len()).try_for_each(|part| assembler.body(&None, part).map(drop))?;
        }
        Ok(assembler)
    }

    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// Hands over the frames since the last call.
    pub fn take(&mut self) -> Recording {
        let next = self.recording.emptied();
        std::mem::replace(&mut self.recording, next)
    }

    /// Returns whether more is wanted.
    pub fn add(&mut self, batch: &Batch) -> Result<bool> {
        for (record, points, confidences) in batch.poses() {
            if record.starts_frame {
                self.start_frame(record.stamp)?;
            }
            if self.is_past_range {
                break;
            }
            if self.is_in_range {
                (0..self.parts.len()).try_for_each(|part| self.place(record, part, points, confidences))?;
            }
        }
        let shown = batch.faults.iter().take(FAULTS_SHOWN.saturating_sub(self.faults));
        self.recording.warnings.extend(shown.chain(&batch.warnings).cloned());
        self.faults += batch.faults.len();
        let is_over = batch.is_last || self.is_past_range;
        if is_over {
            self.finish()?;
        }
        Ok(!is_over)
    }

    fn start_frame(&mut self, stamp: f64) -> Result<()> {
        let frame = self.clock.advance(stamp);
        self.is_past_range = self.options.to.is_some_and(|to| to.has_ended(frame, self.clock.elapsed));
        if !self.is_past_range && self.options.from.is_none_or(|from| from.has_begun(frame, self.clock.elapsed)) {
            self.is_in_range = true;
            self.spend(1)?;
            self.recording.push_frame(self.clock.time);
        }
        Ok(())
    }

    fn place(&mut self, record: &Record, part: usize, points: &[Vec3], confidences: &[f32]) -> Result<()> {
        let Part { points: own, may_be_at_origin, .. } = &self.parts[part];
        self.confidences.clear();
        if !confidences.is_empty() {
            self.confidences.extend(own.iter().map(|&point| confidences[point]));
        }
        self.points.clear();
        self.points.extend(own.iter().zip(may_be_at_origin).map(|(&index, &may_be_at_origin)| {
            let point = points[index];
            let is_doubted = confidences.get(index).is_some_and(|level| *level < self.options.min_confidence);
            let is_lost = is_doubted || (point == Vec3::ZERO && !may_be_at_origin);
            let is_a_place = point.abs().cmplt(Vec3::splat(MAX_COORDINATE)).all();
            if is_a_place && !is_lost { self.world_from_source * point } else { Vec3::NAN }
        }));
        if self.points.iter().all(|point| point.x.is_nan()) {
            return Ok(());
        }
        let body = self.body(&record.id, part)?;
        let end = self.body_ends[body].replace(self.clock.frames).unwrap_or(self.clock.frames - 1);
        self.spend((self.clock.frames - end) * self.points.len())?;
        if self.recording.frame_count() == 0 {
            self.recording.resume_frame(self.clock.time);
        }
        let frame = self.recording.frame_count() - 1;
        self.recording.bodies[body].set_pose(frame, &self.points, &self.confidences);
        Ok(())
    }

    fn body(&mut self, id: &Option<Box<str>>, part: usize) -> Result<usize> {
        if let Some(body) = self.bodies_of.get(id).and_then(|bodies| bodies[part]) {
            return Ok(body);
        }
        let index = self.recording.bodies.len();
        if index == MAX_BODIES {
            return Err(Error::new(format!("there are more bodies than the limit of {MAX_BODIES}"))
                .hint("if a column was mistaken for a body's id, describe the columns with --layout"));
        }
        let mut body: Body = self.parts[part].body.emptied();
        if let Some(id) = id {
            body.name = format!("{id} {}", body.name).trim().to_owned();
        }
        self.recording.bodies.push(body);
        self.body_ends.push(None);
        self.bodies_of.entry(id.clone()).or_insert_with(|| vec![None; self.parts.len()])[part] = Some(index);
        Ok(index)
    }

    fn spend(&mut self, samples: usize) -> Result<()> {
        if let Some(left) = &mut self.samples_left {
            *left = left.checked_sub(samples).ok_or_else(|| {
                Error::new(format!("the take has more than the limit of {} million points", MAX_SAMPLES / 1_000_000))
                    .hint("read a part of it with --from and --to")
            })?;
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        let frames = self.clock.frames;
        if !self.is_in_range && self.is_past_range {
            return Err(Error::new("no frames lie between --from and --to"));
        } else if !self.is_in_range {
            let length = format!("the take has {frames} frames and lasts {:.2} s", self.clock.elapsed);
            return Err(Error::new(format!("no frames come after --from: {length}")));
        } else if self.recording.bodies.is_empty() {
            return Err(Error::new("no data: every joint is missing in the chosen frames"));
        } else if self.options.from.or(self.options.to).is_none() && self.body_ends.iter().all(Option::is_none) {
            return Err(Error::new("no data: every joint is missing, doubted or impossibly far away"));
        }
        if self.faults > FAULTS_SHOWN {
            self.recording.warnings.push(format!("and {} more lines with faults", self.faults - FAULTS_SHOWN));
        }
        if let Some(declared) = self.declared_frames.filter(|&declared| declared != frames && !self.is_past_range) {
            self.recording.warnings.push(format!("the file declares {declared} frames, but has {frames}"));
        }
        Ok(())
    }
}

/// A tracker that sees nobody still gives places, which would spoil detection.
fn trusted_poses(sample: &Batch) -> Vec<&[Vec3]> {
    let trust = |(points, confidences): (&[Vec3], &[f32])| {
        let present = points.iter().zip(confidences).filter(|(point, _)| point.is_finite() && **point != Vec3::ZERO);
        present.map(|(_, level)| if level.is_nan() { 1.0 } else { *level }).sum::<f32>()
    };
    let poses = || sample.poses().map(|(_, points, confidences)| (points, confidences));
    let best = poses().map(trust).fold(0.0, f32::max);
    poses().filter(|pose| 2.0 * trust(*pose) >= best).map(|(points, _)| points).collect()
}

impl Clock {
    /// Moves on to the next frame, and returns its number. A frame with no stamp follows the last by a period.
    fn advance(&mut self, stamp: f64) -> usize {
        let (frame, period) = (self.frames, 1.0 / self.timing.fps);
        let time = match self.timing.clock {
            None => frame as f64 * period,
            Some((zero, scale)) => Some((stamp - zero) * scale)
                .filter(|time| time.abs() < MAX_TIME_S)
                .unwrap_or(if frame == 0 { self.timing.first_time } else { self.time + period }),
        };
        if frame > 0 {
            self.elapsed += if time >= self.time { time - self.time } else { period };
        }
        (self.frames, self.time) = (frame + 1, time);
        frame
    }
}
