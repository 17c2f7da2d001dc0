//! Puts poses in order of time, where a table is sorted by body or its frames are shuffled.

use std::collections::{HashSet, VecDeque};

use itertools::Itertools;

use super::reader::Reader;
use crate::container::{Batch, Record, Stamps};
use crate::error::{Error, Kind, Result};
use crate::model::stats::median;

/// A new body has to start before this many of the latest frames, so that one wild time proves nothing.
const RECENT_FRAMES: usize = 3;
/// Frame numbers that step back more often than this are shuffled. A corrupt number steps back once.
const MAX_STEPS_BACK: usize = 3;
/// Poses within this share of a usual step belong to one frame.
pub const FRAME_TOLERANCE: f64 = 0.5;

/// Notices a table that gives all the frames of one body before the next.
#[derive(Default)]
pub struct OrderCheck {
    ids: HashSet<Box<str>>,
    recent_stamps: VecDeque<f64>,
}

impl OrderCheck {
    pub fn require_order(&mut self, batch: &Batch) -> Result<()> {
        for (Record { starts_frame, stamp, id, line }, ..) in batch.poses() {
            let Some(id) = id else { continue };
            let is_new = !self.ids.contains(id) && self.ids.insert(id.clone());
            if is_new && self.recent_stamps.iter().filter(|recent| stamp < *recent).count() == RECENT_FRAMES {
                let error = Error::of_kind(Kind::Unsorted, "the rows are sorted by body, and not by time")
                    .hint("sort the rows by time, or save them to a file and open that");
                return Err(line.iter().fold(error, |error, line| error.at_line(*line)));
            }
            if *starts_frame {
                self.recent_stamps.push_front(*stamp);
                self.recent_stamps.truncate(RECENT_FRAMES);
            }
        }
        Ok(())
    }
}

/// Whether the frame numbers jump about, as they do after being sorted as text: 1, 10, 11, 2.
pub fn is_shuffled(reader: &Reader) -> bool {
    let stamps: Vec<f64> = reader.sample.poses().map(|(record, ..)| record.stamp).collect();
    let steps_back = stamps.windows(2).filter(|pair| pair[1] < pair[0]).count();
    let [first, last] = [f64::min, f64::max].map(|pick| stamps.iter().copied().fold(f64::NAN, pick));
    let has_every_number = last - first + 1.0 == stamps.len() as f64;
    reader.declared.metadata.stamps_are == Stamps::FrameNumbers
        && steps_back > if has_every_number { 0 } else { MAX_STEPS_BACK }
        && are_distinct(&reader.sample)
}

/// Reads the whole file into the sample. Takes that follow each other in one file repeat their times, and stay as they
/// are.
pub fn sort(reader: &mut Reader) -> Result<()> {
    let all = &mut reader.sample;
    while !all.is_last {
        all.append(reader.rest.next()?);
    }
    if !are_distinct(all) {
        return Ok(());
    }
    let mut poses: Vec<_> = all.poses().filter(|(record, ..)| record.stamp.is_finite()).collect();
    let steps = poses.windows(2).map(|pair| pair[1].0.stamp - pair[0].0.stamp).filter(|step| *step > 0.0);
    let tolerance =
        if reader.declared.metadata.stamps_are == Stamps::FrameNumbers { 0.0 } else { median(steps).unwrap_or(0.0) };
    poses.sort_by(|a, b| a.0.stamp.total_cmp(&b.0.stamp));

    let mut sorted = Batch::new(poses.first().map_or(0, |(_, points, _)| points.len()));
    let (mut frame_stamp, mut ids_in_frame) = (f64::NEG_INFINITY, HashSet::new());
    for (record, points, confidences) in poses {
        let starts_frame = record.stamp - frame_stamp > FRAME_TOLERANCE * tolerance || !ids_in_frame.insert(&record.id);
        if starts_frame {
            (frame_stamp, ids_in_frame) = (record.stamp, HashSet::from([&record.id]));
        }
        sorted.push(Record { starts_frame, ..record.clone() }, points, confidences)?;
    }
    let untimed = all.poses().filter(|(record, ..)| !record.stamp.is_finite()).filter_map(|(record, ..)| record.line);
    untimed.for_each(|line| sorted.fault(line, "the row has no time to be sorted by, and is left out"));
    sorted.faults.append(&mut all.faults);
    (sorted.warnings, sorted.is_last) = (std::mem::take(&mut all.warnings), true);
    *all = sorted;
    reader.declared.layout.evidence += "; the rows were put in order of time";
    Ok(())
}

/// Whether no body has two poses at one time.
fn are_distinct(batch: &Batch) -> bool {
    let timed = batch.poses().map(|(record, ..)| record).filter(|record| record.stamp.is_finite());
    timed.map(|record| (&record.id, record.stamp.to_bits())).all_unique()
}
