//! Text in blocks of whole lines, from a file or as it arrives.

use std::borrow::Cow;
use std::io::{self, Read};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr2_iter, memmem};

use super::{Batch, Content, Input, Metadata, Tracks, check_limit};
use crate::error::{Kind, Result};
use crate::limits::MAX_LINE_BYTES;

/// What detection looks at: about 1,500 rows of a Kinect.
const SAMPLE_BYTES: usize = 1 << 20;
/// What is parsed at a time after that. It fits a processor's cache.
const BLOCK_BYTES: usize = 1 << 19;
/// How many times the usual sample detection looks through for the first pose.
pub(super) const MAX_SAMPLE_GROWTH: usize = 32;
/// How long live rows are collected for detection.
const LIVE_SAMPLE: Duration = Duration::from_millis(500);
/// The least time between two looks for the first pose in live input.
const LIVE_RETRY: Duration = Duration::from_millis(50);
/// A block has at most one line for this many of the bytes that were asked for, which bounds what it can declare.
const BYTES_A_LINE: usize = 64;
const CHUNK_BYTES: usize = 1 << 16;
/// Chunks that may wait for the reader before a live producer does.
const BACKLOG: usize = 16;

pub struct Text {
    supply: Supply,
    buffer: Vec<u8>,
    next_line: u64,
    has_ended: bool,
    /// How much the next block takes. After `sample`, it is the sample.
    next_bytes: usize,
    has_warned: bool,
}

enum Supply {
    Stored(Box<dyn Read + Send>),
    /// Read on a thread, so that waiting can have a deadline.
    Live(Receiver<io::Result<Vec<u8>>>),
}

pub struct Block<'a> {
    text: Cow<'a, str>,
    /// The bytes that it takes in the input.
    length: usize,
    /// Where each line ends, past its line break.
    ends: Vec<usize>,
    first_line: u64,
    pub is_last: bool,
    /// In the first block that has bytes which cannot be decoded.
    pub warning: Option<String>,
}

impl Text {
    pub fn new(input: Input) -> Self {
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(input.encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
        let supply = match (input.is_live, decoder.build(input.into_reader())) {
            (true, decoded) => Supply::Live(pump(decoded)),
            (false, decoded) => Supply::Stored(Box::new(decoded)),
        };
        Self { supply, buffer: Vec::new(), next_line: 1, has_ended: false, next_bytes: SAMPLE_BYTES, has_warned: false }
    }

    /// Shows `attempt` the first lines, and more of them while it finds no data, since a take may start long before
    /// anyone walks in. They are still to be read afterwards.
    pub fn sample<T>(&mut self, attempt: impl Fn(&Block) -> Result<T>) -> Result<T> {
        let (mut seen, mut is_settled) = (0, !self.is_live());
        loop {
            self.wait_for_line(seen)?;
            self.gather(self.next_bytes, Duration::ZERO)?;
            let block = self.block(self.next_bytes)?;
            let is_full = self.buffer.len() >= self.next_bytes || block.ends.len() == most_lines(self.next_bytes);
            let outcome = attempt(&block);
            let can_grow = !(block.is_last || is_full && self.next_bytes >= MAX_SAMPLE_GROWTH * SAMPLE_BYTES);
            if can_grow && outcome.as_ref().is_err_and(|error| error.kind() == Kind::NoData) {
                (self.next_bytes, seen) =
                    if is_full { (2 * self.next_bytes, 0) } else { (self.next_bytes, self.buffer.len()) };
                self.gather(self.next_bytes, LIVE_RETRY)?;
            } else if is_settled {
                return outcome;
            } else {
                (seen, is_settled) = (0, true);
                self.gather(self.next_bytes, LIVE_SAMPLE)?;
            }
        }
    }

    /// Waits for a line, and hands it to `read` with those that follow at once.
    pub fn next_block<T>(&mut self, read: impl FnOnce(&Block) -> Result<T>) -> Result<T> {
        let bytes = std::mem::replace(&mut self.next_bytes, BLOCK_BYTES);
        self.wait_for_line(0)?;
        self.gather(bytes, Duration::ZERO)?;
        let block = self.block(bytes)?;
        let outcome = read(&block);
        let Block { length, ends, warning, .. } = block;
        self.buffer.drain(..length);
        self.next_line += ends.len() as u64;
        self.has_warned |= warning.is_some();
        outcome
    }

    /// The points that `parse` finds in each block, from the first line on.
    pub fn tracks<P>(mut self, metadata: Metadata, evidence: String, mut parse: P) -> Content
    where
        P: FnMut(&Block) -> Result<Batch> + Send + 'static,
    {
        let mut read = move |block: &Block| {
            let mut batch = parse(block)?;
            batch.warnings.extend(block.warning.clone());
            batch.is_last = block.is_last;
            Ok(batch)
        };
        Content::Tracks(Tracks { metadata, evidence, decoder: Box::new(move || self.next_block(&mut read)) })
    }

    pub fn is_live(&self) -> bool {
        matches!(self.supply, Supply::Live(_))
    }

    /// Reads until there are `bytes` or the input ends. Live input is waited for no longer than `patience`.
    fn gather(&mut self, bytes: usize, patience: Duration) -> Result<()> {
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
    fn wait_for_line(&mut self, seen: usize) -> Result<()> {
        let mut searched = seen.min(self.buffer.len());
        while !self.has_ended && self.line_ends(searched).next().is_none() {
            check_length(self.buffer.len().saturating_sub(seen))
                .map_err(|error| error.at_line(self.next_line + self.line_ends(0).count() as u64))?;
            searched = self.buffer.len().saturating_sub(1).max(searched);
            let step = if self.is_live() { 1 } else { CHUNK_BYTES };
            self.gather(self.buffer.len() + step, Duration::MAX)?;
        }
        Ok(())
    }

    /// Where the whole lines end among the next `bytes` that have been read. There is at least one if any has been read.
    fn whole_lines(&self, bytes: usize) -> Result<Vec<usize>> {
        let unterminated = (self.has_ended && !self.buffer.is_empty()).then_some(self.buffer.len());
        let mut ends: Vec<usize> = Vec::new();
        for end in self.line_ends(0).chain(unterminated) {
            let start = ends.last().copied().unwrap_or(0);
            if end == start || ends.len() == most_lines(bytes) || (end > bytes && start > 0) {
                break;
            }
            check_length(end - start).map_err(|error| error.at_line(self.next_line + ends.len() as u64))?;
            ends.push(end);
        }
        Ok(ends)
    }

    fn block(&self, bytes: usize) -> Result<Block<'_>> {
        let mut ends = self.whole_lines(bytes)?;
        let length = ends.last().copied().unwrap_or(0);
        let (text, is_last) =
            (decode(&self.buffer[..length], &mut ends), self.has_ended && length == self.buffer.len());
        let undecodable = memmem::find(text.as_bytes(), "\u{fffd}".as_bytes()).filter(|_| !self.has_warned);
        let line_of = |at| self.next_line + ends.partition_point(|end| *end <= at) as u64;
        let warning = undecodable.map(|at| undecodable_warning(format_args!("line {}", line_of(at))));
        Ok(Block { text, length, ends, first_line: self.next_line, is_last, warning })
    }

    /// A line ends in LF, CRLF or CR. A CR that came last may yet be followed by an LF.
    fn line_ends(&self, from: usize) -> impl Iterator<Item = usize> {
        let rest = &self.buffer[from..];
        let ends_line = move |at: &usize| rest[*at] == b'\n' || rest.get(at + 1).is_some_and(|next| *next != b'\n');
        memchr2_iter(b'\n', b'\r', rest).filter(ends_line).map(move |at| from + at + 1)
    }
}

impl Block<'_> {
    /// Each with its number.
    pub fn lines(&self) -> impl Iterator<Item = (u64, &str)> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        let texts = starts.zip(&self.ends).map(|(start, &end)| self.text[start..end].trim_end_matches(['\r', '\n']));
        (self.first_line..).zip(texts)
    }

    /// The number of the input's last line, if no line break ends it.
    pub fn unterminated_line(&self) -> Option<u64> {
        let is_open = self.is_last && !self.text.is_empty() && !self.text.ends_with(['\r', '\n']);
        is_open.then(|| self.first_line + self.ends.len() as u64 - 1)
    }
}

pub fn undecodable_warning(place: impl std::fmt::Display) -> String {
    format!(
        "{place} has characters that cannot be decoded, which are shown as \u{fffd}; name the file's encoding, as in \
         --encoding windows-1252"
    )
}

/// Replaces the bytes that are no text, and moves the ends of the lines to match.
fn decode<'a>(bytes: &'a [u8], ends: &mut [usize]) -> Cow<'a, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let (mut text, mut start) = (String::new(), 0);
    for end in ends {
        text += &String::from_utf8_lossy(&bytes[start..*end]);
        start = std::mem::replace(end, text.len());
    }
    text.into()
}

fn most_lines(bytes: usize) -> usize {
    (bytes / BYTES_A_LINE).max(1)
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

fn check_length(line_bytes: usize) -> Result<()> {
    check_limit(line_bytes, MAX_LINE_BYTES, "the line is longer than", "MiB")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blocks(input: Input, block_bytes: usize) -> Vec<Block<'static>> {
        let (mut text, mut blocks) = (Text::new(input), Vec::<Block>::new());
        while !blocks.last().is_some_and(|block| block.is_last) {
            text.next_bytes = block_bytes;
            let owned = |block: &Block| {
                let (text, ends, warning) = (block.text.to_string().into(), block.ends.clone(), block.warning.clone());
                Ok(Block {
                    text,
                    ends,
                    warning,
                    length: block.length,
                    first_line: block.first_line,
                    is_last: block.is_last,
                })
            };
            blocks.push(text.next_block(owned).unwrap());
        }
        blocks
    }

    #[test]
    fn every_line_break_counts_once_whatever_the_block_size() {
        for block_bytes in [1, 2, 5, 1000] {
            let blocks = blocks(Input::memory(b"a\r\n\nb\xe9\rc\r\nd\xe9".into()), block_bytes);
            let lines: Vec<_> = blocks.iter().flat_map(Block::lines).collect();
            assert_eq!(lines, [(1, "a"), (2, ""), (3, "b\u{fffd}"), (4, "c"), (5, "d\u{fffd}")]);
            let warnings: Vec<_> = blocks.iter().filter_map(|block| block.warning.clone()).collect();
            assert_eq!(warnings, [undecodable_warning("line 3")]);
        }
    }

    #[test]
    fn an_endless_line_is_refused() {
        let mut text = Text::new(Input::pipe(io::repeat(b'1')));
        assert!(text.next_block(|_| Ok(())).unwrap_err().to_string().starts_with("line 1: the line is longer"));
    }
}
