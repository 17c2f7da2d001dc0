//! A video file whose frames can be asked for by number, in any order.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::Picture;
use super::decoder::{Decoder, Stamp};
use super::index::{Index, nearest};
use crate::error::{Error, Result};
use crate::limits::MAX_PICTURE_SIDE;

/// Bytes of decoded pictures that are kept, so that stepping back is as quick as stepping on.
const KEPT_BYTES: usize = 128 << 20;
/// Up to this many frames ahead, reading on is quicker than starting ffmpeg again.
const NEAR_FRAMES: usize = 24;
/// Keyframes to go back by when a seek has landed after the wanted frame, as it may in an MPEG stream.
const RETREATS: [usize; 3] = [0, 1, 4];
/// Pictures are decoded at whole eighths of their size, so that resizing a window seldom starts ffmpeg again.
const SIZE_STEPS: f32 = 8.0;
/// The frames that are decoded to see whether the packets tell their times.
const TESTED_FRAMES: usize = 6;
/// A decoded frame is the one in the index that lies this near to it, in seconds.
const SAME_TIME_S: f64 = 2e-4;

/// `None` for a frame that is too damaged to decode.
pub type Decoded = Result<Option<Arc<Picture>>>;

#[derive(Debug)]
pub struct Clip {
    pub(super) path: PathBuf,
    pub(super) index: Index,
    /// As players show it, which for a phone's clip may be a quarter turn from how it is stored.
    upright_size: [u32; 2],
    /// Whether to ignore the turn that a phone has asked for, as some trackers do.
    pub(super) as_stored: bool,
    playback: Mutex<Playback>,
}

#[derive(Debug, Default)]
struct Playback {
    size: [u32; 2],
    /// With the number of the first frame that it has not yet passed.
    decoder: Option<(Decoder, usize)>,
    kept: BTreeMap<usize, Decoded>,
    last_asked: usize,
}

impl Clip {
    pub fn open(path: &Path) -> Result<Self> {
        if !path.metadata()?.is_file() {
            return Err(Error::new("--video needs a video file, such as clip.mp4"));
        }
        let (index, playback) = (Index::read(path)?, Mutex::default());
        let mut clip = Self { path: path.to_owned(), index, upright_size: [0; 2], as_stored: false, playback };
        if clip.index.stored_size.iter().any(|&side| side > MAX_PICTURE_SIDE) {
            return Err(Error::new(format!("the video is larger than the limit of {MAX_PICTURE_SIDE} pixels a side")));
        }
        let opening = clip.stamps(TESTED_FRAMES)?;
        let first = opening.first().ok_or_else(|| Error::new("ffmpeg could not decode any frame of the video"))?;
        clip.upright_size = first.size;
        // A stream may start with packets that cannot be decoded. Trackers count from the first one that can.
        clip.index.times.retain(|&time| time > first.time - SAME_TIME_S);
        let agrees = |(frame, stamp): (usize, &Stamp)| clip.frame_of(stamp) == Some(frame);
        if clip.index.has_decoding_times || !opening.iter().enumerate().all(agrees) {
            clip.index_by_decoding()?;
        }
        Ok(clip)
    }

    /// Seconds from the first frame to each.
    pub fn elapsed(&self) -> Vec<f64> {
        self.index.times.iter().map(|time| time - self.index.times[0]).collect()
    }

    pub fn size(&self) -> [u32; 2] {
        if self.as_stored { self.index.stored_size } else { self.upright_size }
    }

    /// A frame that is at least `width` pixels wide, or has its full size. It waits for ffmpeg if it has to.
    pub fn picture(&self, frame: usize, width: f32) -> Decoded {
        let share = (SIZE_STEPS * width / self.size()[0] as f32).ceil().clamp(1.0, SIZE_STEPS) / SIZE_STEPS;
        let size = self.size().map(|side| (side as f32 * share).ceil().max(1.0) as u32);
        let mut playback = self.playback.lock().unwrap_or_else(PoisonError::into_inner);
        if playback.size != size {
            *playback = Playback { size, ..Playback::default() };
        }
        if !playback.kept.contains_key(&frame) {
            let decoded = self.decode(frame, &mut playback).map_err(|error| error.in_file(self.path.display()));
            playback.keep(frame, decoded);
        }
        playback.last_asked = frame;
        playback.kept[&frame].clone()
    }

    fn decode(&self, frame: usize, playback: &mut Playback) -> Decoded {
        let is_near = |&(_, next): &(Decoder, usize)| (next..=next + NEAR_FRAMES).contains(&frame);
        if playback.decoder.as_ref().is_some_and(is_near) {
            return self.read_on_to(frame, playback);
        }
        let Index { times, keyframe_times, .. } = &self.index;
        let keyframe = keyframe_times.partition_point(|&time| time <= times[frame]).saturating_sub(1);
        // Whoever steps back once will do it again, and the frames since the keyframe are decoded anyway.
        let is_stepping_back = (frame + 1..=frame + NEAR_FRAMES).contains(&playback.last_asked);
        let since_keyframe = keyframe_times.get(keyframe).map_or(0, |&time| frame.saturating_sub(nearest(times, time)));
        let first = frame - if is_stepping_back { since_keyframe.min(playback.room() - 1).min(NEAR_FRAMES) } else { 0 };
        let from = first.checked_sub(1).map(|before| times[before].midpoint(times[first]));
        for keyframe in RETREATS.map(|retreat| keyframe.saturating_sub(retreat)) {
            let start = (keyframe > 0).then(|| keyframe_times[keyframe]);
            playback.decoder = Some((Decoder::start(self, start, from, playback.size)?, first));
            match self.read_on_to(frame, playback) {
                Ok(None) | Err(_) if start.is_some() => {}
                decoded => return decoded,
            }
        }
        Ok(None)
    }

    /// Keeps the frames that it passes.
    fn read_on_to(&self, wanted: usize, playback: &mut Playback) -> Decoded {
        while let Some((mut decoder, _)) = playback.decoder.take()
            && let Some((stamp, picture)) = decoder.next_frame()?
        {
            let (frame, picture) = (nearest(&self.index.times, stamp.time), Arc::new(picture));
            playback.decoder = Some((decoder, frame + 1));
            if self.frame_of(&stamp).is_none() {
                continue;
            } else if frame == wanted {
                return Ok(Some(picture));
            }
            playback.keep(frame, Ok(Some(picture)));
            if frame > wanted {
                break;
            }
        }
        Ok(None)
    }

    fn frame_of(&self, stamp: &Stamp) -> Option<usize> {
        let frame = nearest(&self.index.times, stamp.time);
        ((self.index.times.get(frame)? - stamp.time).abs() < SAME_TIME_S).then_some(frame)
    }

    /// For a file whose packets do not say when they are shown, as in some AVI files, or hold half a frame each.
    fn index_by_decoding(&mut self) -> Result<()> {
        let stamps = self.stamps(usize::MAX)?;
        let timed = stamps.iter().filter(|stamp| stamp.time.is_finite());
        self.index.times = timed.clone().map(|stamp| stamp.time).collect();
        self.index.keyframe_times = timed.filter(|stamp| stamp.is_keyframe).map(|stamp| stamp.time).collect();
        self.index.put_in_order();
        if self.index.times.len() < stamps.len() {
            return Err(Error::new("some frames of the video have no time of their own, so they cannot be told apart")
                .hint("convert it first, as with: ffmpeg -i clip.avi clip.mp4"));
        }
        Ok(())
    }

    fn stamps(&self, most: usize) -> Result<Vec<Stamp>> {
        let mut decoder = Decoder::start(self, None, None, [2, 2])?;
        std::iter::from_fn(|| decoder.next_frame().transpose()).take(most).map(|frame| Ok(frame?.0)).collect()
    }
}

impl Playback {
    /// How many pictures may be kept.
    fn room(&self) -> usize {
        (KEPT_BYTES / (4 * self.size[0] as usize * self.size[1] as usize)).max(1)
    }

    /// Makes room by dropping the frames that are furthest from this one.
    fn keep(&mut self, frame: usize, decoded: Decoded) {
        self.kept.insert(frame, decoded);
        while self.kept.len() > self.room() {
            let ends = [self.kept.keys().next(), self.kept.keys().next_back()];
            let furthest = ends.into_iter().flatten().copied().max_by_key(|end| end.abs_diff(frame));
            self.kept.remove(&furthest.unwrap_or(frame));
        }
    }
}
