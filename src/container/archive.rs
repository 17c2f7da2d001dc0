//! Zip archives, which hold NumPy arrays or a workbook.

use std::io::{self, Cursor, Read};

use bytes::Bytes;
use zip::ZipArchive;

use super::guard::{catch_panic, check_unpacked, damaged};
use super::{Content, Head, Input, Probe, npz, sheet};
use crate::error::{Error, Result};
use crate::limits::MAX_UNPACKED_BYTES;

pub const MAGIC: &[u8] = b"PK\x03\x04";

/// A clone is cheap, and reads independently.
pub type Archive = ZipArchive<Cursor<Bytes>>;

/// The name of the first member follows a header of 30 bytes.
pub fn probe_npz(head: &Head) -> Probe {
    let name = || head.bytes.get(30..30 + usize::from(u16::from_le_bytes(*head.bytes.get(26..)?.first_chunk()?)));
    Some(head.starts_with(MAGIC)? && name()?.ends_with(b".npy"))
}

pub fn open(input: Input) -> Result<Content> {
    let bytes = Cursor::new(Bytes::from(input.into_bytes()?));
    let archive = catch_panic("zip", || ZipArchive::new(bytes.clone()).map_err(unreadable))?;
    let has = |ending: &str| names(&archive).any(|name| name.ends_with(ending));
    if let Some(kind) = sheet::PACKED.into_iter().find(|member| has(member)) {
        check_members(archive.clone())?;
        sheet::open_packed(kind, bytes, archive)
    } else if has(".npy") {
        npz::open(&archive)
    } else if has("data.pkl") {
        Err(Error::new("this is a PyTorch file, which holds a pickle that could run code when loaded")
            .hint("in Python, save the joint positions with numpy.save(path, tensor.numpy())"))
    } else {
        Err(Error::new("this is a zip archive, and neither a workbook nor an .npz").hint("unpack it first"))
    }
}

pub fn names(archive: &Archive) -> impl Iterator<Item = String> {
    (0..archive.len()).map(|index| archive.name_for_index(index).and_then(Result::ok).unwrap_or_default().into())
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
