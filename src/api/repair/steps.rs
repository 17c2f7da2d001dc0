//! The steps of a repair, in the order in which each leaves the best data for the next. Each runs at most once.

use super::notes::{self, Moves};
use super::{Draft, Repair};
use crate::analysis::repair::{self, Parts, Refined};
use crate::analysis::words::count;
use crate::body::mean::Mean;
use crate::model::Fix;

pub const STEPS: [fn(&mut Draft); 8] = [unswap, despike, strays, fill_gaps, low_pass, sunken, refine, ground];

/// Seconds. `--repair` and `--clean` fill each gap for which `check` offers a fix.
const IMPLIED_GAP_S: f64 = 0.5;

fn unswap(draft: &mut Draft) {
    if draft.flags.demand(Repair::Unswap).is_some() {
        let (done, moves) = draft.replace(Repair::Unswap, repair::unswap);
        draft.note(Repair::Unswap, notes::swaps_undone(done, moves), "Found no swaps.");
    }
}

fn despike(draft: &mut Draft) {
    if draft.flags.demand(Repair::Despike).is_some() {
        let (spikes, moves) = draft.replace(Repair::Despike, repair::despike);
        let done = moves.map(|Moves { points, largest, .. }| {
            format!("Removed {}, moving {points} by up to {largest}.", count(spikes, "spike"))
        });
        draft.note(Repair::Despike, done, "Found no spikes.");
    }
}

/// Gross faults go before `refine`, which would share them out among good joints.
fn strays(draft: &mut Draft) {
    if draft.flags.as_needed || draft.flags.demand(Repair::FixBones).is_some() {
        let (places, moves) = draft.replace(Repair::FixBones, |editor| {
            (0..editor.take().bodies.len()).flat_map(|body| repair::restore_strays(editor, body)).sum()
        });
        let done = moves.map(|moves| format!("Restored the length of bones in {}, {moves}.", count(places, "place")));
        draft.note(Repair::FixBones, done, "");
    }
}

fn fill_gaps(draft: &mut Draft) {
    let flags = draft.flags;
    if flags.demand(Repair::FillGaps).is_some() {
        let usual_s = if flags.as_needed || flags.clean { IMPLIED_GAP_S } else { Fix::USUAL_GAP_S };
        let longest_s = flags.fill_gaps.flatten().unwrap_or(usual_s);
        let lost = repair::add_lost_frames(&mut draft.take, longest_s);
        let (added, long_skips) = (lost.added(), lost.long_skips);
        draft.renumber(lost.recorded_frames);
        let (filled, moves) = draft.replace(Repair::FillGaps, |editor| repair::fill_gaps(editor, longest_s));
        let done = moves.map(|moves| notes::gaps_filled(filled, &moves, added));
        draft.note(Repair::FillGaps, done, "Filled no gaps.");
        draft.note(Repair::FillGaps, notes::gaps_left(filled, long_skips, longest_s), "");
    }
}

fn low_pass(draft: &mut Draft) {
    if let Some(cutoff_hz) = draft.flags.smooth.flatten() {
        let ((), moves) = draft.reshape(Repair::Smooth, |editor| repair::low_pass(editor, cutoff_hz));
        let done = moves.map(|moves| format!("Smoothed at {cutoff_hz} Hz, {moves}."));
        draft.note(Repair::Smooth, done, "Found nothing to smooth.");
    }
}

fn sunken(draft: &mut Draft) {
    if let Some(demand) = draft.flags.demand(Repair::LockFeet) {
        let ((), moves) = draft.reshape(Repair::LockFeet, |editor| {
            (0..editor.take().bodies.len()).for_each(|body| _ = repair::raise_sunken(editor, body, demand));
        });
        draft.note(Repair::LockFeet, moves.map(|moves| format!("Raised feet that sank into the floor, {moves}.")), "");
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
    if let Some(&first) = applied.first() {
        let noise = bodies.iter().map(|body| body.noise).fold(0.0, f32::max);
        let mean_move = Mean::pooled(bodies.iter().map(|body| body.moves)).unwrap_or(0.0);
        draft.note(first, Some(notes::refined(draft.ruler(), &applied, noise, mean_move)), "");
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
