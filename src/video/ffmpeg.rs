//! Running the `ffmpeg` program, which reads and writes all video.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::error::{Error, Result};

/// How many of ffmpeg's complaints are passed on, and how many characters of each.
const COMPLAINTS: usize = 6;
const COMPLAINT_LENGTH: usize = 300;

/// The program with `options`, which are separated by spaces. Its messages come down a pipe.
pub fn command(options: &str) -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-nostdin", "-hide_banner", "-nostats"]).args(options.split_whitespace());
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    // Ctrl-C must reach us alone, or ffmpeg's exit could be reported as a failure before we have cleaned up.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
}

/// With a protocol in front, no name can be taken for an option or a URL.
pub fn file_argument(path: &Path) -> OsString {
    let mut argument = OsString::from("file:");
    argument.push(path);
    argument
}

/// `purpose` names what needs the program, and `otherwise` what the user can do without it.
pub fn start(command: &mut Command, purpose: &str, otherwise: &str) -> Result<Child> {
    command.spawn().map_err(|error| {
        let cause = match error.kind() {
            ErrorKind::NotFound => format!("{purpose} needs the ffmpeg program, which was not found on the PATH"),
            _ => format!("ffmpeg could not be started: {}", Error::from(error)),
        };
        Error::new(cause).hint(format!("install ffmpeg, or {otherwise}"))
    })
}

pub fn stop(child: &mut Child) {
    _ = child.kill().and_then(|()| child.wait());
}

/// The lines of a pipe, whatever their encoding.
pub fn lines(pipe: impl Read) -> impl Iterator<Item = String> {
    let lines = BufReader::new(pipe).split(b'\n').map_while(io::Result::ok);
    lines.map(|line| String::from_utf8_lossy(&line).trim_end().to_owned())
}

/// The first few of its messages. It takes them all, so that ffmpeg never waits on a full pipe.
pub fn complaints(messages: impl Iterator<Item = String>) -> Vec<String> {
    let first = messages.filter(|message| !message.is_empty()).enumerate().filter(|(number, _)| *number < COMPLAINTS);
    first.map(|(_, message)| message.chars().take(COMPLAINT_LENGTH).collect()).collect()
}

pub fn failure(cause: impl Into<String>, complaints: &[String]) -> Error {
    let error = Error::new(cause);
    if complaints.is_empty() { error } else { error.hint(format!("ffmpeg says: {}", complaints.join("\n  "))) }
}
