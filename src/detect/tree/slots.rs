//! The columns of a table that is being flattened, kept in the shape of the nodes from which they come.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use crate::container::{Cells, Column, Content, Metadata, StoredRow, Tree, Value, check_unpacked};
use crate::detect::{COORDINATE_COUNTS, Flattened, Shape, tracking_state};
use crate::error::Result;

/// What the numbers of a short list are called.
pub const AXIS_NAMES: [&str; 4] = ["x", "y", "z", "w"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::Display)]
pub enum Key<'a> {
    #[strum(to_string = "{0}")]
    Name(&'a str),
    #[strum(to_string = "{0}")]
    Number(usize),
}

/// The same place in every row's node.
#[derive(Default)]
pub struct Slot<'a> {
    column: Option<Column>,
    /// In the order in which they first appeared.
    children: Vec<(Key<'a>, Slot<'a>)>,
    places: HashMap<Key<'a>, usize>,
}

/// The row that is being filled.
#[derive(Default)]
pub struct Cursor {
    pub row: usize,
    columns: usize,
}

impl<'a> Key<'a> {
    /// What a member is called: by the name that it gives under `label`, by its key, or by its number or place.
    pub fn of_member(index: usize, key: Option<&'a str>, member: &'a Tree, label: Option<&str>) -> Self {
        let own = label.and_then(|label| member.get(label));
        let spelled = |text: &'a str| text.parse().map_or(Self::Name(text), Self::Number);
        match (key.map(spelled), own.and_then(Tree::text)) {
            (Some(Self::Number(_)) | None, Some(text)) => spelled(text),
            (Some(key), _) => key,
            (None, None) => Self::Number(own.and_then(Tree::number).map_or(index, |number| number as usize)),
        }
    }
}

impl Cursor {
    pub fn next_row(&mut self) -> Result<()> {
        self.row += 1;
        self.check_size()
    }

    fn check_size(&self) -> Result<()> {
        check_unpacked(self.columns.saturating_mul(size_of::<Slot>() + self.row * size_of::<f64>()))
    }
}

impl<'a> Slot<'a> {
    /// Rows mostly have the same keys in the same order, so the child at `usual_place` is tried first.
    #[inline]
    pub fn child(&mut self, usual_place: usize, key: Key<'a>) -> &mut Self {
        let is_there = self.children.get(usual_place).is_some_and(|(own, _)| *own == key);
        let place = if is_there { usual_place } else { *self.places.entry(key).or_insert(self.children.len()) };
        if place == self.children.len() {
            self.children.push((key, Self::default()));
        }
        &mut self.children[place].1
    }

    pub fn at(&mut self, index: usize) -> &mut Self {
        self.child(index, Key::Number(index))
    }

    #[inline]
    pub fn set(&mut self, cursor: &mut Cursor, value: Value) -> Result<()> {
        if self.column.is_none() {
            cursor.columns += 1;
            cursor.check_size()?;
        }
        let column = self.column.get_or_insert(Column::Numbers(Vec::new()));
        if let (Column::Numbers(numbers), Value::Text(_)) = (&*column, &value) {
            let cell = |number: &f64| if number.is_nan() { Value::empty() } else { Value::Number(*number) };
            *column = Column::Values(numbers.iter().map(cell).collect());
        }
        match (column, value) {
            (Column::Numbers(numbers), Value::Number(number)) => {
                numbers.resize(cursor.row, f64::NAN);
                numbers.push(number);
            }
            (Column::Values(values), value) => {
                values.resize(cursor.row, Value::empty());
                values.push(value);
            }
            _ => {}
        }
        Ok(())
    }

    /// Keeps a text as it is, since it may be a name, a date or an id.
    pub fn set_scalar(&mut self, cursor: &mut Cursor, node: &Tree) -> Result<()> {
        let value = node.text().map(|text| Value::Text(text.into())).or_else(|| node.number().map(Value::Number));
        value.map_or(Ok(()), |value| self.set(cursor, value))
    }

    /// Takes every number in a node, and every word for a tracking state.
    pub fn fill(&mut self, cursor: &mut Cursor, node: &'a Tree) -> Result<()> {
        match node {
            Tree::Number(number) => self.set(cursor, Value::Number(*number)),
            Tree::Text(text) if !text.starts_with(char::is_alphabetic) => {
                self.set(cursor, Value::Number(node.number().unwrap_or(f64::NAN)))
            }
            Tree::Text(text) => match tracking_state(text) {
                state if state.is_nan() => Ok(()),
                state => self.set(cursor, Value::Number(state.into())),
            },
            Tree::Array(array) => {
                let numbers = array.numbers()?;
                (0..numbers.len()).try_for_each(|index| self.at(index).set(cursor, Value::Number(numbers[index])))
            }
            Tree::Map(entries) => (entries.iter().enumerate())
                .try_for_each(|(index, (key, value))| self.child(index, Key::Name(key)).fill(cursor, value)),
            _ => node.items().iter().enumerate().try_for_each(|(index, item)| self.at(index).fill(cursor, item)),
        }
    }

    /// Numbered children come in the order of their numbers.
    pub fn into_children(mut self) -> Vec<(Key<'a>, Self)> {
        self.children.sort_by_key(|(key, _)| if let Key::Number(number) = key { Some(*number) } else { None });
        self.children
    }

    /// Each column, under the keys that lead to it: `position_x`.
    pub fn into_columns(mut self, path: &str) -> Vec<(String, Column)> {
        let mut columns = Vec::from_iter(self.column.take().map(|column| (path.to_owned(), column)));
        let is_short = COORDINATE_COUNTS.contains(&self.children.len());
        for (key, child) in self.into_children() {
            let own = match key {
                Key::Number(axis @ 0..4) if is_short => AXIS_NAMES[axis].to_owned(),
                _ => key.to_string(),
            };
            columns.extend(child.into_columns(&if path.is_empty() { own } else { format!("{path}_{own}") }));
        }
        columns
    }
}

pub fn blank() -> Column {
    Column::Numbers(Vec::new())
}

/// A table of the rows in `order`, with NaN where a column of numbers ends early.
pub fn table(mut columns: Vec<Column>, order: Vec<usize>, shape: Shape, metadata: Metadata) -> Result<Flattened> {
    check_unpacked(columns.len().saturating_mul(order.len() * size_of::<f64>()))?;
    for column in &mut columns {
        if let Column::Numbers(numbers) = column {
            numbers.resize(order.len(), f64::NAN);
        }
    }
    let columns: Arc<[Column]> = columns.into();
    let rows = order.into_iter().map(move |row| Ok(StoredRow::InColumns(columns.clone(), row)));
    Ok((Content::Cells(Cells { rows: Box::new(rows), metadata }), Some(shape)))
}
