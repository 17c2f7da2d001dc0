//! A file of which several threads read pieces, so that only the pages in use are in memory.

use std::io::{self, BufReader, Read, SeekFrom};
use std::sync::{Arc, Mutex, PoisonError};

use bytes::Bytes;
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{ChunkReader, Length};

use crate::container::guard::check_unpacked;
use crate::container::input::Seekable;

/// A page's header takes less, unless it holds long texts.
const HEADER_BYTES: usize = 256;

#[derive(Clone)]
pub struct SharedFile {
    file: Arc<Mutex<Box<dyn Seekable>>>,
    length: u64,
    /// Where this clone reads next.
    position: u64,
}

impl SharedFile {
    pub fn new(mut file: Box<dyn Seekable>) -> io::Result<Self> {
        Ok(Self { length: file.seek(SeekFrom::End(0))?, file: Arc::new(Mutex::new(file)), position: 0 })
    }

    /// The description of the table. Its length and the format's mark follow it, and end the file.
    pub fn footer(&self) -> Option<Bytes> {
        let end = self.length.checked_sub(8)?;
        let length = u32::from_le_bytes(*self.get_bytes(end, 4).ok()?.first_chunk()?);
        self.get_bytes(end.checked_sub(length.into())?, length as usize).ok()
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position))?;
        file.read(buffer).inspect(|length| self.position += *length as u64)
    }
}

impl Length for SharedFile {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for SharedFile {
    type T = BufReader<Self>;

    fn get_read(&self, start: u64) -> Result<Self::T> {
        Ok(BufReader::with_capacity(HEADER_BYTES, Self { position: start, ..self.clone() }))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes> {
        if start.saturating_add(length as u64) > self.length {
            return Err(ParquetError::General("a part lies past the end of the file".into()));
        }
        check_unpacked(length).map_err(|error| ParquetError::External(Box::new(error)))?;
        let mut bytes = vec![0; length];
        self.get_read(start)?.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
