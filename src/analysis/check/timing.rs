//! Timestamps that skip, repeat or run backwards.

use std::ops::Range;

use super::Outcome;
use crate::analysis::clock::Clock;
use crate::analysis::runs::{Spans, runs};
use crate::analysis::words;
use crate::model::{Finding, Kind, Recording, Severity};

/// A step this many times the usual one has lost a frame.
const GAP_FACTOR: f64 = 1.75;
/// Where the clock is uneven, it also has to be this many times the take's long steps.
const UNEVEN_FACTOR: f64 = 1.5;
/// Losing fewer frames than this is only a note: interpolation makes up for them.
const MANY_FRAMES: f64 = 2.5;
/// A clock that stands still in more than this share of the frames ticks more slowly than they come.
const COARSE_SHARE: f32 = 0.2;
/// A clock is uneven if one step in ten is this many times the usual one.
const UNEVEN_CLOCK: f64 = 1.6;

pub fn check(take: &Recording, clock: &Clock) -> [(Kind, Outcome); 2] {
    let (gaps, order) = match take.frame_count() {
        _ if !take.reading.has_timestamps => (Err("no timestamps"), Err("no timestamps")),
        ..3 => (Err("too few frames"), Err("too few frames")),
        _ => (Ok(gaps(take, clock)), Ok(order(take, clock))),
    };
    [(Kind::TimeGap, gaps), (Kind::TimeOrder, order)]
}

fn gaps(take: &Recording, clock: &Clock) -> Vec<Finding> {
    let (times, frames) = (take.times(), 1..take.frame_count());
    let limit = (GAP_FACTOR * clock.step).max(UNEVEN_FACTOR * clock.long_step);
    // A row out of its place makes long steps on both sides of the backward one.
    let backward = frames.clone().filter(|&frame| times[frame] < times[frame - 1]);
    let disordered: Spans = backward.map(|frame| frame.saturating_sub(2)..frame + 3).collect();
    let steps = frames.map(|frame| (frame, times[frame] - times[frame - 1]));
    let long = steps.filter(|&(frame, step)| step > limit && !disordered.covers(frame..frame + 1));
    let gaps = long.map(|(frame, step)| {
        let lost = step / clock.step - 1.0;
        let about = words::count(lost.round() as usize, "frame");
        let message = format!("the clock skips {}, losing about {about}", words::seconds(step));
        finding(Kind::TimeGap, lost >= MANY_FRAMES, Some(frame - 1..frame + 1), (step, limit), message)
    });
    let uneven = (clock.long_step > UNEVEN_CLOCK * clock.step).then(|| {
        let [usual, long] = [clock.step, clock.long_step].map(words::seconds);
        let message = format!("frames come unevenly: usually after {usual}, but one in ten after {long} or more");
        finding(Kind::TimeGap, false, None, (clock.long_step, UNEVEN_CLOCK * clock.step), message)
    });
    gaps.chain(uneven).collect()
}

fn order(take: &Recording, clock: &Clock) -> Vec<Finding> {
    let (times, frames) = (take.times(), 1..take.frame_count());
    let backward = runs(frames.clone(), 0, |frame| times[frame] < times[frame - 1]).into_iter().map(|frames| {
        let by = times[frames.start - 1] - times[frames.end - 1];
        let message = format!("time runs backwards by {}", words::seconds(by));
        finding(Kind::TimeOrder, true, Some(frames), (by, 0.0), message)
    });
    let still = runs(frames.clone(), 0, |frame| times[frame] == times[frame - 1]);
    let share = still.iter().map(Range::len).sum::<usize>() as f32 / frames.len() as f32;
    if share > COARSE_SHARE && still.len() > 1 {
        let (tick, share_text) = (words::seconds(clock.step), words::percent(share));
        let message = format!("the clock ticks only every {tick}, so {share_text} of the timestamps repeat");
        let coarse = finding(Kind::TimeOrder, false, None, (share.into(), COARSE_SHARE.into()), message);
        return backward.chain([coarse]).collect();
    }
    let repeated = still.into_iter().map(|frames| {
        let (count, message) = (frames.len() as f64, format!("{} frames have the same timestamp", frames.len() + 1));
        finding(Kind::TimeOrder, count >= MANY_FRAMES, Some(frames), (count, 0.0), message)
    });
    backward.chain(repeated).collect()
}

fn finding(kind: Kind, matters: bool, frames: Option<Range<usize>>, measure: (f64, f64), message: String) -> Finding {
    let severity = if matters { Severity::Warning } else { Severity::Note };
    let frames = frames.map(|frames| frames.start..=frames.end - 1);
    let (value, limit) = (measure.0 as f32, measure.1 as f32);
    Finding { kind, severity, body: 0, joints: vec![], frames, value, limit, message }
}
