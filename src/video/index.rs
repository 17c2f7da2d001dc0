//! When each frame of a clip is shown, and where decoding can start. It is read from the packets, with no decoding.

use std::path::Path;
use std::process::{Command, Stdio};

use super::ffmpeg;
use crate::error::Result;

/// What ffmpeg prints for a packet that has no timestamp.
const NO_TIME: i64 = i64::MIN;
/// The flags of a packet.
const KEYFRAME: u32 = 1;
/// An edit list hides the frames before a cut, though they are needed to decode those after it.
const DISCARDED: u32 = 4;
/// The version of the format library in ffmpeg 5.1, which renamed `-vsync`.
const FPS_MODE_SINCE: [u32; 2] = [59, 27];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Index {
    /// Seconds on the clip's own clock, in order.
    pub times: Vec<f64>,
    pub keyframe_times: Vec<f64>,
    /// Width and height before any turn that a phone has asked for.
    pub stored_size: [u32; 2],
    /// Whether the program is of a version that knows `-fps_mode`.
    pub has_fps_mode: bool,
    /// Whether some packets tell only when they are decoded, which may be a few frames before they are shown.
    pub has_decoding_times: bool,
}

/// The start of a command that reads a clip's first video stream on its own clock. A playlist cannot lead it to a URL.
pub fn reading(path: &Path, options: &str) -> Command {
    let mut command = ffmpeg::command(options);
    command.args(["-copyts", "-protocol_whitelist", "file", "-i"]).arg(ffmpeg::file_argument(path));
    command.args(["-map", "0:V:0"]).stdout(Stdio::piped());
    command
}

impl Index {
    pub fn read(path: &Path) -> Result<Self> {
        let mut command = reading(path, "-v error");
        command.args(["-c", "copy", "-f", "framecrc", "pipe:1"]);
        let output = ffmpeg::start(&mut command, "--video", "leave out --video")?.wait_with_output()?;
        let index = Self::parse(ffmpeg::lines(&output.stdout[..]));
        if index.times.is_empty() {
            let complaints = ffmpeg::complaints(ffmpeg::lines(&output.stderr[..]));
            return Err(ffmpeg::failure("the file holds no video that ffmpeg can read", &complaints));
        }
        Ok(index)
    }

    fn parse(listing: impl Iterator<Item = String>) -> Self {
        let (mut index, mut tick) = (Self { has_fps_mode: true, ..Self::default() }, 0.0);
        for line in listing {
            if let Some([numerator, denominator]) = pair_after(&line, "#tb 0: ", '/') {
                tick = f64::from(numerator) / f64::from(denominator);
            } else if let Some(size) = pair_after(&line, "#dimensions 0: ", 'x') {
                index.stored_size = size;
            } else if let Some(version) = pair_after(&line, "#software: Lavf", '.') {
                index.has_fps_mode = version >= FPS_MODE_SINCE;
            } else if let Some(([decoded, shown], flags)) = packet(&line) {
                index.has_decoding_times |= shown == NO_TIME;
                let time = if shown == NO_TIME { decoded } else { shown } as f64 * tick;
                index.times.extend((flags & DISCARDED == 0).then_some(time));
                index.keyframe_times.extend((flags & KEYFRAME != 0).then_some(time));
            }
        }
        index.put_in_order();
        index
    }

    pub fn put_in_order(&mut self) {
        for times in [&mut self.times, &mut self.keyframe_times] {
            times.sort_by(f64::total_cmp);
            times.dedup();
        }
    }
}

/// The index of the time that is nearest to `time`, of some in order.
pub fn nearest(times: &[f64], time: f64) -> usize {
    let after = times.partition_point(|&own| own < time);
    let is_before_nearer = after == times.len() || (after > 0 && time - times[after - 1] <= times[after] - time);
    after.saturating_sub(usize::from(is_before_nearer))
}

/// The first two of the numbers that follow `prefix`.
pub fn pair_after(text: &str, prefix: &str, separator: char) -> Option<[u32; 2]> {
    let mut numbers = text.strip_prefix(prefix)?.split(separator).map(|number| number.parse().ok());
    Some([numbers.next()??, numbers.next()??])
}

/// When a packet is decoded and shown, and its flags, from a line such as `0, -512, 2048, 512, 1789, 0x23c982d8, F=0x0`.
fn packet(line: &str) -> Option<([i64; 2], u32)> {
    let mut cells = line.strip_prefix("0,")?.split(',').map(str::trim);
    let (decoded, shown): (i64, i64) = (cells.next()?.parse().ok()?, cells.next()?.parse().ok()?);
    let flags = cells.find_map(|cell| u32::from_str_radix(cell.strip_prefix("F=0x")?, 16).ok());
    Some(([decoded, shown], flags.unwrap_or(KEYFRAME)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_are_in_the_order_of_showing_without_those_that_a_cut_hides() {
        let listing = "#software: Lavf58.76.100\n#tb 0: 1/4\n#dimensions 0: 320x180\n\
            0, -2, -1, 1, 4405, 0x7e, F=0x5\n0, -1, 1, 1, 17, 0x23, F=0x0\n0, 0, 0, 1, 8, 0x26, F=0x0, S=1, 1\n\
            0, 1, 2, 1, 4400, 0xcb";
        let index = Index::parse(listing.lines().map(String::from));
        assert_eq!((index.times, index.keyframe_times), (vec![0.0, 0.25, 0.5], vec![-0.25, 0.5]));
        assert_eq!((index.stored_size, index.has_fps_mode), ([320, 180], false));
    }

    #[test]
    fn a_time_belongs_to_the_nearest_frame() {
        assert_eq!([-9.0, 0.4, 0.6, 1.0, 9.0].map(|time| nearest(&[0.0, 1.0, 3.0], time)), [0, 0, 1, 1, 2]);
    }
}
