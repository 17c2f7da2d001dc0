//! Which samples the repairs invented or moved.

use super::Repair;
use crate::analysis::repair::Edits;

/// Frames are those of the repaired take.
#[derive(Debug, Clone, Default)]
pub struct Changes {
    pub(super) steps: Vec<Change>,
    /// If lost frames were put back: each frame's number in the recording, and none for those.
    pub(super) recorded_frames: Option<Vec<Option<usize>>>,
}

/// What one repair changed.
#[derive(Debug, Clone)]
pub(super) struct Change {
    pub repair: Repair,
    pub edits: Edits,
    /// Whether it changed faulty samples alone.
    pub singles_out: bool,
    /// Whether lost frames had been put back, so that its frames are numbered as in the repaired take.
    pub has_lost_frames: bool,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// The repairs that changed a sample, in the order in which they did.
    pub fn repairs_at(&self, body: usize, frame: usize, joint: usize) -> impl Iterator<Item = Repair> + '_ {
        self.steps_at(body, frame, joint).map(|step| step.repair)
    }

    /// Whether the recording had no point here.
    pub fn is_invented(&self, body: usize, frame: usize, joint: usize) -> bool {
        self.repairs_at(body, frame, joint).any(|repair| repair == Repair::FillGaps)
    }

    /// Whether a sample was singled out as faulty. Those that only a repair of the whole take moved are not.
    pub fn is_marked(&self, body: usize, frame: usize, joint: usize) -> bool {
        self.steps_at(body, frame, joint).any(|step| step.singles_out)
    }

    /// A frame's number in the recording; none for a lost frame that was put back.
    pub fn recorded_frame(&self, frame: usize) -> Option<usize> {
        self.recorded_frames.as_ref().map_or(Some(frame), |frames| *frames.get(frame)?)
    }

    fn steps_at(&self, body: usize, frame: usize, joint: usize) -> impl Iterator<Item = &Change> {
        self.steps.iter().filter(move |step| {
            let own_frame = if step.has_lost_frames { Some(frame) } else { self.recorded_frame(frame) };
            own_frame.is_some_and(|frame| step.edits.includes(body, frame, joint))
        })
    }
}
