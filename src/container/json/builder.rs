//! Builds a tree as JSON is parsed.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::list::{BLOCK_OVERHEAD, Items, footprint};
use crate::container::guard::{check_nesting, too_large};
use crate::container::{Entry, Tree};
use crate::error::{Error, Result};
use crate::limits::MAX_TREE_BYTES;

/// The keys that are remembered, so that each is stored once. Keys beyond them are seldom repeated.
const MAX_SHARED_KEYS: usize = 4_096;

#[derive(Default)]
pub struct Builder {
    /// The bytes of memory that have been taken.
    pub spent: usize,
    keys: HashSet<Arc<str>>,
    /// The lists and maps that are open.
    pub(super) depth: usize,
    /// The limit that stopped the parser, if one did.
    pub(super) refusal: Option<Error>,
}

/// Borrowed from the text, unless it has escapes.
#[derive(Deserialize)]
#[serde(transparent)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl Builder {
    fn obey<E: de::Error>(&mut self, check: Result<()>) -> Result<(), E> {
        check.map_err(|error| E::custom(self.refusal.insert(error)))
    }

    pub(super) fn spend<E: de::Error>(&mut self, bytes: usize) -> Result<(), E> {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent <= MAX_TREE_BYTES { Ok(()) } else { self.obey(Err(too_large(MAX_TREE_BYTES))) }
    }

    fn shared<E: de::Error>(&mut self, text: &str) -> Result<Arc<str>, E> {
        if let Some(key) = self.keys.get(text) {
            return Ok(key.clone());
        }
        self.spend(text.len() + 2 * BLOCK_OVERHEAD)?;
        let key = Arc::<str>::from(text);
        if self.keys.len() < MAX_SHARED_KEYS {
            self.keys.insert(key.clone());
        }
        Ok(key)
    }

    fn enter<E: de::Error>(&mut self) -> Result<(), E> {
        self.depth += 1;
        self.obey(check_nesting(self.depth))
    }
}

impl<'de> DeserializeSeed<'de> for &mut Builder {
    type Value = Tree;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Tree, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Builder {
    type Value = Tree;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Tree, E> {
        Ok(Tree::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Tree, E> {
        Ok(Tree::Number(u8::from(value).into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Tree, E> {
        Ok(Tree::Number(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Tree, E> {
        Ok(Tree::Number(value as f64))
    }

    /// A 64-bit id would lose digits as a float.
    fn visit_u64<E>(self, value: u64) -> Result<Tree, E> {
        let is_exact = value >> f64::MANTISSA_DIGITS == 0;
        Ok(if is_exact { Tree::Number(value as f64) } else { Tree::Text(value.to_string().into()) })
    }

    fn visit_str<E>(self, text: &str) -> Result<Tree, E> {
        Ok(if text.is_empty() { Tree::Null } else { Tree::Text(text.into()) })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Tree, A::Error> {
        self.enter()?;
        let mut items = Items::default();
        while let Some(item) = list.next_element_seed(&mut *self)? {
            self.spend(items.push(item))?;
        }
        self.depth -= 1;
        Ok(items.finish())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Tree, A::Error> {
        self.enter()?;
        let mut entries: Vec<Entry> = Vec::new();
        while let Some(Key(key)) = map.next_key()? {
            let (key, value) = (self.shared(&key)?, map.next_value_seed(&mut *self)?);
            self.spend(size_of_val(&key) + footprint(&value))?;
            entries.push((key, value));
        }
        self.depth -= 1;
        Ok(Tree::Map(entries.into()))
    }
}
