//! Timestamps that skip, repeat or run backwards.

use std::ops::Range;

use super::gap::filling;
use super::rule::{Findings, TOO_SHORT};
use super::rules::{COARSE_CLOCK_SHARE, MANY_FRAMES, WARNING_FACTOR};
use crate::analysis::words;
use crate::body::runs::runs;
use crate::body::sampling::Sampling;
use crate::model::{Finding, Fix, Kind, Recording, TimestampFault};

pub fn check(take: &Recording) -> [(Kind, Findings); 2] {
    let sampling = &Sampling::of(take);
    let (gaps, order) = match take.frame_count() {
        _ if !take.reading.has_timestamps => {
            let discarded = take.reading.discarded_timestamps.map(|fault| vec![discarded(take, fault)]);
            let reason = if discarded.is_some() { "the timestamps are unusable" } else { "the take has no timestamps" };
            (Err(reason), discarded.ok_or(reason))
        }
        ..3 => (Err(TOO_SHORT), Err(TOO_SHORT)),
        _ => (Ok(gaps(take, sampling)), Ok(order(take, sampling))),
    };
    [(Kind::TimeGap, gaps), (Kind::TimeOrder, order)]
}

fn discarded(take: &Recording, fault: TimestampFault) -> Finding {
    let cause = match fault {
        TimestampFault::AllEqual => "every frame has the same timestamp",
        TimestampFault::Backwards => "the timestamps run backwards, so the rows may be in reverse order",
    };
    let fps = take.reading.fps;
    let message = format!("{cause}; skelplay assumed {fps:.0} frames a second instead");
    finding(Kind::TimeOrder, true, None, (take.frame_count() as f64, 0.0), message).fixed_by(Fix::Rate { fps })
}

fn gaps(take: &Recording, sampling: &Sampling) -> Vec<Finding> {
    let gaps = sampling.lost_frames(take).into_iter().map(|(frame, lost)| {
        let step = take.times()[frame] - take.times()[frame - 1];
        let message =
            format!("the timestamps skip {}, losing about {}", words::seconds(step), words::count(lost, "frame"));
        let (frames, measure) = (Some(frame - 1..frame + 1), (step, sampling.longest_step()));
        finding(Kind::TimeGap, lost >= MANY_FRAMES, frames, measure, message).fixed_by(filling(step - sampling.step))
    });
    let limit = f64::from(WARNING_FACTOR) * sampling.step;
    let uneven = (sampling.long_step > limit).then(|| {
        let [usual, long] = [sampling.step, sampling.long_step].map(words::seconds);
        let message =
            format!("the frame rate is uneven: most frames last {usual}, but one in ten lasts {long} or more");
        finding(Kind::TimeGap, false, None, (sampling.long_step, limit), message)
    });
    gaps.chain(uneven).collect()
}

fn order(take: &Recording, sampling: &Sampling) -> Vec<Finding> {
    let (times, frames) = (take.times(), 1..take.frame_count());
    let backward = runs(frames.clone(), 0, |frame| times[frame] < times[frame - 1]).into_iter().map(|frames| {
        let by = times[frames.start - 1] - times[frames.end - 1];
        let message = format!("the timestamps step back by {}", words::seconds(by));
        finding(Kind::TimeOrder, true, Some(frames), (by, 0.0), message)
    });
    let still = runs(frames.clone(), 0, |frame| times[frame] == times[frame - 1]);
    let share = still.iter().map(Range::len).sum::<usize>() as f32 / frames.len() as f32;
    if share > COARSE_CLOCK_SHARE && still.len() > 1 {
        let (tick, share_text) = (words::seconds(sampling.step), words::percent(share));
        let message = format!("the clock ticks only every {tick}, so {share_text} of the timestamps repeat");
        let coarse = finding(Kind::TimeOrder, false, None, (share.into(), COARSE_CLOCK_SHARE.into()), message);
        return backward.chain([coarse]).collect();
    }
    let repeated = still.into_iter().map(|frames| {
        let (count, message) = (frames.len() as f64, format!("{} frames have the same timestamp", frames.len() + 1));
        finding(Kind::TimeOrder, frames.len() >= MANY_FRAMES, Some(frames), (count, 0.0), message)
            .fixed_by(Fix::Rate { fps: take.reading.fps })
    });
    backward.chain(repeated).collect()
}

fn finding(kind: Kind, matters: bool, frames: Option<Range<usize>>, measure: (f64, f64), message: String) -> Finding {
    Finding::warning(kind, frames, (measure.0 as f32, measure.1 as f32), message).only_a_note_if(!matters)
}
