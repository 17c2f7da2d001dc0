//! H.264 video, which the `ffmpeg` program encodes from pictures sent down a pipe.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Write};
use std::ops::RangeInclusive;
use std::path::Path;
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Film;
use super::yuv::Yuv420;
use crate::error::{Error, Result};
use crate::interrupt;
use crate::io::Output;

/// Pictures a second. Some players stall on fewer, and few screens show more.
pub const MP4_RATES: RangeInclusive<f64> = 10.0..=60.0;
/// Bytes of ffmpeg's complaints that are passed on.
const COMPLAINT_BYTES: u64 = 2000;

/// Without `-xerror`, ffmpeg reports success even if it could not write the end of the file.
const READ_PIPE: &str = "-v error -xerror -nostdin -f rawvideo -pixel_format yuv420p";
/// With no B-frames, encoding takes a quarter less work. `faststart` lets a browser play the file while it loads.
const WRITE_MP4: &str = "-c:v h264 -preset veryfast -crf 20 -bf 0 -color_range tv -colorspace bt709 \
    -color_primaries bt709 -color_trc iec61966-2-1 -movflags +faststart -f mp4 -y";

/// Calls `advance` after each picture.
pub fn write_mp4(output: Output, film: &mut Film, advance: impl Fn()) -> Result<()> {
    let mut planes = Yuv420::new(film.size());
    let mut child = command(planes.size(), film.rate(), output.draft_path()).spawn().map_err(not_started)?;
    let (pipe, stderr) = child.stdin.take().zip(child.stderr.take()).expect("both are piped");
    let listener = std::thread::spawn(move || complaints(stderr));
    let ffmpeg = Ffmpeg(Arc::new(Mutex::new(child)));
    let _guard = interrupt::on_interrupt(ffmpeg.killer());

    let sent = send(film, &mut planes, pipe, advance);
    let complaints = listener.join().unwrap_or_default();
    let status = ffmpeg.lock().wait()?;
    if sent.is_err() || !status.success() {
        return Err(failure(status, &complaints));
    }
    output.commit()
}

/// The running program, shared with the thread that handles Ctrl-C.
#[derive(Clone)]
struct Ffmpeg(Arc<Mutex<Child>>);

impl Ffmpeg {
    fn lock(&self) -> MutexGuard<'_, Child> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn killer(&self) -> impl FnOnce() + Send + 'static {
        let ffmpeg = self.clone();
        move || {
            let mut child = ffmpeg.lock();
            _ = child.kill().and_then(|()| child.wait());
        }
    }
}

/// The pipe closes on return, which tells ffmpeg that the film is over.
fn send(film: &mut Film, planes: &mut Yuv420, mut pipe: ChildStdin, advance: impl Fn()) -> io::Result<()> {
    for picture in 0..film.picture_count() {
        pipe.write_all(planes.convert(film.paint(picture)))?;
        advance();
    }
    Ok(())
}

fn command([width, height]: [usize; 2], rate: f64, path: &Path) -> Command {
    // With a protocol in front, no name can be taken for an option or for another protocol.
    let mut target = OsString::from("file:");
    target.push(path);
    let mut command = Command::new("ffmpeg");
    command.args(READ_PIPE.split(' '));
    command.args(["-video_size", &format!("{width}x{height}"), "-framerate", &format!("{rate:.4}"), "-i", "pipe:0"]);
    command.args(WRITE_MP4.split(' ')).arg(target);
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    // Ctrl-C must reach us alone, or ffmpeg's exit could be reported as a failure before we have cleaned up.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
}

fn not_started(error: io::Error) -> Error {
    let cause = match error.kind() {
        ErrorKind::NotFound => "MP4 needs the ffmpeg program, which was not found".to_owned(),
        _ => format!("ffmpeg could not be started: {}", Error::from(error)),
    };
    Error::new(cause).hint("install ffmpeg, or render to a .gif, which needs nothing")
}

/// Reads to the end, so that ffmpeg never waits on a full pipe.
fn complaints(mut stderr: impl Read) -> String {
    let mut first = Vec::new();
    _ = stderr.by_ref().take(COMPLAINT_BYTES).read_to_end(&mut first);
    _ = io::copy(&mut stderr, &mut io::sink());
    String::from_utf8_lossy(&first).into_owned()
}

fn failure(status: ExitStatus, complaints: &str) -> Error {
    let error = Error::new(format!("ffmpeg stopped before the film was written ({status})"));
    let lines: Vec<_> = complaints.lines().filter(|line| !line.trim().is_empty()).collect();
    if lines.is_empty() { error } else { error.hint(lines.join("\n  ")) }
}
