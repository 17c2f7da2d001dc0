//! Any other format, compressed with gzip.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use super::Input;
use super::guard::damaged;
use crate::error::Error;
use crate::limits::{MAX_GZIP_BYTES, MAX_GZIP_RATIO};

pub const MAGIC: &[u8] = b"\x1f\x8b";
/// So little is quickly read, however well it was packed.
const RATIO_FREE_BYTES: usize = 64 << 20;

pub fn unpack(input: Input) -> Input {
    input.through(|packed| Unpacker { decoder: MultiGzDecoder::new(packed.take(u64::MAX)), bytes: 0 })
}

struct Unpacker {
    /// `Take` counts the packed bytes.
    decoder: MultiGzDecoder<io::Take<Box<dyn Read + Send>>>,
    bytes: usize,
}

impl Read for Unpacker {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.decoder.read(buffer).map_err(|error| io::Error::other(damaged("gzip", error)))?;
        self.bytes += length;
        let packed = (u64::MAX - self.decoder.get_ref().limit()) as usize;
        let limit = match self.bytes {
            bytes if bytes > MAX_GZIP_BYTES => format!("{} MiB", MAX_GZIP_BYTES >> 20),
            bytes if bytes <= RATIO_FREE_BYTES.max(packed.saturating_mul(MAX_GZIP_RATIO)) => return Ok(length),
            _ => format!("{MAX_GZIP_RATIO} times its size"),
        };
        let error = Error::new(format!("the file unpacks to more than the limit of {limit}"));
        Err(io::Error::other(error.hint("if it really is a recording, unpack it first with gzip -d")))
    }
}
