//! Repairing a take, and saying what changed.

mod changes;
mod flags;
mod notes;
mod steps;

use changes::Change;
pub use changes::Changes;
pub use flags::{Repair, RepairFlags};
use notes::Moves;

use super::check::check;
pub use crate::analysis::repair::Samples;
use crate::analysis::repair::{Editor, Edits, Refusal, require_cutoff};
use crate::analysis::words::Ruler;
use crate::error::Result;
use crate::interrupt;
use crate::model::{Recording, Report};

#[derive(Debug, Clone)]
pub struct Repaired {
    /// It has more frames than the recording if lost frames were put back.
    pub take: Recording,
    pub notes: Vec<Note>,
    pub before: Report,
    pub after: Report,
    pub changes: Changes,
}

/// What one repair did, or why it did nothing.
#[derive(Debug, Clone, PartialEq)]
pub struct Note {
    pub repair: Repair,
    /// One or more whole sentences.
    pub text: String,
}

/// A repair that could not apply: to which body, unless to the whole take, and why.
type Refused = (Repair, Option<usize>, Refusal);

/// A take on its way through the steps.
struct Draft<'a> {
    flags: &'a RepairFlags,
    take: Recording,
    left: Vec<Samples>,
    notes: Vec<Note>,
    refusals: Vec<Refused>,
    changes: Changes,
}

/// Repairs a copy of a take. A repair that cannot apply changes nothing, and says so in a note.
/// None of the samples `left` is taken for a swap, a spike, a stray point or a gap to fill.
pub fn repair(recorded: &Recording, flags: &RepairFlags, left: &[Samples]) -> Result<Repaired> {
    flags.smooth.flatten().map_or(Ok(()), |cutoff_hz| require_cutoff(recorded, cutoff_hz))?;
    let before = check(recorded, &[]);
    let (notes, refusals, changes) = Default::default();
    let mut draft = Draft { flags, take: recorded.clone(), left: left.to_vec(), notes, refusals, changes };
    if !recorded.bodies.is_empty() {
        for step in steps::STEPS {
            interrupt::checkpoint();
            step(&mut draft);
        }
    }
    let Draft { take, mut notes, refusals, changes, .. } = draft;
    notes.extend(notes::refused(&take, &refusals));
    let after = if changes.is_empty() { before.clone() } else { check(&take, &[]) };
    Ok(Repaired { take, notes, before, after, changes })
}

impl Draft<'_> {
    /// Applies a repair that singles out faulty samples.
    fn replace<T>(&mut self, repair: Repair, apply: impl FnOnce(&mut Editor) -> T) -> (T, Option<Moves>) {
        let left = self.left.clone();
        let (done, edits) = self.edit(|editor| apply(editor.leaving(left)));
        (done, self.record(&[repair], edits, true))
    }

    /// Applies a repair that may move any sample.
    fn reshape<T>(&mut self, repair: Repair, apply: impl FnOnce(&mut Editor) -> T) -> (T, Option<Moves>) {
        let (done, edits) = self.edit(apply);
        (done, self.record(&[repair], edits, false))
    }

    fn edit<T>(&mut self, apply: impl FnOnce(&mut Editor) -> T) -> (T, Edits) {
        let mut editor = Editor::new(&mut self.take);
        (apply(&mut editor), editor.finish())
    }

    /// None if nothing was changed.
    fn record(&mut self, repairs: &[Repair], edits: Edits, singles_out: bool) -> Option<Moves> {
        let (moves, has_lost_frames) = (Moves::of(self.ruler(), &edits)?, self.changes.recorded_frames.is_some());
        let change = |&repair| Change { repair, edits: edits.clone(), singles_out, has_lost_frames };
        self.changes.steps.extend(repairs.iter().map(change));
        Some(moves)
    }

    /// Follows lost frames being put back.
    fn renumber(&mut self, recorded_frames: Option<Vec<Option<usize>>>) {
        if let Some(all) = recorded_frames.as_ref().filter(|_| !self.left.is_empty()) {
            let renumbered: Vec<usize> = (0..all.len()).filter(|&frame| all[frame].is_some()).collect();
            let new = |frame: usize| renumbered.get(frame).copied().unwrap_or(all.len());
            self.left.iter_mut().for_each(|(.., frames)| *frames = new(frames.start)..new(frames.end));
        }
        self.changes.recorded_frames = recorded_frames;
    }

    /// Says what was `done`. That there was nothing to do, `idle`, is said only of a repair that the user named.
    fn note(&mut self, repair: Repair, done: Option<String>, idle: &str) {
        let text = done.or_else(|| (self.flags.has(repair) && !idle.is_empty()).then(|| idle.into()));
        self.notes.extend(text.map(|text| Note { repair, text }));
    }

    fn ruler(&self) -> Ruler {
        Ruler::of(&self.take, &self.take.bodies[0])
    }
}

impl Repaired {
    /// The verdict before and after, and what is still wrong, in whole sentences.
    pub fn verdicts(&self) -> String {
        let (before, after) = (self.before.verdict.name(), self.after.verdict.name());
        let verdicts = match self.changes.is_empty() {
            true => format!("No sample was changed, and the verdict stays {after}."),
            false => format!("The verdict was {before} before the repair, and is {after} after it."),
        };
        match &self.after.reasons[..] {
            [] => verdicts,
            reasons => format!("{verdicts} What remains: {}.", reasons.join("; ")),
        }
    }
}
