//! Keeps a damaged or oversized file from taking the program down.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::{Error, Result};
use crate::limits::{MAX_NESTING, MAX_UNPACKED_BYTES};

const SCALES: [(&str, usize); 4] = [("KiB", 1 << 10), ("MiB", 1 << 20), ("GiB", 1 << 30), ("million", 1_000_000)];

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Counts the memory that one file takes as it is unpacked.
pub struct Budget {
    spent: AtomicUsize,
    limit: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(MAX_UNPACKED_BYTES)
    }
}

impl Budget {
    pub fn new(limit: usize) -> Self {
        Self { spent: AtomicUsize::new(0), limit }
    }

    pub fn spend(&self, bytes: usize) -> Result<()> {
        let bytes = bytes.min(self.limit + 1);
        if self.spent.fetch_add(bytes, Ordering::Relaxed).saturating_add(bytes) > self.limit {
            return Err(too_large(self.limit));
        }
        Ok(())
    }

    /// Fails once more has been spent than the limit allows.
    pub fn check(&self) -> Result<()> {
        self.spend(0)
    }
}

/// Refuses a count that is past its limit, as in "the line is longer than the limit of 4 MiB". The first word of `unit`
/// may scale the limit.
pub fn check_limit(count: usize, limit: usize, excess: impl Display, unit: &str) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    let limit = limit / SCALES.iter().find(|(word, _)| unit.starts_with(word)).map_or(1, |(_, size)| *size);
    Err(Error::new(format!("{excess} the limit of {limit} {unit}").trim_end()))
}

pub fn check_unpacked(bytes: usize) -> Result<()> {
    if bytes > MAX_UNPACKED_BYTES { Err(too_large(MAX_UNPACKED_BYTES)) } else { Ok(()) }
}

pub fn too_large(limit: usize) -> Error {
    Error::new(format!("the data unpacks to more than the limit of {} MiB", limit >> 20))
        .hint("save the take in shorter parts, or as CSV or Parquet")
}

pub fn check_nesting(depth: usize) -> Result<()> {
    check_limit(depth, MAX_NESTING, "the data is nested deeper than", "levels")
}

pub fn damaged(format: &str, detail: impl Display) -> Error {
    Error::new(format!("the {format} file is damaged or cut short: {detail}")).hint("copy or export it again")
}

/// Runs another crate's parser, and turns its panic into an error.
pub fn catch_panic<T>(format: &str, parse: impl FnOnce() -> Result<T>) -> Result<T> {
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        // Every other panic is still reported as it was.
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                report(panic);
            }
        }));
    });
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(parse));
    IS_GUARDED.set(was_guarded);
    outcome.unwrap_or_else(|_| Err(damaged(format, "its structure is not valid")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parsers_panic_becomes_an_error() {
        let error = catch_panic::<()>("HDF5", || panic!("index out of range")).unwrap_err();
        assert!(error.to_string().starts_with("the HDF5 file is damaged"), "{error}");
    }
}
