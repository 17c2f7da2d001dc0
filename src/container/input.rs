//! Where a container's bytes come from: a pipe, a file or memory.

use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::{Component, Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};

use super::{check_limit, excerpt};
use crate::error::{Error, Result};
use crate::limits::MAX_HELD_BYTES;

/// No probe is shown more than this.
const MAX_HEAD_BYTES: usize = 64 << 10;
/// How much more of the start is read each time that a container asks.
const HEAD_STEP_BYTES: usize = 8 << 10;

pub struct Input {
    supply: Supply,
    /// The first bytes, which `supply` is past.
    head: Vec<u8>,
    /// Whether it is a file that is followed as it grows, and so never ends.
    is_endless: bool,
    /// Whether rows are to be handed on as they are recorded.
    pub is_live: bool,
    /// What `--encoding` says.
    pub encoding: Option<&'static Encoding>,
    /// Where the file lies, for a format that refers to other files.
    pub folder: Option<PathBuf>,
}

enum Supply {
    Pipe(Box<dyn Read + Send>),
    Stored(Box<dyn Seekable>),
}

pub trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

/// The start of an input, from which its format is told.
pub struct Head<'a> {
    pub bytes: &'a [u8],
    /// The bytes as text, without a byte order mark or white space in front.
    pub text: &'a str,
}

/// Whether an input is of a format. `None` asks for more bytes, and means no where there are no more.
pub type Probe = Option<bool>;

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        if !file.metadata()?.is_file() {
            return Ok(Self::pipe(file));
        }
        let folder = Path::new(".").join(path).parent().map(Path::to_owned);
        Ok(Self { folder, ..Self::new(Supply::Stored(Box::new(file))) })
    }

    /// A pipe that waits at the end of a file for more.
    pub fn endless(reader: impl Read + Send + 'static) -> Self {
        Self { is_endless: true, ..Self::pipe(reader) }
    }

    pub fn pipe(reader: impl Read + Send + 'static) -> Self {
        Self::new(Supply::Pipe(Box::new(reader)))
    }

    pub fn memory(bytes: Vec<u8>) -> Self {
        Self::new(Supply::Stored(Box::new(Cursor::new(bytes))))
    }

    fn new(supply: Supply) -> Self {
        Self { supply, head: Vec::new(), is_endless: false, is_live: false, encoding: None, folder: None }
    }

    /// The same input, read through an adapter such as a decompressor.
    pub fn through<R: Read + Send + 'static>(self, adapter: impl FnOnce(Box<dyn Read + Send>) -> R) -> Self {
        let Self { is_endless, is_live, encoding, .. } = self;
        let folder = self.folder.clone();
        Self { is_endless, is_live, encoding, folder, ..Self::pipe(adapter(self.into_reader())) }
    }

    /// From the first byte, unbuffered.
    pub fn into_reader(self) -> Box<dyn Read + Send> {
        match self.supply {
            Supply::Pipe(rest) => Box::new(Cursor::new(self.head).chain(rest)),
            Supply::Stored(rest) => Box::new(Cursor::new(self.head).chain(rest)),
        }
    }

    /// At the first byte. A pipe is read into memory.
    pub fn into_seekable(self) -> Result<Box<dyn Seekable>> {
        match self.supply {
            Supply::Stored(mut stored) => Ok(stored.rewind().map(|()| stored)?),
            _ => Ok(Box::new(Cursor::new(self.into_bytes()?))),
        }
    }

    pub fn into_bytes(self) -> Result<Vec<u8>> {
        if self.is_endless {
            return Err(Error::new("a file of this format cannot be followed while it grows")
                .hint("open it without --follow, or record to CSV"));
        }
        let mut bytes = Vec::new();
        self.into_reader().take(MAX_HELD_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        check_limit(bytes.len(), MAX_HELD_BYTES, "the input is larger than", "MiB for its format")
            .map_err(|error| error.hint("save the take in shorter parts, or as CSV or Parquet"))?;
        Ok(bytes)
    }

    /// Shows the bytes that the probes saw.
    pub fn look<T>(&self, look: impl FnOnce(&Head) -> T) -> T {
        let (text, ..) = self.encoding.unwrap_or(UTF_8).decode(&self.head);
        look(&Head { bytes: &self.head, text: text.trim_start() })
    }

    /// Shows the start to `probe`, and reads on while it needs more.
    pub(super) fn matches(&mut self, probe: fn(&Head) -> Probe) -> Result<bool> {
        let mut answer = self.look(probe);
        while (answer.is_none() || self.head.is_empty()) && self.head.len() < MAX_HEAD_BYTES && self.read_on()? {
            answer = self.look(probe);
        }
        Ok(answer == Some(true))
    }

    /// One read, so that live input is not waited for longer than it must be. Returns whether it brought anything.
    fn read_on(&mut self) -> Result<bool> {
        let mut more = [0; HEAD_STEP_BYTES];
        let length = match &mut self.supply {
            Supply::Pipe(pipe) => pipe.read(&mut more)?,
            Supply::Stored(stored) => stored.read(&mut more)?,
        };
        self.head.extend_from_slice(&more[..length]);
        if let (0, Supply::Pipe(pipe)) = (length, &mut self.supply) {
            // A terminal would wait again after its end, so it is not asked twice.
            *pipe = Box::new(std::io::empty());
        }
        Ok(length > 0)
    }
}

/// Reads a file that another refers to. It has to lie in that one's folder or below it, also once links are followed.
pub fn read_beside(folder: &Path, relative: &str) -> Result<Vec<u8>> {
    let refusal = |cause: &str| Error::new(format!("it refers to {}, which {cause}", excerpt(relative)));
    let outside = || refusal("is outside its folder").hint("keep the files in one folder, or export a single file");
    // Windows programs write backslashes.
    let relative = PathBuf::from(relative.replace('\\', "/"));
    if !relative.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Err(outside());
    }
    let missing = || refusal("is missing").hint("copy that file too, or export a single file");
    let path = folder.join(relative).canonicalize().ok().filter(|path| path.is_file()).ok_or_else(missing)?;
    if !path.starts_with(folder.canonicalize()?) {
        return Err(outside());
    }
    Input::open(&path)?.into_bytes()
}

impl Head<'_> {
    /// For a format that is known by its first bytes.
    pub fn starts_with(&self, magic: &[u8]) -> Probe {
        let is_open = self.bytes.len() < magic.len() && magic.starts_with(self.bytes);
        (!is_open).then(|| self.bytes.starts_with(magic))
    }
}
