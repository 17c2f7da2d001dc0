//! Text in blocks of whole lines, from a file or as it arrives.

use std::io::{self, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memchr2_iter;

use crate::error::{Error, Result};
use crate::limits::MAX_LINE_BYTES;
use crate::model::stats::spread;

/// A block has at most one line for this many of the bytes that were asked for, which bounds what it can declare.
const BYTES_A_LINE: usize = 64;
const CHUNK_BYTES: usize = 1 << 16;
/// Chunks that may wait for the reader before a live producer does.
const BACKLOG: usize = 16;
const PICKED_BYTES: usize = 1 << 20;
/// Enough for rows of numbers to outvote a header.
const LEAST_PICKED: usize = 3;

pub struct Text {
    supply: Supply,
    buffer: Vec<u8>,
    next_line: u64,
    has_ended: bool,
}

enum Supply {
    Stored(Box<dyn Read + Send>),
    /// Read on a thread, so that waiting can have a deadline.
    Live(Receiver<io::Result<Vec<u8>>>),
}

pub struct Block {
    text: String,
    /// Where each line ends, past its line break.
    ends: Vec<usize>,
    first_line: u64,
    source_bytes: usize,
    /// Whether it has as much as was asked for.
    pub is_full: bool,
    pub is_last: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pub number: u64,
    pub text: &'a str,
}

impl Text {
    pub fn new(bytes: impl Read + Send + 'static, is_live: bool) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        let supply = if is_live { Supply::Live(pump(decoded)) } else { Supply::Stored(Box::new(decoded)) };
        Self { supply, buffer: Vec::new(), next_line: 1, has_ended: false }
    }

    pub fn is_live(&self) -> bool {
        matches!(self.supply, Supply::Live(_))
    }

    pub fn buffered(&self) -> usize {
        self.buffer.len()
    }

    /// Reads until there are `bytes` or the input ends. Live input is waited for no longer than `patience`.
    pub fn gather(&mut self, bytes: usize, patience: Duration) -> Result<()> {
        let start = Instant::now();
        while self.buffer.len() < bytes && !self.has_ended {
            match &mut self.supply {
                Supply::Stored(reader) => {
                    let wanted = bytes - self.buffer.len();
                    self.buffer.reserve(wanted);
                    self.has_ended = reader.take(wanted as u64).read_to_end(&mut self.buffer)? < wanted;
                }
                Supply::Live(chunks) => match chunks.recv_timeout(patience.saturating_sub(start.elapsed())) {
                    Ok(chunk) => self.buffer.extend(chunk?),
                    Err(RecvTimeoutError::Timeout) => break,
                    Err(RecvTimeoutError::Disconnected) => self.has_ended = true,
                },
            }
        }
        Ok(())
    }

    /// Waits until a line ends after the first `seen` bytes, or the input does.
    pub fn wait_for_line(&mut self, seen: usize) -> Result<()> {
        let mut searched = seen.min(self.buffer.len());
        while !self.has_ended && self.line_ends(searched).next().is_none() {
            if self.buffer.len() - seen.min(self.buffer.len()) > MAX_LINE_BYTES {
                let line = self.next_line + self.line_ends(0).count() as u64;
                return Err(too_long(line));
            }
            searched = self.buffer.len().saturating_sub(1).max(searched);
            let step = if self.is_live() { 1 } else { CHUNK_BYTES };
            self.gather(self.buffer.len() + step, Duration::MAX)?;
        }
        Ok(())
    }

    /// The whole lines among the next `bytes` that have been read, and at least one if there is one.
    pub fn peek(&self, bytes: usize) -> Result<Block> {
        let most_lines = (bytes / BYTES_A_LINE).max(1);
        let unterminated = (self.has_ended && !self.buffer.is_empty()).then_some(self.buffer.len());
        let mut ends: Vec<usize> = Vec::new();
        for end in self.line_ends(0).chain(unterminated) {
            let start = ends.last().copied().unwrap_or(0);
            if end == start || ends.len() == most_lines || (end > bytes && start > 0) {
                break;
            }
            if end - start > MAX_LINE_BYTES {
                return Err(too_long(self.next_line + ends.len() as u64));
            }
            ends.push(end);
        }
        let length = ends.last().copied().unwrap_or(0);
        let is_full = self.buffer.len() >= bytes || ends.len() == most_lines;
        let is_last = self.has_ended && length == self.buffer.len();
        let (text, ends) = decode(&self.buffer[..length], ends);
        Ok(Block { text, ends, first_line: self.next_line, source_bytes: length, is_full, is_last })
    }

    /// Passes over a block that `peek` gave.
    pub fn skip(&mut self, block: &Block) {
        self.buffer.drain(..block.source_bytes);
        self.next_line += block.ends.len() as u64;
    }

    /// Waits for a line, and takes it with those that follow at once.
    pub fn next_block(&mut self, bytes: usize) -> Result<Block> {
        self.wait_for_line(0)?;
        self.gather(bytes, Duration::ZERO)?;
        let block = self.peek(bytes)?;
        self.skip(&block);
        Ok(block)
    }

    /// A line ends in LF, CRLF or CR. A CR that came last may yet be followed by an LF.
    fn line_ends(&self, from: usize) -> impl Iterator<Item = usize> {
        let rest = &self.buffer[from..];
        let ends_line = move |at: &usize| rest[*at] == b'\n' || rest.get(at + 1).is_some_and(|next| *next != b'\n');
        memchr2_iter(b'\n', b'\r', rest).filter(ends_line).map(move |at| from + at + 1)
    }
}

impl Block {
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> + Clone {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        let texts = starts.zip(&self.ends).map(|(start, &end)| self.text[start..end].trim_end_matches(['\r', '\n']));
        texts.zip(self.first_line..).map(|(text, number)| Line { number, text })
    }

    /// The number of the input's last line, if no line break ends it.
    pub fn unterminated_line(&self) -> Option<u64> {
        let is_open = self.is_last && !self.text.is_empty() && !self.text.ends_with(['\r', '\n']);
        is_open.then(|| self.first_line + self.ends.len() as u64 - 1)
    }
}

/// Up to `most` lines from all over, and fewer where they are so long that judging them would be slow.
pub fn pick<'a>(lines: &[Line<'a>], most: usize) -> Vec<Line<'a>> {
    let bytes: usize = lines.iter().map(|line| line.text.len()).sum();
    let affordable = PICKED_BYTES.saturating_mul(lines.len()) / bytes.max(1);
    spread(0..lines.len(), affordable.max(LEAST_PICKED).min(most)).map(|index| lines[index]).collect()
}

/// The text, and where its lines end once bytes that are no text have been replaced.
fn decode(bytes: &[u8], mut ends: Vec<usize>) -> (String, Vec<usize>) {
    if let Ok(text) = str::from_utf8(bytes) {
        return (text.to_owned(), ends);
    }
    let (mut text, mut start) = (String::new(), 0);
    for end in &mut ends {
        text += &String::from_utf8_lossy(&bytes[start..*end]);
        start = std::mem::replace(end, text.len());
    }
    (text, ends)
}

fn pump(mut reader: impl Read + Send + 'static) -> Receiver<io::Result<Vec<u8>>> {
    let (sender, receiver) = sync_channel(BACKLOG);
    std::thread::spawn(move || {
        let mut chunk = vec![0; CHUNK_BYTES];
        loop {
            let read = reader.read(&mut chunk);
            let is_over = !matches!(read, Ok(1..));
            if sender.send(read.map(|length| chunk[..length].to_vec())).is_err() || is_over {
                break;
            }
        }
    });
    receiver
}

fn too_long(line: u64) -> Error {
    Error::new(format!("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20)).at_line(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: &'static [u8], block_bytes: usize) -> Vec<(u64, String)> {
        let (mut text, mut lines) = (Text::new(bytes, false), Vec::new());
        loop {
            let block = text.next_block(block_bytes).unwrap();
            lines.extend(block.lines().map(|line| (line.number, line.text.to_owned())));
            if block.is_last {
                return lines;
            }
        }
    }

    #[test]
    fn every_line_break_counts_once_whatever_the_block_size() {
        let expected = [(1, "a"), (2, ""), (3, "b\u{fffd}"), (4, "c"), (5, "d")].map(|(n, text)| (n, text.to_owned()));
        for block_bytes in [1, 2, 5, 1000] {
            assert_eq!(lines(b"a\r\n\nb\xe9\rc\r\nd", block_bytes), expected);
        }
    }

    #[test]
    fn fewer_lines_are_picked_where_they_are_long() {
        let picked = |length| pick(&[Line { number: 1, text: &"x".repeat(length) }; 100], 25).len();
        assert_eq!([10, 100_000, 4_000_000].map(picked), [25, 10, 3]);
    }

    #[test]
    fn an_endless_line_is_refused() {
        let mut text = Text::new(io::repeat(b'1'), false);
        assert!(text.next_block(1000).err().unwrap().to_string().starts_with("line 1: the line is longer"));
    }
}
