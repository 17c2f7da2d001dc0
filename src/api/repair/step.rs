//! One repair as it is to be applied to one take.

use super::changes::Change;
use super::notes::{Outcome, Wording};
use super::{Changes, Note, Repair, RepairFlags};
use crate::analysis::repair::{self, Editor, Refusal, Scope};
use crate::model::{Finding, Fix, Recording, Severity};

pub struct Step<'a> {
    pub repair: Repair,
    /// Whether the user named it. If not, it mends its findings and no more.
    pub is_chosen: bool,
    /// Whether `--repair` was given.
    as_needed: bool,
    findings: Vec<&'a Finding>,
    longest_gap_s: f64,
    cutoff_hz: f64,
}

impl<'a> Step<'a> {
    /// None if neither a flag nor a finding asks for the repair.
    pub fn plan(repair: Repair, flags: &RepairFlags, cutoff_hz: f64, findings: &'a [Finding]) -> Option<Self> {
        let calls_for_it = |finding: &&Finding| match finding.fix.and_then(Repair::for_fix) {
            // A swap hides the spikes within it.
            Some(Repair::Unswap) => matches!(repair, Repair::Unswap | Repair::Despike),
            // A note is within what the sensor always does, and no reason to reshape what it recorded.
            Some(named) => named == repair && (repair.replaces_samples() || finding.severity > Severity::Note),
            None => false,
        };
        let findings: Vec<&Finding> = findings.iter().filter(calls_for_it).collect();
        let gaps = findings.iter().filter_map(|finding| match finding.fix {
            Some(Fix::FillGaps { seconds }) if flags.as_needed => Some(f64::from(seconds)),
            _ => None,
        });
        let is_chosen = flags.has(repair);
        let longest_gap_s = flags.fill_gaps.flatten().unwrap_or(gaps.fold(Fix::USUAL_GAP_S, f64::max));
        let is_wanted = is_chosen || (flags.as_needed && !findings.is_empty());
        is_wanted.then_some(Self { repair, is_chosen, as_needed: flags.as_needed, findings, longest_gap_s, cutoff_hz })
    }

    /// Jitter hides the length of the bones that it shakes, so a wrong length may show only in the `findings` after it.
    pub fn follow_up<'b>(&self, findings: &'b [Finding]) -> Option<Step<'b>> {
        let flags =
            RepairFlags { as_needed: self.as_needed && self.repair == Repair::Smooth, ..RepairFlags::default() };
        Step::plan(Repair::FixBones, &flags, self.cutoff_hz, findings)
    }

    /// There is no note where a repair that nobody named finds nothing to do.
    pub fn apply(&self, take: &mut Recording, changes: &mut Changes) -> Option<Note> {
        let scope = if self.is_chosen { Scope::Everywhere } else { Scope::Within(&self.findings) };
        let lost = (self.repair == Repair::FillGaps).then(|| repair::add_lost_frames(take, self.longest_gap_s));
        let mut editor = Editor::new(take);
        let mut refusals = Vec::new();
        let outcome = match self.repair {
            Repair::Unswap => Outcome::Unswapped(repair::unswap(&mut editor)),
            Repair::Despike => Outcome::Despiked(repair::despike(&mut editor)),
            Repair::FillGaps => {
                let lost = lost.unwrap_or_default();
                let filled = repair::fill_gaps(&mut editor, self.longest_gap_s);
                let outcome = Outcome::Filled {
                    filled,
                    lost_frames: lost.added(),
                    long_skips: lost.long_skips,
                    longest_s: self.longest_gap_s,
                };
                changes.recorded_frames = lost.recorded_frames;
                outcome
            }
            Repair::Smooth => {
                repair::smooth(&mut editor, self.cutoff_hz, scope);
                Outcome::Smoothed { cutoff_hz: self.cutoff_hz }
            }
            Repair::FixBones => {
                self.for_each_body(&mut editor, &mut refusals, |editor, body| {
                    // Gross faults go first, or the least movement would share them out among good joints.
                    repair::fix_bones(editor, body, Scope::Within(&self.findings))?;
                    if self.is_chosen { repair::fix_bones(editor, body, Scope::Everywhere) } else { Ok(()) }
                });
                Outcome::BonesFixed
            }
            Repair::Ground => {
                let grounded = repair::ground(&mut editor).inspect_err(|&why| refusals.push((None, why)));
                Outcome::Grounded(grounded.ok().flatten())
            }
            Repair::LockFeet => Outcome::Locked(self.for_each_body(&mut editor, &mut refusals, |editor, body| {
                repair::lock_feet(editor, body, &self.findings, scope)
            })),
        };
        let edits = editor.finish();
        let places = (!self.is_chosen).then_some(self.findings.len());
        let text = Wording { take, repair: self.repair, edits: &edits, places }.note(&outcome, &refusals);
        if edits.point_count() > 0 {
            // Locking the feet can carry the body through the whole rest of the take.
            let singles_out = self.repair.replaces_samples() || (!self.is_chosen && self.repair != Repair::LockFeet);
            let has_lost_frames = changes.recorded_frames.is_some();
            changes.steps.push(Change { repair: self.repair, edits, singles_out, has_lost_frames });
        } else if !self.is_chosen && refusals.is_empty() {
            return None;
        }
        Some(Note { repair: self.repair, text })
    }

    fn for_each_body<T>(
        &self,
        editor: &mut Editor,
        refusals: &mut Vec<(Option<usize>, Refusal)>,
        repair: impl Fn(&mut Editor, usize) -> Result<T, Refusal>,
    ) -> Vec<T> {
        let count = editor.take().bodies.len();
        let bodies = (0..count).filter(|&body| self.is_chosen || self.findings.iter().any(|one| one.body == body));
        let mut refuse = |body, why| refusals.push((Some(body).filter(|_| count > 1), why));
        bodies.filter_map(|body| repair(editor, body).map_err(|why| refuse(body, why)).ok()).collect()
    }
}
