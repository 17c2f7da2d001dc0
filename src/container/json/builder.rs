//! Builds a tree as JSON is parsed. Lists of numbers become arrays, which take a third of the memory.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::container::guard::{Budget, check_nesting, check_unpacked};
use crate::container::{Array, Entry, Tree};
use crate::error::{Error, Result};

/// The keys that are remembered, so that each is stored once. Keys beyond them are seldom repeated.
const MAX_SHARED_KEYS: usize = 4_096;
/// What the allocator keeps beside each block.
const BLOCK_OVERHEAD: usize = 16;
/// Memory is reported to the budget, which threads share, in steps of this many bytes.
const SPENDING_STEP: usize = 64 << 10;

pub struct Builder<'a> {
    budget: &'a Budget,
    unreported: usize,
    keys: HashSet<Arc<str>>,
    depth: usize,
    refusal: Option<Error>,
}

/// The items of a list so far.
enum Items {
    /// Equal arrays end to end. Plain numbers have an empty shape, and a gap among them is NaN.
    Dense {
        shape: Vec<usize>,
        count: usize,
        numbers: Vec<f64>,
    },
    Mixed(Vec<Tree>),
}

struct KeySeed<'a, 'b>(&'a mut Builder<'b>);

impl<'a> Builder<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, unreported: 0, keys: HashSet::new(), depth: 0, refusal: None }
    }

    pub fn budget(&self) -> &Budget {
        self.budget
    }

    /// The file before may have ended inside a document.
    pub fn start(&mut self) {
        self.depth = 0;
    }

    pub fn is_between_documents(&self) -> bool {
        self.depth == 0
    }

    /// The limit that stopped the parser, if one did.
    pub fn refusal(&mut self) -> Option<Error> {
        self.refusal.take()
    }

    fn obey<E: de::Error>(&mut self, check: Result<()>) -> Result<(), E> {
        check.map_err(|error| E::custom(self.refusal.insert(error)))
    }

    fn spend<E: de::Error>(&mut self, bytes: usize) -> Result<(), E> {
        self.unreported += bytes;
        if self.unreported < SPENDING_STEP {
            return Ok(());
        }
        let check = self.budget.spend(std::mem::take(&mut self.unreported));
        self.obey(check)
    }

    fn enter<E: de::Error>(&mut self) -> Result<(), E> {
        self.depth += 1;
        self.obey(check_nesting(self.depth))
    }
}

pub fn list(trees: Vec<Tree>) -> Tree {
    let mut items = Items::new();
    trees.into_iter().for_each(|tree| _ = items.push(tree));
    items.finish()
}

impl Items {
    fn new() -> Self {
        Self::Dense { shape: Vec::new(), count: 0, numbers: Vec::new() }
    }

    /// Returns the bytes that this adds, besides those of the item's numbers.
    fn push(&mut self, item: Tree) -> usize {
        let (shape, count, numbers) = match self {
            Self::Dense { shape, count, numbers } => (shape, count, numbers),
            Self::Mixed(items) => {
                let bytes = footprint(&item);
                items.push(item);
                return bytes;
            }
        };
        let bytes = match &item {
            Tree::Number(_) | Tree::Null if shape.is_empty() => {
                numbers.push(item.number().unwrap_or(f64::NAN));
                size_of::<f64>()
            }
            Tree::Null if is_a_point(shape) => {
                numbers.resize(numbers.len() + shape[0], f64::NAN);
                shape[0] * size_of::<f64>()
            }
            Tree::Array(array)
                if is_a_point(&array.shape) && shape.is_empty() && numbers.iter().all(|own| own.is_nan()) =>
            {
                shape.clone_from(&array.shape);
                *numbers = vec![f64::NAN; *count * shape[0]];
                return size_of_val(&numbers[..]) + self.push(item);
            }
            Tree::Array(array) if *count == 0 || array.shape == *shape => {
                shape.clone_from(&array.shape);
                numbers.extend(array.numbers().iter().flat_map(|numbers| numbers.iter()));
                0
            }
            _ => return self.mix() + self.push(item),
        };
        *count += 1;
        bytes
    }

    fn mix(&mut self) -> usize {
        let Self::Dense { shape, count, numbers } = self else { return 0 };
        let item = |numbers: &[f64]| match numbers {
            [number] if shape.is_empty() && number.is_nan() => Tree::Null,
            [number] if shape.is_empty() => Tree::Number(*number),
            _ => Array::new(shape.clone(), numbers.to_vec()).into(),
        };
        let each = (numbers.len() / (*count).max(1)).max(1);
        let bytes = *count * numbers.chunks(each).next().map_or(0, |first| footprint(&item(first)));
        // Past the limit the items are never looked at, and making them would take the memory that it protects.
        let is_affordable = check_unpacked(bytes + size_of_val(&numbers[..]) * 2).is_ok();
        *self = Self::Mixed(numbers.chunks(each).filter(|_| is_affordable).map(item).collect());
        if is_affordable { bytes } else { usize::MAX / 2 }
    }

    fn finish(self) -> Tree {
        match self {
            Self::Dense { count: 0, .. } => Tree::List(Box::default()),
            Self::Dense { mut shape, count, mut numbers } => {
                shape.insert(0, count);
                numbers.shrink_to_fit();
                Array::new(shape, numbers).into()
            }
            Self::Mixed(items) => Tree::List(items.into()),
        }
    }
}

/// Among points, null is one that is lost.
fn is_a_point(shape: &[usize]) -> bool {
    matches!(shape, [2..=4])
}

/// What a node takes apart from its children and its numbers.
fn footprint(tree: &Tree) -> usize {
    size_of::<Tree>()
        + match tree {
            Tree::Array(_) => size_of::<Array>() + 4 * BLOCK_OVERHEAD,
            Tree::Text(text) => text.len() + BLOCK_OVERHEAD,
            Tree::List(_) | Tree::Map(_) => BLOCK_OVERHEAD,
            _ => 0,
        }
}

impl<'de> DeserializeSeed<'de> for &mut Builder<'_> {
    type Value = Tree;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Tree, D::Error> {
        let is_document = self.depth == 0;
        let tree = parser.deserialize_any(&mut *self)?;
        if is_document {
            self.spend(footprint(&tree))?;
        }
        Ok(tree)
    }
}

impl<'de> Visitor<'de> for &mut Builder<'_> {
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
        Ok(match value >> f64::MANTISSA_DIGITS {
            0 => Tree::Number(value as f64),
            _ => Tree::Text(value.to_string().into()),
        })
    }

    fn visit_str<E>(self, text: &str) -> Result<Tree, E> {
        Ok(if text.is_empty() { Tree::Null } else { Tree::Text(text.into()) })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Tree, A::Error> {
        self.enter()?;
        let mut items = Items::new();
        while let Some(item) = list.next_element_seed(&mut *self)? {
            self.spend(items.push(item))?;
        }
        self.depth -= 1;
        Ok(items.finish())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Tree, A::Error> {
        self.enter()?;
        let mut entries: Vec<Entry> = Vec::new();
        while let Some(key) = map.next_key_seed(KeySeed(self))? {
            let value = map.next_value_seed(&mut *self)?;
            self.spend(size_of_val(&key) + footprint(&value))?;
            entries.push((key, value));
        }
        self.depth -= 1;
        Ok(Tree::Map(entries.into()))
    }
}

impl<'de> DeserializeSeed<'de> for KeySeed<'_, '_> {
    type Value = Arc<str>;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Arc<str>, D::Error> {
        parser.deserialize_str(self)
    }
}

impl Visitor<'_> for KeySeed<'_, '_> {
    type Value = Arc<str>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Arc<str>, E> {
        if let Some(key) = self.0.keys.get(text) {
            return Ok(key.clone());
        }
        self.0.spend(text.len() + 2 * BLOCK_OVERHEAD)?;
        let key = Arc::<str>::from(text);
        if self.0.keys.len() < MAX_SHARED_KEYS {
            self.0.keys.insert(key.clone());
        }
        Ok(key)
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        // Whoever shares the budget checks it at the end.
        _ = self.budget.spend(self.unreported);
    }
}
