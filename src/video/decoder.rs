//! One run of ffmpeg that decodes a clip from some moment on. Each picture comes with its own timestamp, so which
//! frame it is never rests on where a seek happened to land.

use std::io::Read;
use std::process::{Child, ChildStdout};
use std::sync::mpsc::{Receiver, channel};
use std::thread::JoinHandle;

use super::index::{pair_after, reading};
use super::{Clip, Picture, ffmpeg};
use crate::error::Result;

/// The unit of the timestamps that ffmpeg is asked to report, in seconds.
const MICROSECOND: f64 = 1e-6;

/// What ffmpeg says about a frame.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stamp {
    pub time: f64,
    /// Before scaling.
    pub size: [u32; 2],
    pub is_keyframe: bool,
}

#[derive(Debug)]
pub struct Decoder {
    child: Child,
    size: [u32; 2],
    pixels: ChildStdout,
    stamps: Receiver<Stamp>,
    complaints: Option<JoinHandle<Vec<String>>>,
}

impl Decoder {
    /// It starts at the time of a `keyframe`, or else of the file. Frames before `from` are decoded but not sent.
    pub fn start(clip: &Clip, keyframe: Option<f64>, from: Option<f64>, size: [u32; 2]) -> Result<Self> {
        let ([width, height], turn) = (size, if clip.as_stored { "-noautorotate" } else { "" });
        let seek = keyframe.map(|time| format!("-seek_timestamp 1 -noaccurate_seek -ss {:.6}", time + MICROSECOND));
        let trim = from.map(|time| format!("trim=start_pts={:.0},", time / MICROSECOND)).unwrap_or_default();
        let mut command = reading(&clip.path, &format!("-loglevel level+info {turn} {}", seek.unwrap_or_default()));
        command.args(["-vf", &format!("settb=AVTB,{trim}showinfo=checksum=0,scale={width}:{height}:flags=bilinear")]);
        // Otherwise ffmpeg repeats and drops frames to make the rate steady.
        command.args([if clip.index.has_fps_mode { "-fps_mode" } else { "-vsync" }, "passthrough"]);
        command.args(["-pix_fmt", "rgba", "-f", "rawvideo", "pipe:1"]);

        let mut child = ffmpeg::start(&mut command, "--video", "leave out --video")?;
        let (pixels, log) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        let (sender, stamps) = channel();
        let complaints = std::thread::spawn(move || {
            let lines = ffmpeg::lines(log).inspect(|line| _ = Stamp::parse(line).map(|stamp| sender.send(stamp)));
            ffmpeg::complaints(lines.filter(|line| line.contains("[error]") || line.contains("[fatal]")))
        });
        Ok(Self { child, size, pixels, stamps, complaints: Some(complaints) })
    }

    /// `None` at the end of the clip.
    pub fn next_frame(&mut self) -> Result<Option<(Stamp, Picture)>> {
        let mut rgba = vec![0; 4 * self.size[0] as usize * self.size[1] as usize];
        if self.pixels.read_exact(&mut rgba).is_ok()
            && let Ok(stamp) = self.stamps.recv()
        {
            return Ok(Some((stamp, Picture { size: self.size, rgba })));
        }
        let complaints = self.complaints.take().and_then(|thread| thread.join().ok()).unwrap_or_default();
        match self.child.wait()? {
            status if status.success() => Ok(None),
            status => Err(ffmpeg::failure(format!("ffmpeg could not decode the video ({status})"), &complaints)),
        }
    }
}

impl Drop for Decoder {
    fn drop(&mut self) {
        ffmpeg::stop(&mut self.child);
    }
}

impl Stamp {
    /// From a line of the `showinfo` filter. A frame with no timestamp has a time that is not a number.
    fn parse(line: &str) -> Option<Self> {
        let (_, fields) = line.strip_prefix("[Parsed_showinfo")?.split_once(" n:")?;
        let value = |key: &str| fields.split_once(key)?.1.split_whitespace().next();
        let time = value(" pts:")?.parse().unwrap_or(f64::NAN) * MICROSECOND;
        Some(Self { time, size: pair_after(value(" s:")?, "", 'x')?, is_keyframe: value(" iskey:")? == "1" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_filters_line_about_a_frame_is_a_stamp() {
        let line =
            "[Parsed_showinfo_1 @ 0x5] [info] n:   1 pts:2000000 pts_time:2 sar:1/1 s:180x320 i:P iskey:1 type:I";
        assert_eq!(Stamp::parse(line), Some(Stamp { time: 2.0, size: [180, 320], is_keyframe: true }));
        assert_eq!(Stamp::parse(&format!("[info]     title : {line}")), None);
        assert_eq!(Stamp::parse("[Parsed_showinfo_1 @ 0x5] [info] config in time_base: 1/1000000"), None);
    }
}
