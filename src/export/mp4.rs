//! H.264 video, which the `ffmpeg` program encodes from pictures sent down a pipe.

use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::process::Stdio;
use std::sync::mpsc::sync_channel;
use std::sync::{Arc, Mutex, PoisonError};

use super::Film;
use super::yuv::Yuv420;
use crate::error::{Error, Result};
use crate::interrupt;
use crate::video::ffmpeg;
use crate::write::Output;

/// Pictures a second. Some players stall on fewer, and few screens show more.
pub const MP4_RATES: RangeInclusive<f64> = 10.0..=60.0;
/// Pictures of each painter that may wait for ffmpeg. A pipe holds far less than one, so painting and encoding would
/// take turns.
const QUEUED_PICTURES: usize = 3;

/// Without `-xerror`, ffmpeg reports success even if it could not write the end of the file.
const READ_PIPE: &str = "-v error -xerror -f rawvideo -pixel_format yuv420p";
/// A fixed quantiser, no B-frames and no search for cuts or fades spare the encoder its look ahead, and nearly half
/// its work. `faststart` lets a browser play the file while it loads.
const WRITE_MP4: &str = "-c:v h264 -preset superfast -qp 23 -bf 0 -sc_threshold 0 -weightp 0 -color_range tv \
    -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -movflags +faststart -f mp4 -y";

/// After each picture, `progress` is told how many there are in all.
pub fn write_mp4(output: Output, film: Film, progress: impl FnMut(usize)) -> Result<()> {
    let (rate, planes) = (film.schedule.rate, Yuv420::new(film.size()));
    // ffmpeg needs a file with a name, since it reads the film again to move its index to the front.
    let scratch = tempfile::tempdir()?;
    let (folder, encoded) = (scratch.path().to_owned(), scratch.path().join("film.mp4"));
    let _scratch_guard = interrupt::on_interrupt(move || _ = fs::remove_dir_all(folder));
    let [width, height] = planes.size;
    let input = format!("{READ_PIPE} -video_size {width}x{height} -framerate {rate:.4} -i pipe:0");
    let mut command = ffmpeg::command(&format!("{input} {WRITE_MP4}"));
    command.arg(ffmpeg::file_argument(&encoded)).stdin(Stdio::piped());
    let mut child = ffmpeg::start(&mut command, "MP4", "render to a .gif, which needs no other program")?;
    let (pipe, stderr) = child.stdin.take().zip(child.stderr.take()).expect("both are piped");
    let listener = std::thread::spawn(move || ffmpeg::complaints(ffmpeg::lines(stderr)));
    let encoder = Arc::new(Mutex::new(child));
    let shared = Arc::clone(&encoder);
    let _guard =
        interrupt::on_interrupt(move || ffmpeg::stop(&mut shared.lock().unwrap_or_else(PoisonError::into_inner)));

    let sent = send(film, planes, pipe, progress);
    let complaints = listener.join().unwrap_or_default();
    let status = encoder.lock().unwrap_or_else(PoisonError::into_inner).wait()?;
    if sent.as_ref().is_err_and(Error::is_closed_pipe) || !status.success() {
        return Err(ffmpeg::failure(format!("ffmpeg stopped before the video was written ({status})"), &complaints));
    }
    sent.and_then(|()| output.write(|out| Ok(io::copy(&mut File::open(encoded)?, out).map(drop)?)))
}

/// Closes the pipe at the end, which tells ffmpeg that the film is over.
fn send(film: Film, planes: Yuv420, mut pipe: impl Write, mut progress: impl FnMut(usize)) -> Result<()> {
    let (count, painters) = (film.schedule.count, film.painters());
    std::thread::scope(|scope| {
        let start = |(first, (mut film, mut planes)): (usize, (Film, Yuv420))| {
            let (queue, pictures) = sync_channel(QUEUED_PICTURES);
            let paint = move |picture| film.paint(picture).map(|rgba| planes.convert(rgba).to_vec());
            scope.spawn(move || (first..count).step_by(painters).map(paint).all(|picture| queue.send(picture).is_ok()));
            pictures
        };
        let queues: Vec<_> = std::iter::repeat_n((film, planes), painters).enumerate().map(start).collect();
        for queue in queues.iter().cycle().take(count) {
            interrupt::checkpoint();
            pipe.write_all(&queue.recv().expect("painting does not panic")?)?;
            progress(count);
        }
        Ok(())
    })
}
