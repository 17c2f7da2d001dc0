//! Makes a recording's frames from batches of poses, whatever the format.

mod faults;
#[cfg(test)]
mod tests;
mod timer;

use std::collections::BTreeMap;

use faults::FaultLog;
use glam::{Affine3A, Mat3, Quat, Vec3};
use timer::FrameTimer;

use super::ReadOptions;
use crate::container::{Batch, Record};
use crate::detect::continuity::{is_far_shorter, pose_distance};
use crate::detect::{self, BodySource, Declared};
use crate::error::{Error, Kind, Result};
use crate::limits::{MAX_BODIES, MAX_SAMPLES};
use crate::model::{Body, Lab, Recording};

/// Times that leap and stay away for more frames than this show a real pause.
const MAX_WILD_FRAMES: usize = 8;
/// A point further away is a corrupt cell or a tracker's mark for a lost one, and sums of its squares would overflow.
const MAX_DISTANCE: f32 = 1e12;

pub struct Assembler {
    /// The frames that have been added and not yet taken.
    pub recording: Recording,
    options: ReadOptions,
    world_from_source: Mat3,
    sources: Vec<BodySource>,
    /// For each id, which of the recording's bodies each source is, once it has been seen.
    bodies_of: BTreeMap<Option<Box<str>>, Vec<Option<usize>>>,
    timer: FrameTimer,
    /// The seconds that `--from` and `--to` count at the first frame.
    clock_start: f64,
    /// The frames since the stamps leapt and their count, until later ones show whether to believe the leap.
    held: Option<(Batch, usize)>,
    declared_frames: Option<usize>,
    is_in_range: bool,
    is_past_range: bool,
    faults: FaultLog,
    /// For each body, the frame after its last.
    body_ends: Vec<Option<usize>>,
    /// `None` for live input, whose history the player bounds.
    samples_left: Option<usize>,
    points: Vec<Vec3>,
    confidences: Vec<f32>,
}

/// All the points of one record. The confidences and rotations may be empty.
#[derive(Clone, Copy)]
struct FilePose<'a> {
    points: &'a [Vec3],
    confidences: &'a [f32],
    rotations: &'a [Quat],
}

impl Assembler {
    /// Interprets the file from its first batch, which is still to be added.
    pub fn new(name: &str, declared: &Declared, sample: &Batch, options: &ReadOptions, is_live: bool) -> Result<Self> {
        let poses = trusted_poses(sample);
        let starts = sample.poses().map(|(record, ..)| record).filter(|record| record.starts_frame);
        let stamps: Vec<f64> = starts.map(|record| record.stamp).collect();
        let interpreted = detect::interpret(declared, &poses, &stamps, &options.overrides);
        let (mut recording, timing, sources) = interpreted.map_err(|error| with_first_fault(error, sample))?;
        let world_from_source =
            if options.untransformed { Mat3::IDENTITY } else { recording.reading.world_from_source };
        recording.name = name.into();
        if let Some(mut lab) = declared.metadata.lab.clone() {
            if timing.clock.is_none() {
                recording.events.iter_mut().for_each(|own| own.time = (own.time - lab.start) * lab.fps / timing.fps);
                (lab.start, lab.fps) = (0.0, timing.fps);
            }
            recording.lab = Some(Lab { world_from_lab: Affine3A::from_mat3(world_from_source), ..lab });
        }
        let mut assembler = Self {
            clock_start: if recording.reading.has_lab_clock() { timing.first_time } else { 0.0 },
            recording,
            options: options.clone(),
            world_from_source,
            sources,
            bodies_of: BTreeMap::new(),
            timer: FrameTimer::new(timing),
            held: None,
            declared_frames: declared.metadata.frames,
            is_in_range: false,
            is_past_range: false,
            faults: FaultLog::default(),
            body_ends: Vec::new(),
            samples_left: (!is_live).then_some(MAX_SAMPLES),
            points: Vec::new(),
            confidences: Vec::new(),
        };
        // Bodies that have columns of their own keep the file's order, whichever enters first.
        if sample.poses().all(|(record, ..)| record.id.is_none()) {
            (0..assembler.sources.len()).try_for_each(|source| assembler.body(&None, source).map(drop))?;
        }
        Ok(assembler)
    }

    /// Hands over the frames since the last call.
    pub fn take(&mut self) -> Recording {
        let next = self.recording.emptied();
        std::mem::replace(&mut self.recording, next)
    }

    /// Returns whether more is wanted.
    pub fn add(&mut self, batch: &Batch) -> Result<bool> {
        self.faults.queue(&batch.faults);
        for (index, (record, points, confidences)) in batch.poses().enumerate() {
            if record.starts_frame {
                self.hold_or_release(record.stamp, points.len())?;
            }
            if self.is_past_range {
                break;
            }
            let pose = FilePose { points, confidences, rotations: batch.rotations(index) };
            match &mut self.held {
                Some((held, _)) => {
                    held.push(record.clone(), points, confidences)?;
                    held.set_rotations(pose.rotations);
                }
                None => self.add_pose(record, pose, self.timer.starts_wildly())?,
            }
        }
        if batch.is_last {
            let is_wild = |(held, frames): &(Batch, usize)| {
                held.poses().next().is_some_and(|(first, pose, _)| {
                    self.timer.ends_wildly(first.stamp, *frames) || *frames == 1 && self.is_only_late(first.stamp, pose)
                })
            };
            self.release_held(self.held.as_ref().is_some_and(is_wild))?;
        }
        let is_over = batch.is_last || self.is_past_range;
        if is_over || self.held.is_none() {
            self.faults.report_above(None, &mut self.recording.warnings);
        }
        self.recording.warnings.extend_from_slice(&batch.warnings);
        if is_over {
            self.finish()?;
        }
        Ok(!is_over)
    }

    /// Whether the last frame has a late stamp, though the body has moved no further than between any two frames.
    fn is_only_late(&self, stamp: f64, points: &[Vec3]) -> bool {
        let pose_at = |back: usize| {
            let (body, frame) = (self.recording.bodies.first()?, self.recording.frame_count().checked_sub(back)?);
            Some(Vec::from_iter((0..body.joint_count()).map(|joint| body.point(frame, joint).unwrap_or(Vec3::NAN))))
        };
        let has_travelled = || {
            let last = Vec::from_iter(self.sources[0].joints_in(points).map(|point| self.world_from_source * point));
            let (step, leap) = (pose_distance(&pose_at(2)?, &pose_at(1)?)?, pose_distance(&pose_at(1)?, &last)?);
            Some(is_far_shorter(step, leap))
        };
        self.timer.frames > MAX_WILD_FRAMES && self.timer.is_late(stamp) && has_travelled() != Some(true)
    }

    /// Decides, as a frame starts, on the frames that are held and on holding this one.
    fn hold_or_release(&mut self, stamp: f64, points: usize) -> Result<()> {
        if let Some((held, frames)) = &mut self.held {
            let first = held.poses().next().map_or(f64::NAN, |(record, ..)| record.stamp);
            let is_leap = self.timer.is_leap(first);
            let has_returned =
                if is_leap { self.timer.goes_on(stamp, *frames) } else { self.timer.overtakes(stamp, first) };
            if is_leap && !has_returned && *frames < MAX_WILD_FRAMES {
                *frames += 1;
                return Ok(());
            }
            self.release_held(has_returned)?;
        }
        // Live input is not held back for a stamp that is only late.
        let is_doubted = self.timer.is_leap(stamp) || self.samples_left.is_some() && self.timer.is_late(stamp);
        self.held = is_doubted.then(|| (Batch::new(points), 1));
        Ok(())
    }

    fn release_held(&mut self, are_wild: bool) -> Result<()> {
        let Some((held, _)) = self.held.take() else { return Ok(()) };
        for (index, (record, points, confidences)) in held.poses().enumerate() {
            self.add_pose(record, FilePose { points, confidences, rotations: held.rotations(index) }, are_wild)?;
        }
        Ok(())
    }

    fn add_pose(&mut self, record: &Record, pose: FilePose, has_wild_stamp: bool) -> Result<()> {
        if record.starts_frame && has_wild_stamp && record.stamp.is_finite() {
            let place = record.line.map_or(format!("frame {}", self.timer.frames), |line| format!("line {line}"));
            let cause = "is far from those of the nearby frames, so it is replaced by an estimate";
            let warnings = &mut self.recording.warnings;
            self.faults.report_above(record.line, warnings);
            self.faults.report(format_args!("{place}: the time {} {cause}", record.stamp), warnings);
        }
        if record.starts_frame {
            self.start_frame(if has_wild_stamp { f64::NAN } else { record.stamp })?;
        }
        if self.is_in_range && !self.is_past_range {
            (0..self.sources.len()).try_for_each(|source| self.place(record, source, pose))?;
        }
        Ok(())
    }

    fn start_frame(&mut self, stamp: f64) -> Result<()> {
        let frame = self.timer.advance(stamp);
        let seconds = self.clock_start + self.timer.elapsed;
        self.is_past_range = self.options.to.is_some_and(|to| to.has_ended(frame, seconds));
        if !self.is_past_range && self.options.from.is_none_or(|from| from.has_begun(frame, seconds)) {
            self.is_in_range = true;
            self.spend(1)?;
            self.recording.push_frame(self.timer.time);
        }
        Ok(())
    }

    fn place(&mut self, record: &Record, source: usize, pose: FilePose) -> Result<()> {
        let own = &self.sources[source];
        self.confidences.clear();
        if pose.confidences.is_empty() {
            self.confidences.extend(&own.usual_confidences);
        } else {
            self.confidences.extend(own.points.iter().map(|&point| pose.confidences[point]));
        }
        self.points.clear();
        let world_from_source = self.world_from_source;
        self.points.extend(own.joints_in(pose.points).map(move |point| {
            if point.length_squared() < MAX_DISTANCE * MAX_DISTANCE { world_from_source * point } else { Vec3::NAN }
        }));
        let doubted =
            self.points.iter_mut().zip(&self.confidences).filter(|(_, level)| **level < self.options.min_confidence);
        doubted.for_each(|(point, _)| *point = Vec3::NAN);
        if self.points.iter().all(|point| point.x.is_nan()) {
            return Ok(());
        }
        let body = self.body(&record.id, source)?;
        let end = self.body_ends[body].replace(self.timer.frames).unwrap_or(self.timer.frames - 1);
        self.spend((self.timer.frames - end) * self.points.len())?;
        if self.recording.frame_count() == 0 {
            self.recording.resume_frame(self.timer.time);
        }
        let frame = self.recording.frame_count() - 1;
        let body = &mut self.recording.bodies[body];
        body.set_pose(frame, &self.points, &self.confidences);
        if !pose.rotations.is_empty() && !body.skeleton.rest_pose.is_empty() {
            let turn = self.world_from_source * self.world_from_source.determinant().cbrt().recip();
            let own = self.sources[source].points.iter().map(|&point| pose.rotations[point]);
            body.set_rotations(frame, &own.map(|rotation| in_turned_axes(rotation, turn)).collect::<Vec<_>>());
        }
        Ok(())
    }

    fn body(&mut self, id: &Option<Box<str>>, source: usize) -> Result<usize> {
        if let Some(body) = self.bodies_of.get(id).and_then(|bodies| bodies[source]) {
            return Ok(body);
        }
        let index = self.recording.bodies.len();
        if index == MAX_BODIES {
            return Err(Error::new(format!("there are more bodies than the limit of {MAX_BODIES}"))
                .hint("if a column was mistaken for a body's id, describe the columns with --layout"));
        }
        let mut body: Body = self.sources[source].body.emptied();
        body.source_points.clone_from(&self.sources[source].points);
        if let Some(id) = id {
            body.name = format!("{id} {}", body.name).trim().to_owned();
        }
        self.recording.bodies.push(body);
        self.body_ends.push(None);
        self.bodies_of.entry(id.clone()).or_insert_with(|| vec![None; self.sources.len()])[source] = Some(index);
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
        let frames = self.timer.frames;
        if !self.is_in_range && self.is_past_range {
            return Err(Error::new("no frames lie between --from and --to"));
        } else if !self.is_in_range {
            let end = self.clock_start + self.timer.elapsed;
            let length = format!("the take has {frames} frames and ends at {end:.2} s");
            return Err(Error::new(format!("no frames come after --from: {length}")));
        } else if self.recording.bodies.is_empty() {
            return Err(Error::new("no data: every joint is missing in the chosen frames"));
        } else if self.options.from.or(self.options.to).is_none() && self.body_ends.iter().all(Option::is_none) {
            return Err(Error::new("no data: every joint is missing, below --min-confidence or impossibly far away"));
        }
        self.recording.warnings.extend(self.faults.remainder());
        if let Some(declared) = self.declared_frames.filter(|&declared| declared != frames && !self.is_past_range) {
            self.recording.warnings.push(format!("the file declares {declared} frames, but has {frames}"));
        }
        Ok(())
    }
}

/// `turn` has a determinant of 1: the axis of a rotation follows a mirror with its sign changed.
fn in_turned_axes(rotation: Quat, turn: Mat3) -> Quat {
    Quat::from_vec4((turn * rotation.xyz()).extend(rotation.w))
}

/// A table may seem empty because of the way that its numbers are written.
fn with_first_fault(error: Error, sample: &Batch) -> Error {
    match sample.faults.first().filter(|_| error.kind() == Kind::NoData) {
        Some(fault) => error.hint(format!("the first row that cannot be read is line {}: {}", fault.line, fault.cause)),
        None => error,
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
