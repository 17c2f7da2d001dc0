//! A file's bytes, for the HDF5 crate. It watches what the crate reads, and makes up for two things that the crate
//! lacks: it fails on a group with a soft link, and gives a text attribute only as UTF-8.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hdf5_pure::{FormatError, ReadSeekSource, Source as _};
use memchr::memmem;

use super::unreadable;
use crate::container::input::Seekable;
use crate::error::Result;

/// A node of a group's table of members has this header, and entries of this size where addresses have eight bytes.
const NODE_HEADER_BYTES: usize = 8;
const ENTRY_BYTES: usize = 40;
/// The kind of entry that is a soft link.
const SOFT_LINK: [u8; 4] = 2_u32.to_le_bytes();
const MAX_PATH_BYTES: u64 = 1_024;
/// What follows the first two bytes of a pickled list or dict of protocol 0.
const PICKLE_MARK: &[u8] = b"p0\n";
/// The pieces of headers with pickles that are kept. A table has two headers.
const MAX_PIECES: usize = 64;
const MAX_PIECE_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub struct Source {
    file: Arc<ReadSeekSource<Box<dyn Seekable>>>,
    seen: Arc<Mutex<Seen>>,
}

#[derive(Default)]
struct Seen {
    /// Whether the last read was the header of a heap. The heap's texts are read next.
    is_at_heap: bool,
    /// The address of the texts of the group that is being listed.
    heap: u64,
    /// The name and the target of each soft link, by their addresses.
    links: Option<Vec<[u64; 2]>>,
    /// The newest first.
    pickles: VecDeque<Vec<u8>>,
}

impl Source {
    pub fn new(file: Box<dyn Seekable>) -> Result<Self> {
        Ok(Self { file: Arc::new(ReadSeekSource::new(file).map_err(unreadable)?), seen: Arc::default() })
    }

    /// Lists a group, and also gives the name and the target of each soft link in it.
    pub fn with_soft_links<T>(&self, list: impl FnOnce() -> T) -> (T, Vec<(String, String)>) {
        self.seen().links = Some(Vec::new());
        let members = list();
        let text = |address: u64| {
            let length = self.len().checked_sub(address)?.min(MAX_PATH_BYTES);
            let bytes = self.file.read_exact_at(address, length as usize).ok()?;
            Some(String::from_utf8_lossy(&bytes[..memchr::memchr(0, &bytes)?]).into_owned())
        };
        let links = self.seen().links.take().unwrap_or_default();
        (members, links.into_iter().filter_map(|[name, target]| text(name).zip(text(target))).collect())
    }

    /// A pickle of protocol 0 is in Latin-1. This finds its bytes again, from what they gave as UTF-8.
    pub fn pickle(&self, as_utf8: &str) -> String {
        let Some((start, _)) = as_utf8.split_once(|letter: char| !letter.is_ascii()) else { return as_utf8.into() };
        let seen = self.seen();
        let starts = seen.pickles.iter().flat_map(|piece| memmem::find_iter(piece, start).map(|at| &piece[at..]));
        let found = starts.take(MAX_PIECES).find(|bytes| String::from_utf8_lossy(bytes).starts_with(as_utf8));
        found.map_or_else(|| as_utf8.into(), |bytes| encoding_rs::mem::decode_latin1(bytes).into())
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Seen {
    /// Takes the soft links out of a node, which keeps its length.
    fn remove_soft_links(&mut self, node: &mut [u8]) {
        let (header, entries) = node.split_at_mut(NODE_HEADER_BYTES);
        let (entries, mut kept) = (entries.as_chunks_mut::<ENTRY_BYTES>().0, 0);
        for index in 0..entries.len() {
            let entry = entries[index];
            if entry[16..20] == SOFT_LINK {
                let offset = |at: usize| u32::from_le_bytes([entry[at], entry[at + 1], entry[at + 2], entry[at + 3]]);
                self.links.iter_mut().for_each(|links| links.push([0, 24].map(|at| self.heap + u64::from(offset(at)))));
            } else {
                (entries[kept], kept) = (entry, kept + 1);
            }
        }
        header[6..].copy_from_slice(&(kept as u16).to_le_bytes());
    }
}

impl hdf5_pure::Source for Source {
    fn len(&self) -> u64 {
        self.file.len()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), FormatError> {
        self.file.read_at(offset, buffer)
    }

    fn read_metadata_at(&self, offset: u64, length: usize) -> Result<Vec<u8>, FormatError> {
        let (mut bytes, mut seen) = (self.read_exact_at(offset, length)?, self.seen());
        if std::mem::replace(&mut seen.is_at_heap, bytes.starts_with(b"HEAP")) {
            seen.heap = offset;
        } else if let [b'S', b'N', b'O', b'D', _, _, low, high, entries @ ..] = &bytes[..]
            && entries.len() == ENTRY_BYTES * usize::from(u16::from_le_bytes([*low, *high]))
        {
            seen.remove_soft_links(&mut bytes);
        } else if length <= MAX_PIECE_BYTES && memmem::find(&bytes, PICKLE_MARK).is_some() {
            seen.pickles.truncate(MAX_PIECES - 1);
            seen.pickles.push_front(bytes.clone());
        }
        Ok(bytes)
    }
}
