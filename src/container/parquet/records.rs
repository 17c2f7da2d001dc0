//! Rows that hold lists of joints or of people. They become the tree that the same records give in JSON.
//!
//! Parquet stores each leaf of the nesting as a flat column. Beside each slot, the definition level says how many of
//! the optional fields above it are there, and the repetition level says in which list it starts a new item.

use std::cell::Cell;
use std::ops::Range;

use parquet::basic::{ConvertedType, Repetition};
use parquet::schema::types::Type;
use serde::de::value::{self, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::leaf::{Slots, WRAPPERS};
use super::{FORMAT, Table};
use crate::container::guard::{Budget, damaged};
use crate::container::json::Builder;
use crate::container::{Tree, Value};
use crate::error::Result;
use crate::limits::MAX_TREE_BYTES;

struct Field {
    name: String,
    leaves: Range<usize>,
    /// The definition level from which it is there.
    definition: i16,
    kind: Kind,
}

enum Kind {
    Leaf,
    Group(Vec<Field>),
    /// With the repetition level of its further items.
    List(Box<Field>, i16),
}

/// The next value of a field.
#[derive(Clone, Copy)]
struct Next<'a> {
    field: &'a Field,
    /// Each leaf's slots, and the place of the next.
    leaves: &'a [(Slots, Cell<usize>)],
}

pub fn tree(mut table: Table) -> Result<Tree> {
    let mut leaves = 0;
    let columns = table.metadata.file_metadata().schema().get_fields().iter();
    let mut fields: Vec<Field> = columns.filter_map(|column| Field::of(column, 0, 0, &mut leaves)).collect();
    if let Some(range) = &table.index.range {
        let name = range.name.clone().unwrap_or_default();
        fields.insert(0, Field { name, leaves: leaves..leaves + 1, definition: 0, kind: Kind::Leaf });
    }
    let field = &Field { name: String::new(), leaves: 0..leaves, definition: 0, kind: Kind::Group(fields) };

    let budget = Budget::new(MAX_TREE_BYTES);
    let (mut builder, mut records) = (Builder::new(&budget), Vec::new());
    while let Some((rows, leaves)) = table.step()? {
        let leaves: &Vec<_> = &leaves.into_iter().map(|slots| (slots, Cell::new(0))).collect();
        for _ in 0..rows {
            let record = builder.deserialize(Next { field, leaves });
            records.push(record.map_err(|error| builder.refusal().unwrap_or_else(|| damaged(FORMAT, error)))?);
        }
    }
    Ok(Tree::List(records.into()))
}

impl Field {
    /// The levels are those of its parent. `None` for a group with nothing in it.
    fn of(stored: &Type, definition: i16, repetition: i16, leaves: &mut usize) -> Option<Self> {
        let (info, first) = (stored.get_basic_info(), *leaves);
        let is_repeated = info.repetition() == Repetition::REPEATED;
        let definition = definition + i16::from(info.repetition() != Repetition::REQUIRED);
        let repetition = repetition + i16::from(is_repeated);
        let (definition_within, kind) = if stored.is_primitive() {
            *leaves += 1;
            (definition, Kind::Leaf)
        } else {
            let children = stored.get_fields().iter();
            let fields: Vec<Self> = children.filter_map(|own| Self::of(own, definition, repetition, leaves)).collect();
            // Two groups wrap the items of a list, and neither is a key.
            let wraps = |only: &Self| {
                info.converted_type() == ConvertedType::LIST || is_repeated && WRAPPERS.contains(&only.name.as_str())
            };
            match <[Self; 1]>::try_from(fields) {
                Ok([only]) if wraps(&only) => (only.definition, only.kind),
                Ok(only) => (definition, Kind::Group(only.into())),
                Err(fields) if fields.is_empty() => return None,
                Err(fields) => (definition, Kind::Group(fields)),
            }
        };
        let field = |definition, kind| Self { name: stored.name().into(), leaves: first..*leaves, definition, kind };
        let item = field(definition_within, kind);
        Some(if is_repeated { field(definition, Kind::List(Box::new(item), repetition)) } else { item })
    }
}

impl<'de> Deserializer<'de> for Next<'_> {
    type Error = value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        let Self { field, leaves } = self;
        let (slots, place) = &leaves[field.leaves.start];
        let level = |levels: &[i16]| levels.get(place.get()).copied().unwrap_or(0);
        if level(&slots.definition) < field.definition {
            leaves[field.leaves.clone()].iter().for_each(|(_, place)| place.set(place.get() + 1));
            return visitor.visit_unit();
        }
        match &field.kind {
            Kind::Leaf => match slots.values.get(place.replace(place.get() + 1)) {
                Value::Number(number) if number.is_finite() => visitor.visit_f64(number),
                Value::Number(_) => visitor.visit_unit(),
                Value::Text(text) => visitor.visit_str(&text),
            },
            Kind::Group(fields) => {
                let entries = fields.iter().map(|field| (field.name.as_str(), Next { field, leaves }));
                visitor.visit_map(MapDeserializer::new(entries))
            }
            Kind::List(field, repetition) => {
                let item = Next { field, leaves };
                let later = std::iter::from_fn(|| (level(&slots.repetition) >= *repetition).then_some(item));
                visitor.visit_seq(SeqDeserializer::new(std::iter::once(item).chain(later)))
            }
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl IntoDeserializer<'_> for Next<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
