//! Repairing a take, and saying what changed.

mod changes;
mod flags;
mod notes;
mod step;

use std::borrow::Cow;

pub use changes::Changes;
pub use flags::{Repair, RepairFlags};
use step::Step;

use super::check::check;
use crate::analysis::repair::cutoff_for;
use crate::error::Result;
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

/// A take on its way through the repairs.
#[derive(Clone)]
struct Draft<'a> {
    take: Cow<'a, Recording>,
    report: Report,
    notes: Vec<Note>,
    changes: Changes,
}

/// Repairs a copy of a take. A repair that cannot apply changes nothing, and says so in its note.
pub fn repair(recorded: &Recording, flags: &RepairFlags) -> Result<Repaired> {
    let cutoff_hz = cutoff_for(recorded, flags.smooth.flatten())?;
    let before = check(recorded, &[]);
    let (notes, changes) = Default::default();
    let mut draft = Draft { take: Cow::Borrowed(recorded), report: before.clone(), notes, changes };
    // A spike or a swap also stretches bones and shakes, so what to reshape is decided once those are gone.
    for repairs in Repair::ALL.chunk_by(|a, b| a.replaces_samples() == b.replaces_samples()) {
        let findings = draft.report.findings.clone();
        let steps: Vec<Step> =
            repairs.iter().filter_map(|&repair| Step::plan(repair, flags, cutoff_hz, &findings)).collect();
        if !steps.is_empty() {
            draft = draft.unless_worse(&steps);
        }
    }
    if draft.report.verdict > before.verdict {
        draft = draft.without_late_spikes(flags, cutoff_hz);
    }
    let Draft { take, report: after, notes, changes } = draft;
    Ok(Repaired { take: take.into_owned(), notes, before, after, changes })
}

impl Draft<'_> {
    /// Takes the steps, but for any that the user did not name and that would make the take worse.
    fn unless_worse(self, steps: &[Step]) -> Self {
        if steps.iter().all(|step| step.is_chosen) {
            return self.after(steps);
        }
        let tried = self.clone().after(steps);
        // A filled gap may rightly uncover a fault beside it. Reshaping that adds faults has misread the take.
        let adds_faults = !steps[0].repair.replaces_samples() && tried.report.score > self.report.score;
        match steps {
            _ if tried.report.verdict <= self.report.verdict && !adds_faults => tried,
            [step] => {
                let note = Note { repair: step.repair, text: notes::withdrawn(step.repair) };
                Self { notes: [self.notes, vec![note]].concat(), ..self }
            }
            _ => steps.chunks(1).fold(self, Self::unless_worse),
        }
    }

    /// Bones of one length hide how noisy the sensor was, so jerks that passed for noise can stand out as spikes.
    fn without_late_spikes(self, flags: &RepairFlags, cutoff_hz: f64) -> Self {
        let flags = RepairFlags { fix_bones: flags.fix_bones, despike: true, ..RepairFlags::default() };
        let steps: Vec<Step> =
            Repair::ALL.into_iter().filter_map(|repair| Step::plan(repair, &flags, cutoff_hz, &[])).collect();
        let tried = self.clone().after(&steps);
        let note = Note { repair: Repair::Despike, text: notes::LATE_SPIKES.into() };
        if tried.report.verdict < self.report.verdict {
            Self { notes: [self.notes, vec![note]].concat(), ..tried }
        } else {
            self
        }
    }

    fn after(mut self, steps: &[Step]) -> Self {
        let changed_before = self.changes.steps.len();
        self.notes.extend(steps.iter().filter_map(|step| step.apply(self.take.to_mut(), &mut self.changes)));
        if self.changes.steps.len() > changed_before {
            self.report = check(&self.take, &[]);
            let findings = self.report.findings.clone();
            if let Some(next) = steps.iter().find_map(|step| step.follow_up(&findings)) {
                return self.after(&[next]);
            }
        }
        self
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
