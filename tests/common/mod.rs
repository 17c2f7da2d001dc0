//! What the tests of the real program share.

mod picture;
mod take;
mod window;

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::time::{Duration, Instant};

pub use picture::Picture;
pub use take::Take;
pub use window::Window;

/// The program under test.
pub const SKELPLAY: &str = env!("CARGO_BIN_EXE_skelplay");
/// The demo as a file: 360 frames at 30 a second, after two lines of header.
pub const DEMO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data/demo-synthetic.csv");
/// Long enough for a busy machine. A test that passes never waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// Tries until there is an answer, and fails the test if none comes.
#[track_caller]
pub fn wait_for<T>(what: &str, mut answer: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = answer() {
            return answer;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Runs a command that must succeed, and returns its standard output.
#[track_caller]
pub fn stdout_of(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?}: {status}\n{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

/// Runs a command that must end with exit status 2, and returns its message.
#[track_caller]
pub fn error_of(command: &mut Command) -> String {
    let Output { status, stderr, .. } = command.output().unwrap();
    let message = String::from_utf8(stderr).unwrap();
    assert_eq!(status.code(), Some(2), "{command:?}\n{message}");
    message
}

/// The demo's header, and its rows. Each ends with a line break.
pub fn demo_rows() -> (String, Vec<String>) {
    let mut lines: Vec<_> = fs::read_to_string(DEMO).unwrap().lines().map(|line| format!("{line}\n")).collect();
    let rows = lines.split_off(2);
    (lines.concat(), rows)
}

/// An empty folder to run the program in, removed afterwards.
pub struct Folder(tempfile::TempDir);

impl Default for Folder {
    fn default() -> Self {
        Self(tempfile::tempdir().unwrap())
    }
}

impl Folder {
    /// The program, to be run here.
    pub fn skelplay(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(SKELPLAY);
        command.args(arguments).current_dir(&self.0).stdin(Stdio::null());
        command
    }

    /// Where a file of this name would be.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Creates or replaces a file.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// The names of the files here, hidden ones too, in order.
    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

/// A program that is stopped when the test ends, however it ends.
pub struct Running(pub Child);

impl Running {
    /// Waits for it to end by itself.
    pub fn status(&mut self) -> ExitStatus {
        wait_for("the program to end", || self.0.try_wait().unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = (self.0.kill(), self.0.wait());
    }
}
