//! Unpacks a column's pages. The parquet crate bounds no page's size.
//!
//! Zstandard is left to zrip, which is four to six times as fast as ruzstd on columns of floats.

use std::io::Read;
use std::sync::Arc;

use bytes::Bytes;
use flate2::read::MultiGzDecoder;
use memmap2::MmapMut;
use parquet::basic::Compression;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::serialized_reader::SerializedPageReader;
use zrip_core::error::DecompressError;

use super::file::SharedFile;
use super::{FORMAT, unreadable};
use crate::container::guard::{damaged, too_large};
use crate::error::{Error, Result};
use crate::limits::MAX_UNPACKED_BYTES;

/// Writers end a page once it holds about a mebibyte.
const USUAL_PAGE_BYTES: usize = 1_100 << 10;
/// A column with less is not worth memory of its own.
const MIN_MAPPED_BYTES: usize = 256 << 10;

struct Pages {
    packed: SerializedPageReader<SharedFile>,
    codec: Compression,
    /// How many columns hold a page at once.
    readers: usize,
    /// Memory for the first page.
    room: Option<MmapMut>,
}

pub fn open(file: &SharedFile, chunk: &ColumnChunkMetaData, readers: usize) -> Result<Box<dyn PageReader>> {
    let pages = |chunk: &_| SerializedPageReader::new(Arc::new(file.clone()), chunk, 0, None).map_err(unreadable);
    let room = match chunk.compression() {
        Compression::SNAPPY | Compression::ZSTD(_) => room(chunk, readers),
        Compression::GZIP(_) => None,
        Compression::UNCOMPRESSED | Compression::LZ4 | Compression::LZ4_RAW => return Ok(Box::new(pages(chunk)?)),
        Compression::BROTLI(_) | Compression::LZO => {
            return Err(Error::new("the table is compressed with Brotli or LZO, which cannot be read")
                .hint("save it with snappy, zstd, gzip or lz4 compression"));
        }
    };
    // Told that the column is not compressed, the crate hands its pages over as they are.
    let plain = chunk.clone().into_builder().set_compression(Compression::UNCOMPRESSED).build().map_err(unreadable)?;
    Ok(Box::new(Pages { packed: pages(&plain)?, codec: chunk.compression(), readers, room }))
}

/// The first pages of all columns are in memory together, and faulting that in takes longer than unpacking them. So it is
/// mapped for every column before any is read, which lets Linux join it into huge pages.
fn room(chunk: &ColumnChunkMetaData, readers: usize) -> Option<MmapMut> {
    let bytes = usize::try_from(chunk.uncompressed_size()).ok()?.min(USUAL_PAGE_BYTES);
    let is_worth_it = (MIN_MAPPED_BYTES..MAX_UNPACKED_BYTES / readers).contains(&bytes);
    let room = MmapMut::map_anon(is_worth_it.then_some(bytes)?).ok()?;
    #[cfg(target_os = "linux")]
    room.advise(memmap2::Advice::HugePage).ok()?;
    Some(room)
}

/// Gives the length, unless it fails.
fn unpack_into(codec: Compression, packed: &[u8], room: &mut [u8]) -> Option<usize> {
    match codec {
        Compression::SNAPPY => snap::raw::Decoder::new().decompress(packed, room).ok(),
        _ => zrip_decode::decompress_to_slice(packed, room).ok(),
    }
}

/// `None` for bytes that would grow past `most`.
fn unpack(codec: Compression, packed: &[u8], most: usize) -> Result<Option<Vec<u8>>, Box<dyn std::error::Error>> {
    let mut page = Vec::new();
    match codec {
        Compression::SNAPPY if snap::raw::decompress_len(packed)? > most => return Ok(None),
        Compression::SNAPPY => page = snap::raw::Decoder::new().decompress_vec(packed)?,
        Compression::GZIP(_) => _ = MultiGzDecoder::new(packed).take(most as u64 + 1).read_to_end(&mut page)?,
        _ => match zrip_decode::decompress_with_limit(packed, most) {
            Err(DecompressError::OutputTooSmall) => return Ok(None),
            unpacked => page = unpacked?,
        },
    }
    Ok((page.len() <= most).then_some(page))
}

impl Pages {
    fn unpack(&mut self, page: &mut Page) -> Result<()> {
        // The second kind of data page keeps its levels in front, unpacked.
        let (buffer, plain) = match page {
            Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => (buf, 0),
            Page::DataPageV2 { is_compressed: false, .. } => return Ok(()),
            Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, .. } => {
                (buf, *def_levels_byte_len as usize + *rep_levels_byte_len as usize)
            }
        };
        let (levels, packed) = buffer.split_at_checked(plain).ok_or_else(|| damaged(FORMAT, "a page is too short"))?;
        let past_the_limit = || too_large(MAX_UNPACKED_BYTES);
        let most = (MAX_UNPACKED_BYTES / self.readers).checked_sub(levels.len());
        if let Some(mut room) = self.room.take()
            && let Some(length) = room.get_mut(plain..).and_then(|values| unpack_into(self.codec, packed, values))
        {
            room[..plain].copy_from_slice(levels);
            *buffer = Bytes::from_owner(room).slice(..plain + length);
        } else if !packed.is_empty() {
            let unpacked = unpack(self.codec, packed, most.ok_or_else(past_the_limit)?);
            let values = unpacked.map_err(|error| damaged(FORMAT, error))?.ok_or_else(past_the_limit)?;
            *buffer = if levels.is_empty() { values } else { [levels, &values].concat() }.into();
        }
        Ok(())
    }
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> ParquetResult<Option<Page>> {
        let Some(mut page) = self.packed.get_next_page()? else { return Ok(None) };
        self.unpack(&mut page).map_err(|error| ParquetError::External(Box::new(error)))?;
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> ParquetResult<Option<PageMetadata>> {
        self.packed.peek_next_page()
    }

    fn skip_next_page(&mut self) -> ParquetResult<()> {
        self.packed.skip_next_page()
    }
}

impl Iterator for Pages {
    type Item = ParquetResult<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zstandard_page_past_the_limit_is_not_unpacked() {
        // One frame of unknown size, whose only block repeats the byte 7 a thousand times.
        let packed = [0x28, 0xb5, 0x2f, 0xfd, 0, 0, 0x43, 0x1f, 0, 7];
        let zstandard = |packed, most| unpack(Compression::ZSTD(Default::default()), packed, most);
        assert_eq!([1_000, 999].map(|most| zstandard(&packed[..], most).unwrap()), [Some(vec![7; 1_000]), None]);
        assert!(zstandard(&packed[..8], 1_000).is_err());
    }
}
