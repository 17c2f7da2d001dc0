//! NumPy's archive of named arrays.

use std::io::{self, Read};

use super::archive::{self, Archive};
use super::guard::Budget;
use super::npy::Header;
use super::{Array, Content, Tree, tree};
use crate::error::Result;

pub fn open(archive: &Archive) -> Result<Content> {
    let (budget, mut entries) = (Budget::default(), Vec::new());
    for (index, name) in archive::names(archive).enumerate() {
        if let Some(key) = name.strip_suffix(".npy") {
            entries.push((key.to_owned(), member(archive, index, &budget).unwrap_or_else(Tree::Unreadable)));
            budget.check()?;
        }
    }
    Ok(Content::Tree { tree: Tree::map(entries), warnings: Vec::new() })
}

fn member(archive: &Archive, index: usize, budget: &Budget) -> Result<Tree> {
    let mut own = archive.clone();
    let header = Header::read(&mut own.by_index(index).map_err(archive::unreadable)?)?;
    let (element, count) = (header.element, tree::count(&header.shape));
    let Some(letters) = header.letters else {
        let values = Box::new(move || read(&own, index, |bytes| element.read(bytes, count)));
        let array = Array::stored(header.shape, element.decoded_bytes(), values, budget)?;
        return Ok(array.column_major(header.is_column_major).into());
    };
    let (bytes, mut raw) = (letters.saturating_mul(element.bytes), Vec::new());
    budget.spend(count.saturating_mul(bytes.saturating_add(size_of::<Tree>())).saturating_mul(2))?;
    read(archive, index, |member| member.take((count * bytes) as u64).read_to_end(&mut raw))?;
    // Bytes in UTF-8, or letters in UTF-32.
    let text = |bytes: &[u8]| match element.bytes {
        1 => String::from_utf8_lossy(bytes).into(),
        _ => element.integers(bytes).filter_map(|letter| char::from_u32(letter as u32)).collect(),
    };
    Ok(Tree::texts(raw.chunks(bytes.max(1)).map(text)))
}

/// Hands a member's values to `decode`.
fn read<T>(archive: &Archive, index: usize, decode: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> Result<T> {
    let mut archive = archive.clone();
    let mut member = archive.by_index(index).map_err(archive::unreadable)?;
    Header::read(&mut member)?;
    // The checksum is compared when a read finds the end.
    decode(&mut member).and_then(|decoded| member.read(&mut [0]).map(|_| decoded)).map_err(archive::unreadable)
}
