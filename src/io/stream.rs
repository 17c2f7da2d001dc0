//! A take as it is being read. A file is a stream that ends.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::time::Duration;

use super::assembler::Assembler;
use super::batch::Batch;
use super::formats::{self, Content, Decoder, Parser};
use super::growing::Growing;
use super::text::Text;
use super::write::Format;
use super::{ReadOptions, Source};
use crate::demo;
use crate::error::{Error, Kind, Result};
use crate::model::Recording;

/// What detection looks at, and what is parsed at a time: about 1,500 rows of a Kinect.
const BLOCK_BYTES: usize = 1 << 20;
/// How far detection looks for the first pose.
const MAX_SAMPLE_BYTES: usize = 32 << 20;
/// How long live rows are collected for detection.
const LIVE_SAMPLE: Duration = Duration::from_millis(500);
/// The least time between two looks for the first pose in live input.
const LIVE_RETRY: Duration = Duration::from_millis(50);

/// Reads a whole take. It has at least one frame and one body.
pub fn load(source: &Source, options: &ReadOptions) -> Result<Recording> {
    Stream::open(source, options, false).and_then(Stream::drain).map_err(|error| error.in_file(source))
}

/// As `load`, from bytes in memory.
#[cfg(any(test, feature = "internals"))]
pub fn read(name: &str, bytes: Vec<u8>, options: &ReadOptions) -> Result<Recording> {
    Stream::new(name, Cursor::new(bytes), options, false).and_then(Stream::drain).map_err(|error| error.in_file(name))
}

pub struct Stream {
    reader: Reader,
    assembler: Assembler,
    is_open: bool,
}

enum Reader {
    Text(Text, Box<dyn Parser>),
    Binary(Box<dyn Decoder>),
}

impl Stream {
    /// Reads and interprets the sample. With `is_live`, rows are handed on as they come.
    pub fn open(source: &Source, options: &ReadOptions, is_live: bool) -> Result<Self> {
        let bytes: Box<dyn Read + Send> = match source {
            Source::File(path) | Source::Growing(path) if path.is_dir() => {
                return Err(
                    Error::new("this is a folder").hint("name a file in it; only `skelplay check` takes folders")
                );
            }
            Source::Growing(path) if is_live && path.is_file() => Box::new(Growing::open(path)?),
            Source::File(path) | Source::Growing(path) => Box::new(File::open(path)?),
            Source::Stdin => Box::new(std::io::stdin()),
            Source::Demo => {
                // As a file, the demo obeys every flag that a file does.
                let mut csv = Vec::new();
                Format::Csv.write(&demo::recording(), &mut csv)?;
                Box::new(Cursor::new(csv))
            }
        };
        Self::new(&source.to_string(), bytes, options, is_live)
    }

    pub fn new(name: &str, bytes: impl Read + Send + 'static, options: &ReadOptions, is_live: bool) -> Result<Self> {
        let mut bytes = BufReader::new(bytes);
        let (reader, mut assembler, sample) = match formats::content(bytes.fill_buf()?)? {
            Content::Text => Self::sample_text(name, Text::new(bytes, is_live), options)?,
            Content::Binary(format) => {
                let (declared, mut decoder) = format.open(Box::new(bytes), options)?;
                let sample = formats::sample(decoder.as_mut())?;
                (Reader::Binary(decoder), Assembler::new(name, &declared, &sample, options, false)?, sample)
            }
        };
        let is_open = assembler.add(&sample)?;
        Ok(Self { reader, assembler, is_open })
    }

    /// Widens the sample until it has a pose: a take may start long before anyone walks in.
    fn sample_text(name: &str, mut text: Text, options: &ReadOptions) -> Result<(Reader, Assembler, Batch)> {
        let is_live = text.is_live();
        let (mut size, mut seen, mut is_settled) = (BLOCK_BYTES, 0, !is_live);
        loop {
            text.wait_for_line(seen)?;
            text.gather(size, Duration::ZERO)?;
            let block = text.peek(size)?;
            let attempt = formats::open_text(&block, options).and_then(|(declared, mut parser)| {
                let sample = parser.parse(&block)?;
                Ok((Assembler::new(name, &declared, &sample, options, is_live)?, parser, sample))
            });
            let has_no_data = attempt.as_ref().is_err_and(|error| error.kind() == Kind::NoData);
            if has_no_data && !block.is_last && !(block.is_full && size >= MAX_SAMPLE_BYTES) {
                (size, seen) = if block.is_full { (2 * size, 0) } else { (size, text.buffered()) };
                text.gather(size, LIVE_RETRY)?;
            } else if !is_settled {
                (seen, is_settled) = (0, true);
                text.gather(size, LIVE_SAMPLE)?;
            } else {
                let (assembler, parser, sample) = attempt?;
                text.skip(&block);
                return Ok((Reader::Text(text, parser), assembler, sample));
            }
        }
    }

    /// Whether more frames may follow.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// The frames that have been read and not yet taken.
    pub fn pending(&self) -> &Recording {
        self.assembler.recording()
    }

    pub fn take(&mut self) -> Recording {
        self.assembler.take()
    }

    /// Reads the next batch, and waits for it if need be.
    pub fn advance(&mut self) -> Result<()> {
        let batch = self.reader.next_batch()?;
        self.is_open = self.assembler.add(&batch)?;
        Ok(())
    }

    /// Reads to the end. Each batch is read while the one before it is assembled, which keeps two cores busy.
    pub fn drain(self) -> Result<Recording> {
        let Self { mut reader, mut assembler, is_open } = self;
        let mut next = is_open.then(|| reader.next_batch());
        // Inside a scope, the loop stays on the pool and no thread is woken for each batch.
        rayon::scope(|_| {
            while let Some(batch) = next.take().transpose()? {
                let (following, wants_more) =
                    rayon::join(|| (!batch.is_last).then(|| reader.next_batch()), || assembler.add(&batch));
                next = if wants_more? { following } else { None };
            }
            Ok(assembler.take())
        })
    }
}

impl Reader {
    fn next_batch(&mut self) -> Result<Batch> {
        match self {
            Self::Text(text, parser) => parser.parse(&text.next_block(BLOCK_BYTES)?),
            Self::Binary(decoder) => formats::decode(decoder.as_mut()),
        }
    }
}
