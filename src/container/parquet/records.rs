//! Rows that hold lists of joints or of people. They become the tree that the same records give in JSON.
//!
//! Parquet stores each leaf of the nesting as a flat column. Beside each slot, the definition level says how many of
//! the optional fields above it are there, and the repetition level says in which list it starts a new item.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use parquet::basic::{ConvertedType, Repetition};
use parquet::schema::types::Type;

use super::Table;
use super::leaf::{Slots, WRAPPERS};
use crate::container::guard::Budget;
use crate::container::json::{Items, footprint};
use crate::container::{Tree, Value};
use crate::error::Result;
use crate::limits::MAX_TREE_BYTES;

struct Field {
    name: Arc<str>,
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

pub fn tree(mut table: Table) -> Result<Tree> {
    let mut leaves = 0;
    let columns = table.metadata.file_metadata().schema().get_fields().iter();
    let mut fields: Vec<Field> = columns.filter_map(|column| Field::of(column, 0, 0, &mut leaves)).collect();
    if let Some(range) = &table.range {
        let name = range.name.as_deref().unwrap_or_default().into();
        fields.insert(0, Field { name, leaves: leaves..leaves + 1, definition: 0, kind: Kind::Leaf });
    }
    let field = &Field { name: "".into(), leaves: 0..leaves, definition: 0, kind: Kind::Group(fields) };

    let (budget, mut records) = (Budget::new(MAX_TREE_BYTES), Vec::new());
    while let Some((rows, leaves)) = table.step()? {
        let mut places = vec![0; leaves.len()];
        for _ in 0..rows {
            budget.spend(footprint(records.push_mut(field.next(&leaves, &mut places, &budget)?)))?;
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
                info.converted_type() == ConvertedType::LIST || is_repeated && WRAPPERS.contains(&&*only.name)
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

    /// Its next value. `places` has that of the next slot in each leaf.
    fn next(&self, leaves: &[Slots], places: &mut [usize], budget: &Budget) -> Result<Tree> {
        let (first, slots) = (self.leaves.start, &leaves[self.leaves.start]);
        let level = |levels: &[i16], place: usize| levels.get(place).copied().unwrap_or(0);
        let is_there = level(&slots.levels.definition, places[first]) >= self.definition;
        match &self.kind {
            Kind::Group(fields) if is_there => {
                let entry = |field: &Self| {
                    let value = field.next(leaves, places, budget)?;
                    budget.spend(size_of_val(&field.name) + footprint(&value)).map(|()| (field.name.clone(), value))
                };
                fields.iter().map(entry).try_collect().map(Tree::Map)
            }
            Kind::List(item, repetition) if is_there => {
                let mut items = Items::default();
                loop {
                    budget.spend(items.push(item.next(leaves, places, budget)?))?;
                    if level(&slots.levels.repetition, places[first]) < *repetition {
                        return Ok(items.finish());
                    }
                }
            }
            _ => {
                places[self.leaves.clone()].iter_mut().for_each(|place| *place += 1);
                Ok(match slots.values.get(places[first] - 1) {
                    Value::Number(number) if is_there && number.is_finite() => Tree::Number(number),
                    Value::Text(text) if is_there && !text.is_empty() => Tree::Text(text),
                    _ => Tree::Null,
                })
            }
        }
    }
}
