//! The parquet crate recurses once for each level of a schema, so the depth is measured before it sees the footer.
//!
//! A footer is in Thrift's compact encoding. Its second field lists the schema's elements, parents first.

use crate::container::guard::check_nesting;
use crate::error::Result;

const SCHEMA_FIELD: u64 = 2;
const CHILD_COUNT_FIELD: u64 = 5;
/// An element holds a logical type, which holds a unit.
const MAX_STRUCT_DEPTH: usize = 8;

struct Thrift<'a>(&'a [u8]);

/// What is damaged is left for the crate to describe.
pub fn check(footer: &[u8]) -> Result<()> {
    let mut deepest = 0;
    _ = Thrift(footer).measure(&mut deepest);
    check_nesting(deepest)
}

impl Thrift<'_> {
    fn measure(&mut self, deepest: &mut usize) -> Option<()> {
        let mut field = 0;
        while let Some(kind) = self.field(&mut field).filter(|_| field != SCHEMA_FIELD) {
            self.value(kind, 0)?;
        }
        let short_length = self.byte()? >> 4;
        let length = if short_length == 15 { self.integer()? } else { short_length.into() };
        // For each group that is open, the children that are still to come.
        let mut open: Vec<u64> = Vec::new();
        for _ in 0..length {
            open.last_mut().into_iter().for_each(|left| *left -= 1);
            open.push(self.child_count(0)?);
            *deepest = open.len().max(*deepest);
            while open.pop_if(|left| *left == 0).is_some() {}
        }
        Some(())
    }

    /// Reads a struct.
    fn child_count(&mut self, depth: usize) -> Option<u64> {
        let (mut field, mut children) = (0, 0);
        while let Some(kind) = self.field(&mut field) {
            let value = self.value(kind, depth)?;
            children = if field == CHILD_COUNT_FIELD { value / 2 } else { children };
        }
        (!self.0.is_empty()).then_some(children)
    }

    /// Moves `number` on to the next field of a struct, and gives its kind. `None` at the end.
    fn field(&mut self, number: &mut u64) -> Option<u8> {
        let header = self.byte().filter(|header| *header != 0)?;
        *number = if header >> 4 == 0 { self.integer()? / 2 } else { *number + u64::from(header >> 4) };
        Some(header & 15)
    }

    /// An integer is stored doubled, to make room for its sign. Anything else is skipped.
    fn value(&mut self, kind: u8, depth: usize) -> Option<u64> {
        match kind {
            1 | 2 => Some(0),
            3 => self.byte().map(u64::from),
            4..=6 => self.integer(),
            8 => {
                let length = usize::try_from(self.integer()?).ok()?;
                self.0.split_off(..length).map(|_| 0)
            }
            12 if depth < MAX_STRUCT_DEPTH => self.child_count(depth + 1),
            _ => None,
        }
    }

    fn integer(&mut self) -> Option<u64> {
        let length = 1 + self.0.iter().take(10).position(|byte| *byte < 128)?;
        Some(self.0.split_off(..length)?.iter().rev().fold(0, |sum, byte| (sum << 7) | u64::from(byte & 127)))
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }
}
