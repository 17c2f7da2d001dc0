//! The steps of a repair, in the order in which each leaves the best data for the next. Each runs at most once.

use itertools::Itertools;

use super::notes::{self, Moves, Refused};
use super::{Change, Mended, Repair, RepairFlags};
use crate::analysis::edit::Operation;
use crate::analysis::repair::{self, Editor, Edits, Parts, Refined, Samples};
use crate::analysis::words::{Ruler, count};
use crate::body::mean::Mean;
use crate::interrupt;
use crate::model::Fix;

/// Seconds. `--repair` and `--clean` fill each gap for which `check` offers a fix.
const IMPLIED_GAP_S: f64 = 0.5;

/// A take on its way through the steps.
struct Draft<'a> {
    flags: &'a RepairFlags,
    mended: &'a mut Mended,
    refusals: Vec<Refused>,
}

pub fn apply(flags: &RepairFlags, mended: &mut Mended) {
    if mended.take.bodies.is_empty() {
        return;
    }
    let mut draft = Draft { flags, mended, refusals: Vec::new() };
    for step in [unswap, despike, strays, fill_gaps, low_pass, sunken, refine, ground] {
        interrupt::checkpoint();
        step(&mut draft);
    }
    draft.mended.notes.extend(notes::refused(&draft.mended.take, &draft.refusals));
}

impl Draft<'_> {
    /// Applies a repair that singles out faulty samples. It takes none of those of `--leave` for one.
    fn replace<T>(&mut self, repair: Repair, apply: impl FnOnce(&mut Editor) -> T) -> (T, Option<Moves>) {
        let mut left: Vec<Samples> = Vec::new();
        for edit in self.mended.edits.iter().filter(|edit| edit.operation == Operation::Leave) {
            let frames = self.mended.frames_of(edit.frames.clone());
            left.extend(edit.joints.iter().map(|&(body, joint)| (body, joint, frames.clone())));
        }
        let (done, edits) = self.edit(|editor| apply(editor.leaving(left)));
        (done, self.record(&[repair], edits, true))
    }

    /// Applies a repair that may move any sample.
    fn reshape<T>(&mut self, repair: Repair, apply: impl FnOnce(&mut Editor) -> T) -> (T, Option<Moves>) {
        let (done, edits) = self.edit(apply);
        (done, self.record(&[repair], edits, false))
    }

    fn edit<T>(&mut self, apply: impl FnOnce(&mut Editor) -> T) -> (T, Edits) {
        let mut editor = Editor::new(&mut self.mended.take);
        (apply(&mut editor), editor.finish())
    }

    /// None if nothing was changed.
    fn record(&mut self, repairs: &[Repair], edits: Edits, singles_out: bool) -> Option<Moves> {
        let (moves, has_lost_frames) = (Moves::of(self.ruler(), &edits)?, self.mended.has_lost_frames());
        let change = |&repair| Change { repair, edits: edits.clone(), singles_out, has_lost_frames };
        self.mended.changes.extend(repairs.iter().map(change));
        Some(moves)
    }

    /// Says what was `done`. That there was nothing to do, `idle`, is said only of a repair that the user named.
    fn note(&mut self, repair: Repair, done: Option<String>, idle: &str) {
        self.mended.notes.extend(done.or_else(|| self.flags.has(repair).then(|| idle.into())));
    }

    fn ruler(&self) -> Ruler {
        Ruler::of(&self.mended.take, &self.mended.take.bodies[0])
    }
}

fn unswap(draft: &mut Draft) {
    if draft.flags.demand(Repair::Unswap).is_some() {
        let (done, moves) = draft.replace(Repair::Unswap, repair::unswap);
        draft.note(Repair::Unswap, notes::swaps_undone(done, moves), "Found no swaps.");
    }
}

fn despike(draft: &mut Draft) {
    if draft.flags.demand(Repair::Despike).is_some() {
        let (spikes, moves) = draft.replace(Repair::Despike, repair::despike);
        let done = moves.map(|moves| format!("Removed {}, {}.", count(spikes, "spike"), moves.largest));
        draft.note(Repair::Despike, done, "Found no spikes.");
    }
}

/// Gross faults go before `refine`, which would share them out among good joints.
fn strays(draft: &mut Draft) {
    if draft.flags.as_needed || draft.flags.demand(Repair::FixBones).is_some() {
        let (places, moves) = draft.replace(Repair::FixBones, |editor| {
            (0..editor.take().bodies.len()).flat_map(|body| repair::restore_strays(editor, body)).sum()
        });
        let places = count(places, "place");
        let note = |moves: Moves| format!("Restored the length of bones in {places}, {}.", moves.in_full);
        draft.mended.notes.extend(moves.map(note));
    }
}

fn fill_gaps(draft: &mut Draft) {
    let flags = draft.flags;
    if flags.demand(Repair::FillGaps).is_some() {
        let usual_s = if flags.as_needed || flags.clean { IMPLIED_GAP_S } else { Fix::USUAL_GAP_S };
        let longest_s = flags.fill_gaps.flatten().unwrap_or(usual_s);
        let lost = repair::add_lost_frames(&mut draft.mended.take, longest_s);
        if let Some(frames) = &lost.recorded_frames {
            draft.mended.new_frames = frames.iter().positions(Option::is_some).collect();
        }
        let (filled, moves) = draft.replace(Repair::FillGaps, |editor| repair::fill_gaps(editor, longest_s));
        let done = moves.map(|moves| notes::gaps_filled(filled, &moves, lost.added()));
        draft.note(Repair::FillGaps, done, "Filled no gaps.");
        draft.mended.notes.extend(notes::gaps_left(filled, lost.long_skips, longest_s));
    }
}

fn low_pass(draft: &mut Draft) {
    if let Some(cutoff_hz) = draft.flags.smooth.flatten() {
        let ((), moves) = draft.reshape(Repair::Smooth, |editor| repair::low_pass(editor, cutoff_hz));
        let done = moves.map(|moves| format!("Smoothed at {cutoff_hz} Hz, {}.", moves.in_full));
        draft.note(Repair::Smooth, done, "Found nothing to smooth.");
    }
}

fn sunken(draft: &mut Draft) {
    if let Some(demand) = draft.flags.demand(Repair::LockFeet) {
        let ((), moves) = draft.reshape(Repair::LockFeet, |editor| {
            (0..editor.take().bodies.len()).for_each(|body| _ = repair::raise_sunken(editor, body, demand));
        });
        let note = |moves: Moves| format!("Raised feet that sank into the floor, {}.", moves.in_full);
        draft.mended.notes.extend(moves.map(note));
    }
}

fn refine(draft: &mut Draft) {
    let demand = |repair| draft.flags.demand(repair);
    let has_cutoff = draft.flags.smooth.flatten().is_some();
    let jitter = demand(Repair::Smooth).filter(|_| !has_cutoff);
    let wanted = Parts { jitter, bones: demand(Repair::FixBones), feet: demand(Repair::LockFeet) };
    if wanted == Parts::default() {
        return;
    }
    let (bodies, edits) = draft.edit(|editor| {
        (0..editor.take().bodies.len()).map(|body| repair::refine(editor, body, wanted)).collect::<Vec<Refined>>()
    });
    let mut applied = Vec::new();
    for (part, repair) in [Repair::Smooth, Repair::FixBones, Repair::LockFeet].into_iter().enumerate() {
        let outcomes = bodies.iter().filter_map(|Refined { parts, .. }| [parts.jitter, parts.bones, parts.feet][part]);
        applied.extend(outcomes.clone().any(|outcome| outcome.is_ok()).then_some(repair));
        draft.refusals.extend(outcomes.enumerate().filter_map(|(body, of)| Some((repair, Some(body), of.err()?))));
    }
    if !applied.is_empty() {
        let noise = bodies.iter().map(|body| body.noise).fold(0.0, f32::max);
        let mean_move = Mean::pooled(bodies.iter().map(|body| body.moves)).unwrap_or(0.0);
        draft.mended.notes.push(notes::refined(draft.ruler(), &applied, noise, mean_move));
        draft.record(&applied, edits, false);
    }
}

fn ground(draft: &mut Draft) {
    if let Some(demand) = draft.flags.demand(Repair::Ground) {
        match draft.reshape(Repair::Ground, |editor| repair::ground(editor, demand)).0 {
            Ok(done) => {
                let done = done.map(|done| notes::grounded(draft.ruler(), done));
                draft.note(Repair::Ground, done, "The floor is level and at y = 0 already.");
            }
            Err(why) => draft.refusals.push((Repair::Ground, None, why)),
        }
    }
}
