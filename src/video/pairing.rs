//! Which frame of a clip each frame of a take was measured in.

use super::index::nearest;
use crate::model::{Basis, Recording, Topic};

/// Rates that differ by less than this share are one rate, as a script's 30 or 29 is a camera's 29.97.
const RATE_TOLERANCE: f64 = 0.035;
/// Trackers round their times to a millisecond.
const ROUNDING_S: f64 = 0.0011;
/// The share of a frame by which a step between computed times may differ from a whole number of frames.
const EVEN_STEP: f64 = 0.1;
/// Trackers often lose this many frames at the end of a clip.
const LOST_AT_END: usize = 2;

#[derive(Debug)]
pub struct Pairing {
    /// The take's own times, its elapsed times, and the number of the clip's frame at each.
    times: Vec<f64>,
    elapsed: Vec<f64>,
    frames: Vec<f64>,
}

/// The mean rate of a clip whose frames come at these times, unless it has only one.
pub fn mean_rate(clip: &[f64]) -> Option<f64> {
    Some((clip.len() - 1) as f64 / clip.last()?).filter(|rate| rate.is_normal())
}

impl Pairing {
    /// `take` is whole, and `clip` has the seconds from its first frame to each. A doubt comes with the pairing.
    pub fn new(take: &Recording, clip: &[f64], offset: i32) -> (Self, Option<String>) {
        let (frames, doubt) = frames_of(take, clip);
        let frames: Vec<f64> = frames.into_iter().map(|frame| frame + f64::from(offset)).collect();
        let without = frames.iter().filter(|frame| !(0.0..clip.len() as f64).contains(frame)).count();
        let beyond = (without > LOST_AT_END || without == frames.len()).then(|| {
            format!(
                "{without} of the take's {} frames lie outside the video, which has {} frames. \
                If they are out of step, shift the video with --video-offset",
                frames.len(),
                clip.len()
            )
        });
        let doubt = doubt.filter(|_| offset == 0).or(beyond);
        (Self { times: take.times().to_vec(), elapsed: take.elapsed().to_vec(), frames }, doubt)
    }

    /// The clip's frame for a frame of `part`, which is the take cut by `--from`, repaired or resampled.
    pub fn frame_for(&self, part: &Recording, frame: usize) -> Option<usize> {
        let first = self.times.iter().position(|time| Some(time) == part.times().first()).unwrap_or(0);
        let elapsed = self.elapsed[first] + part.elapsed().get(frame)?;
        let before = self.elapsed.partition_point(|&own| own <= elapsed).saturating_sub(1);
        let onward = self.elapsed.get(before + 1).map_or(0.0, |next| {
            let share = (elapsed - self.elapsed[before]) / (next - self.elapsed[before]);
            share * (self.frames[before + 1] - self.frames[before])
        });
        usize::try_from((self.frames[before] + onward).round() as i64).ok()
    }
}

fn frames_of(take: &Recording, clip: &[f64]) -> (Vec<f64>, Option<String>) {
    let (reading, count) = (&take.reading, take.frame_count());
    let row_by_row = || (0..count).map(|row| row as f64).collect();
    let Some(rate) = mean_rate(clip).filter(|_| count != clip.len()) else { return (row_by_row(), None) };
    let is_assumed = reading.decisions.iter().any(|one| one.topic == Topic::Fps && one.basis == Basis::Assumed);
    let is_clips = |fps: f64| (fps / rate - 1.0).abs() < RATE_TOLERANCE;

    if let Some([first, step]) = reading.frame_numbers {
        let numbers = take.times().iter().map(|time| first + (time * step * reading.fps).round());
        // A file that starts at 1, or has a number for the frame after the clip's last, counts from 1.
        let counts_from_one = first == 1.0 || (first > 0.0 && numbers.clone().next_back() == Some(clip.len() as f64));
        let frames = numbers.map(|number| number - f64::from(u8::from(counts_from_one)));
        return if is_assumed || is_clips(reading.fps) || is_clips(reading.fps * step) {
            (frames.collect(), None)
        } else {
            (frames.map(|frame| frame_at(clip, rate, frame / (reading.fps * step))).collect(), None)
        };
    }
    if !reading.has_timestamps && (is_assumed || is_clips(reading.fps)) {
        let doubt = (count.abs_diff(clip.len()) > LOST_AT_END).then(|| {
            format!(
                "The take has {count} frames and the video has {}, so they are paired from the start. \
                If the take covers the whole video, add --fps {:.3}",
                clip.len(),
                rate * count as f64 / clip.len() as f64
            )
        });
        return (row_by_row(), doubt);
    }
    (by_time(take, clip, rate, is_clips(reading.fps)), None)
}

fn by_time(take: &Recording, clip: &[f64], rate: f64, has_clips_rate: bool) -> Vec<f64> {
    let (first, length) = (take.times()[0], clip.len() as f64 / rate);
    // The times are the clip's own if they start within it, unless the take is as long as the clip and would stick out.
    let is_whole = (take.duration() - length).abs() * rate <= LOST_AT_END as f64 && first * rate > LOST_AT_END as f64;
    let start = if (0.0..length).contains(&first) && !is_whole { first } else { 0.0 };
    let times = take.elapsed().iter().map(|elapsed| start + elapsed);
    let in_clip = times.clone().filter(|&time| time <= clip[clip.len() - 1]);
    let are_clips_own = in_clip.into_iter().all(|time| (clip[nearest(clip, time)] - time).abs() < ROUNDING_S);
    let steps = take.elapsed().array_windows().map(|[before, after]| (after - before) * take.reading.fps);
    // Many scripts divide a frame's number by a rate. On an uneven clip, such times only stand for the numbers.
    if has_clips_rate && !are_clips_own && steps.clone().all(|step| (step - step.round()).abs() < EVEN_STEP) {
        let counted = std::iter::once(start * take.reading.fps).chain(steps).scan(0.0, |frame, step| {
            *frame += step.round();
            Some(*frame)
        });
        return counted.collect();
    }
    times.map(|time| frame_at(clip, rate, time)).collect()
}

/// The nearest frame, counting on past the clip's end.
fn frame_at(clip: &[f64], rate: f64, time: f64) -> f64 {
    let past_end = (time - clip[clip.len() - 1]).max(0.0);
    nearest(clip, time) as f64 + (past_end * rate).round()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Decision, Reading};

    fn steady(frames: u32, rate: f64) -> Vec<f64> {
        (0..frames).map(|frame| f64::from(frame) / rate).collect()
    }

    /// Ninety frames in three seconds, the first half of them twice as fast as the rest.
    fn uneven() -> Vec<f64> {
        (0..90).map(|frame| f64::from(if frame < 45 { frame } else { 2 * frame - 45 }) / 45.0).collect()
    }

    fn timed(times: &[f64], fps: f64) -> Recording {
        let mut take = Recording::new("take", Reading::in_world(fps), Vec::new());
        times.iter().for_each(|&time| _ = take.push_frame(time));
        take
    }

    fn untimed(frames: u32, fps: f64, basis: Basis) -> Recording {
        let mut take = timed(&steady(frames, fps), fps);
        take.reading.has_timestamps = false;
        take.reading.decisions.push(Decision::new(Topic::Fps, fps, basis, ""));
        take
    }

    fn paired(take: &Recording, clip: &[f64]) -> Vec<usize> {
        let (pairing, doubt) = Pairing::new(take, clip, 0);
        assert_eq!(doubt, None);
        (0..take.frame_count()).filter_map(|frame| pairing.frame_for(take, frame)).collect()
    }

    #[test]
    fn as_many_rows_as_frames_pair_one_to_one_whatever_their_times() {
        assert_eq!(paired(&timed(&steady(90, 7.0), 7.0), &uneven()), Vec::from_iter(0..90));
    }

    #[test]
    fn times_from_the_clip_find_their_frames_even_if_it_is_uneven() {
        let (clip, seen) = (uneven(), [10, 11, 44, 46, 80]);
        assert_eq!(paired(&timed(&seen.map(|frame| clip[frame]), 30.0), &clip), seen);
    }

    #[test]
    fn times_computed_from_a_rate_stand_for_frame_numbers() {
        assert_eq!(paired(&timed(&steady(80, 30.0)[5..], 30.0), &uneven()), Vec::from_iter(5..80));
        assert_eq!(paired(&timed(&steady(2999, 30.0), 30.0), &steady(3000, 29.97)), Vec::from_iter(0..2999));
    }

    #[test]
    fn a_slower_take_or_one_on_the_wall_clock_is_paired_by_time() {
        assert_eq!(paired(&untimed(4, 10.0, Basis::Flag), &steady(12, 30.0)), [0, 3, 6, 9]);
        assert_eq!(paired(&timed(&[1.7e9, 1.7e9 + 0.1, 1.7e9 + 0.2], 10.0), &steady(12, 30.0)), [0, 3, 6]);
    }

    #[test]
    fn frame_numbers_count_from_zero_or_from_one() {
        for (first, wanted) in [(0.0, [0, 2, 8]), (1.0, [0, 2, 8]), (6.0, [6, 8, 14]), (12.0, [11, 13, 19])] {
            let mut take = timed(&[0.0, 1.0 / 15.0, 4.0 / 15.0], 15.0);
            take.reading.frame_numbers = Some([first, 2.0]);
            assert_eq!(paired(&take, &steady(20, 30.0)), wanted);
        }
    }

    #[test]
    fn a_cut_take_and_an_offset_keep_their_place_in_the_clip() {
        let whole = untimed(90, 30.0, Basis::Assumed);
        let mut part = whole.clone();
        part.keep(40..60);
        let frames = [0, 7, -42].map(|offset| Pairing::new(&whole, &uneven(), offset).0.frame_for(&part, 1));
        assert_eq!(frames, [Some(41), Some(48), None]);
    }

    #[test]
    fn lengths_that_differ_raise_a_doubt_with_its_remedy() {
        let doubt = |take: Recording| Pairing::new(&take, &steady(90, 30.0), 0).1.unwrap();
        assert!(doubt(untimed(45, 30.0, Basis::Assumed)).ends_with("--fps 15.000"));
        assert!(doubt(timed(&steady(120, 30.0), 30.0)).starts_with("30 of the take's 120 frames"));
    }
}
