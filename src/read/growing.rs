//! A file that is still being written, read as a stream that never ends.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{Error, Kind};

/// Well under a redraw, and too rare to show in the processor's load.
const POLL: Duration = Duration::from_millis(5);
/// Enough of the last bytes to tell a file that has grown from one that was rewritten.
const REMEMBERED_BYTES: usize = 256;

pub struct Growing {
    path: PathBuf,
    position: u64,
    tail: Vec<u8>,
}

impl Growing {
    pub fn open(path: &Path) -> io::Result<Self> {
        File::open(path)?;
        Ok(Self { path: path.to_owned(), position: 0, tail: Vec::new() })
    }

    /// Opens the path anew, since a recorder may put another file in its place.
    fn read_now(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = match File::open(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(0),
            file => file?,
        };
        file.seek(SeekFrom::Start(self.position - self.tail.len() as u64))?;
        let mut found = Vec::new();
        file.by_ref().take(self.tail.len() as u64).read_to_end(&mut found)?;
        if found != self.tail {
            return Err(io::Error::other(Error::of_kind(Kind::Truncated, "the file was truncated")));
        }
        let length = file.read(buffer)?;
        self.position += length as u64;
        self.tail.extend_from_slice(&buffer[length.saturating_sub(REMEMBERED_BYTES)..length]);
        self.tail.drain(..self.tail.len().saturating_sub(REMEMBERED_BYTES));
        Ok(length)
    }
}

impl Read for Growing {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.read_now(buffer)? {
                0 if !buffer.is_empty() => std::thread::sleep(POLL),
                length => return Ok(length),
            }
        }
    }
}
