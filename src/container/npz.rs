//! NumPy's archive of named arrays.

use std::io::{self, Read};

use super::archive::{self, Archive};
use super::element::Element;
use super::guard::Budget;
use super::npy::{Header, Item};
use super::{Array, Content, Tree, tree};
use crate::error::Result;

pub fn open(archive: &Archive) -> Result<Content> {
    let (budget, mut entries) = (Budget::default(), Vec::new());
    for (index, name) in archive::names(archive).into_iter().enumerate() {
        if let Some(key) = name.strip_suffix(".npy") {
            entries.push((key.to_owned(), member(archive, index, &budget).unwrap_or_else(Tree::Unreadable)));
            budget.check()?;
        }
    }
    Ok(Content::Tree { tree: Tree::map(entries), warnings: Vec::new() })
}

fn member(archive: &Archive, index: usize, budget: &Budget) -> Result<Tree> {
    let mut own = archive.clone();
    let Header { shape, is_column_major, item } = Header::read(&mut own.by_index(index).map_err(archive::unreadable)?)?;
    let count = tree::count(&shape);
    match item {
        Item::Number(element) => {
            let archive = archive.clone();
            let values = Box::new(move || read(&archive, index, |bytes| element.read(bytes, count)));
            Ok(Array::stored(shape, element.decoded_bytes(), values, budget)?.column_major(is_column_major).into())
        }
        Item::Text(letters, letter) => {
            let bytes = letters.saturating_mul(letter.bytes);
            budget.spend(count.saturating_mul(bytes.saturating_add(size_of::<Tree>())).saturating_mul(2))?;
            let mut raw = Vec::new();
            read(archive, index, |member| member.take((count * bytes) as u64).read_to_end(&mut raw))?;
            Ok(Tree::texts(raw.chunks(bytes.max(1)).map(|bytes| text(bytes, letter))))
        }
    }
}

/// Hands a member's values to `decode`.
fn read<T>(archive: &Archive, index: usize, decode: impl FnOnce(&mut dyn Read) -> io::Result<T>) -> Result<T> {
    let mut archive = archive.clone();
    let mut member = archive.by_index(index).map_err(archive::unreadable)?;
    Header::read(&mut member)?;
    // The checksum is compared when a read finds the end.
    decode(&mut member).and_then(|decoded| member.read(&mut [0]).map(|_| decoded)).map_err(archive::unreadable)
}

/// Bytes in UTF-8, or letters in UTF-32.
fn text(bytes: &[u8], letter: Element) -> String {
    if letter.bytes == 1 {
        return String::from_utf8_lossy(bytes).into();
    }
    bytes.chunks_exact(letter.bytes).filter_map(|bytes| char::from_u32(letter.integer(bytes) as u32)).collect()
}
