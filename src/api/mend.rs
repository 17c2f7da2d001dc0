//! The part of a recipe that changes samples: the edits by hand, and then the repairs.

use std::borrow::Cow;
use std::collections::HashSet;

use super::recipe::Recipe;
use super::repair::{Changes, Repair, Repaired, repair};
use crate::analysis::edit::{self, Applied, Operation};
use crate::error::Result;
use crate::flags::Flags;
use crate::model::{Recording, Report};

pub struct Mended {
    /// It has more frames than the recording if lost frames were put back.
    pub take: Recording,
    pub edits: Vec<Applied>,
    /// What the repairs did, in whole sentences.
    pub notes: Vec<String>,
    /// Before and after the repairs, if any were asked for.
    pub reports: Option<[Report; 2]>,
    pub changes: Changes,
}

impl Recipe {
    /// Whether any sample of the take may change.
    pub fn mends(&self) -> bool {
        !self.repairs.is_empty() || !self.edits.0.is_empty()
    }

    /// The whole take with its edits and repairs, before anything is left out. The window shows this.
    pub fn mend(&self, recorded: &Recording) -> Result<Mended> {
        let mut edited = Cow::Borrowed(recorded);
        let edits = if self.edits.0.is_empty() { Vec::new() } else { edit::apply(edited.to_mut(), &self.edits.0)? };
        if self.repairs.is_empty() {
            let (notes, reports, changes) = Default::default();
            return Ok(Mended { take: edited.into_owned(), edits, notes, reports, changes });
        }
        let left = edits.iter().filter(|edit| edit.operation == Operation::Leave);
        let left = left.flat_map(|edit| edit.joints.iter().map(|&(body, joint)| (body, joint, edit.frames.clone())));
        let repaired = repair(&edited, &self.repairs, &Vec::from_iter(left))?;
        let notes = repaired.notes.iter().map(|note| note.text.clone()).chain([repaired.verdicts()]).collect();
        let Repaired { take, before, after, changes, .. } = repaired;
        Ok(Mended { take, edits, notes, reports: Some([before, after]), changes })
    }

    /// What it does to a take, in a few words for each part.
    pub fn purposes(&self) -> Vec<String> {
        let parts = [
            (!self.edits.0.is_empty(), "Make the edits by hand"),
            (self.repairs.clean, "Clean the movement"),
            (self.repairs.as_needed, "Replace points that are lost or impossible"),
        ];
        let repairs = Repair::ALL.map(|repair| (self.repairs.has(repair), repair.purpose()));
        let purposes =
            parts.into_iter().chain(repairs).filter(|(is_on, _)| *is_on).map(|(_, text)| text.to_lowercase());
        let reading = Some(self.reading.words()).filter(|words| !words.is_empty());
        reading.map(|words| format!("read with {}", words.join(" "))).into_iter().chain(purposes).collect()
    }
}

impl Mended {
    /// The flags that changed a sample of `take`, without their dashes, in the order in which they did.
    pub fn causes_at(&self, body: usize, frame: usize, joint: usize) -> impl Iterator<Item = &'static str> {
        let recorded = self.changes.recorded_frame(frame);
        let changed_it = move |edit: &&Applied| recorded.is_some_and(|frame| edit.changed.includes(body, frame, joint));
        let edits = self.edits.iter().filter(changed_it).map(|edit| edit.operation.name());
        edits.chain(self.changes.repairs_at(body, frame, joint).map(Repair::name))
    }

    /// The body, frame and joint of each sample that was edited, or that a repair singled out.
    pub fn marked_points(&self, recorded: &Recording) -> HashSet<[usize; 3]> {
        let is_renumbered = self.take.frame_count() != recorded.frame_count();
        let shown = |frame: usize| if is_renumbered { self.take.frame_at(recorded.elapsed()[frame]) } else { frame };
        let edited = self.edits.iter().flat_map(Applied::changed_samples);
        let bodies = self.take.bodies.iter().enumerate().filter(|_| !self.changes.is_empty());
        let all = bodies.flat_map(|(index, body)| {
            body.frames().flat_map(move |frame| (0..body.joint_count()).map(move |joint| [index, frame, joint]))
        });
        let repaired = all.filter(|&[body, frame, joint]| self.changes.is_marked(body, frame, joint));
        edited.map(|[body, frame, joint]| [body, shown(frame), joint]).chain(repaired).collect()
    }
}
