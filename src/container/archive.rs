//! Zip archives, which hold NumPy arrays or a workbook.

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use zip::ZipArchive;

use super::guard::{catch_panic, check_unpacked, damaged};
use super::{Content, Head, Input, Probe, npz, sheet};
use crate::error::{Error, Result};
use crate::limits::MAX_UNPACKED_BYTES;

/// A file's bytes, for several readers at once.
#[derive(Clone)]
pub struct Shared(Arc<Vec<u8>>);

/// A clone is cheap, and reads independently.
pub type Archive = ZipArchive<Cursor<Shared>>;

impl Shared {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self(Arc::new(bytes))
    }
}

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

pub fn probe(head: &Head) -> Probe {
    head.starts_with(b"PK\x03\x04")
}

/// The name of the first member follows a header of 30 bytes.
pub fn probe_npz(head: &Head) -> Probe {
    let name = || head.bytes.get(30..30 + usize::from(u16::from_le_bytes(*head.bytes.get(26..)?.first_chunk()?)));
    match probe(head) {
        Probe::Mine => name().map_or(Probe::NeedMore, |name| name.ends_with(b".npy").into()),
        other => other,
    }
}

pub fn open(input: Input) -> Result<Content> {
    let bytes = Shared::new(input.into_bytes()?);
    let archive = catch_panic("zip", || ZipArchive::new(Cursor::new(bytes.clone())).map_err(unreadable))?;
    let has = |ending: &str| names(&archive).iter().any(|name| name.ends_with(ending));
    if has("workbook.xml") || has("workbook.bin") || has("content.xml") {
        check_members(archive.clone())?;
        sheet::open_packed(bytes, archive)
    } else if has(".npy") {
        npz::open(&archive)
    } else if has("data.pkl") {
        Err(Error::new("this is a PyTorch file, which holds a pickle that could run code when loaded")
            .hint("in Python, save the joint positions with numpy.save(path, tensor.numpy())"))
    } else {
        Err(Error::new("this is a zip archive, and neither a workbook nor an .npz").hint("unpack it first"))
    }
}

pub fn names(archive: &Archive) -> Vec<String> {
    (0..archive.len())
        .map(|index| archive.name_for_index(index).and_then(Result::ok).unwrap_or_default().into())
        .collect()
}

pub fn unreadable(error: impl std::fmt::Display) -> Error {
    damaged("zip", error)
}

/// An archive may understate its sizes, so each member is unpacked once, to nowhere, before a parser sees it.
fn check_members(mut archive: Archive) -> Result<()> {
    let mut total = 0;
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(unreadable)?;
        let mut bounded = member.take((MAX_UNPACKED_BYTES - total) as u64 + 1);
        total += io::copy(&mut bounded, &mut io::sink()).map_err(unreadable)? as usize;
        check_unpacked(total)?;
    }
    Ok(())
}
