//! The part of a recipe that changes samples: the edits by hand, and then the repairs.

mod flags;
mod notes;
mod steps;

use std::collections::HashSet;
use std::ops::Range;

pub use flags::{Repair, RepairFlags};
use itertools::iproduct;

use crate::analysis::check::check;
use crate::analysis::edit::{self, Applied, Edit};
use crate::analysis::repair::{Edits, require_cutoff};
use crate::error::Result;
use crate::model::{Recording, Report};

/// A whole take with its edits and repairs, before anything is left out. The window shows this.
pub struct Mended {
    /// It has more frames than the recording if lost frames were put back.
    pub take: Recording,
    pub edits: Vec<Applied>,
    /// What the repairs did, or why they did nothing, in whole sentences.
    pub notes: Vec<String>,
    /// Before and after the repairs, if any were asked for.
    pub reports: Option<[Report; 2]>,
    changes: Vec<Change>,
    /// For each frame of the recording, its number in `take`.
    new_frames: Vec<usize>,
}

/// What one repair changed.
struct Change {
    repair: Repair,
    edits: Edits,
    /// Whether it changed faulty samples alone.
    singles_out: bool,
    /// Whether lost frames had been put back, so that its frames are numbered as in the repaired take.
    has_lost_frames: bool,
}

/// Makes the `edits` in a copy of a take, and repairs it. A repair that cannot apply changes nothing, and says so.
pub fn repair(recorded: &Recording, flags: &RepairFlags, edits: &[Edit]) -> Result<Mended> {
    let (mut take, new_frames) = (recorded.clone(), (0..recorded.frame_count()).collect());
    let edits = edit::apply(&mut take, edits)?;
    let mut mended = Mended { take, edits, notes: Vec::new(), reports: None, changes: Vec::new(), new_frames };
    if !flags.is_empty() {
        flags.smooth.flatten().map_or(Ok(()), |cutoff_hz| require_cutoff(recorded, cutoff_hz))?;
        let before = check(&mended.take);
        steps::apply(flags, &mut mended);
        let after = (!mended.changes.is_empty()).then(|| check(&mended.take));
        mended.notes.push(notes::verdicts(&before, after.as_ref()));
        mended.reports = Some([before.clone(), after.unwrap_or(before)]);
    }
    Ok(mended)
}

impl Mended {
    /// The frames of `take` from the first of these frames of the recording to the last. There is at least one.
    pub fn frames_of(&self, recorded: Range<usize>) -> Range<usize> {
        self.new_frames[recorded.start]..self.new_frames[recorded.end - 1] + 1
    }

    /// A frame's number in the recording; none for a lost frame that was put back.
    pub fn recorded_frame(&self, frame: usize) -> Option<usize> {
        if self.has_lost_frames() { self.new_frames.binary_search(&frame).ok() } else { Some(frame) }
    }

    /// The flags that changed a sample of `take`, without their dashes, in the order in which they did.
    pub fn causes_at(&self, body: usize, frame: usize, joint: usize) -> impl Iterator<Item = &'static str> {
        let recorded = self.recorded_frame(frame);
        let changed_it = move |edit: &&Applied| recorded.is_some_and(|frame| edit.changed.includes(body, frame, joint));
        let edits = self.edits.iter().filter(changed_it).map(|edit| edit.operation.name());
        edits.chain(self.changes_at([body, frame, joint]).map(|change| change.repair.name()))
    }

    /// The body, frame and joint of each sample that was edited, or that a repair singled out as faulty. Those that
    /// only a repair of the whole take moved are not among them.
    pub fn marked_points(&self) -> HashSet<[usize; 3]> {
        let edited = self.edits.iter().flat_map(Applied::changed_samples);
        let bodies = self.take.bodies.iter().enumerate().filter(|_| !self.changes.is_empty());
        let all = bodies.flat_map(|(index, body)| iproduct!([index], body.frames(), 0..body.joint_count()));
        let repaired = all.map(Into::into).filter(|&sample| self.changes_at(sample).any(|change| change.singles_out));
        edited.map(|[body, frame, joint]| [body, self.new_frames[frame], joint]).chain(repaired).collect()
    }

    fn changes_at(&self, [body, frame, joint]: [usize; 3]) -> impl Iterator<Item = &Change> {
        let recorded = self.recorded_frame(frame);
        self.changes.iter().filter(move |change| {
            let own_frame = if change.has_lost_frames { Some(frame) } else { recorded };
            own_frame.is_some_and(|frame| change.edits.includes(body, frame, joint))
        })
    }

    fn has_lost_frames(&self) -> bool {
        self.take.frame_count() > self.new_frames.len()
    }
}
