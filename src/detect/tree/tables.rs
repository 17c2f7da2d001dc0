//! A table in a tree: a list of flat records, or a map of columns, as pandas writes them.

use std::collections::HashMap;

use super::beside::Beside;
use super::point::{PointKeys, families};
use super::route::{Step, follow, key_number, members, numbered_stem};
use crate::container::{Cells, StoredRow, StoredRows, Tree, Value, check_unpacked};
use crate::detect::{Purpose, purpose};
use crate::error::Result;

/// Two points in space, or three in a picture.
const MIN_COLUMNS: usize = 6;

pub fn is_table(node: &Tree) -> bool {
    matches!(node, Tree::Table(_)) || has_records(node) || has_columns(node)
}

/// Whether its labels speak for positions.
pub fn has_axes(node: &Tree) -> bool {
    let first = Step::Each.take(node).filter(|_| has_records(node)).unwrap_or(node);
    matches!(node, Tree::Table(_)) || !families(first).is_empty() || PointKeys::of(first).is_some()
}

/// A list of points with nothing else to them is one pose. A time, or a name that comes again, makes it a table.
fn has_records(node: &Tree) -> bool {
    let is_list = !node.items().is_empty() || numbered_stem(node).is_some();
    let Some(first) = Step::Each.take(node).filter(|first| is_list && !first.entries().is_empty()) else {
        return false;
    };
    let is_stamp = |key: &str| matches!(purpose(key), Some(Purpose::Time(_) | Purpose::Frame));
    let is_flat = |record: &Tree| record.entries().iter().all(|(_, value)| value.is_scalar());
    let all_flat = || members(node).all(|(_, record)| is_flat(record));
    let Some(keys) = PointKeys::of(first) else {
        return first.entries().iter().filter(|(_, value)| value.text().is_none()).count() >= MIN_COLUMNS && all_flat();
    };
    let recurs = || {
        members(node)
            .skip(1)
            .any(|(_, own)| keys.label(own) != super::point::Label::None && keys.label(own) == keys.label(first))
    };
    let is_wide = families(first).len() > 4;
    is_wide || first.entries().iter().any(|(key, _)| is_stamp(key)) || recurs()
}

fn has_columns(node: &Tree) -> bool {
    let Some(rows) = row_count(node) else { return false };
    let count = node.entries().iter().filter(|(_, value)| column_length(value) == Some(rows)).count();
    // Two or three numbers under each name are the points of one pose.
    rows > 4 && count >= if families(node).is_empty() { MIN_COLUMNS } else { 2 }
}

/// The length of the column of x, or else of the first column.
fn row_count(node: &Tree) -> Option<usize> {
    let x = families(node).first().and_then(|family| node.get(&family.keys[0]));
    x.map_or_else(|| node.entries().iter().find_map(|(_, value)| column_length(value)), column_length)
}

fn column_length(node: &Tree) -> Option<usize> {
    let is_cell = |(key, value): &(std::sync::Arc<str>, Tree)| value.is_scalar() && key_number(key).is_some();
    match node {
        Tree::Array(array) => (array.lengths().len() == 1).then(|| array.count()),
        Tree::List(items) => items.iter().all(Tree::is_scalar).then_some(items.len()),
        Tree::Map(entries) => entries.iter().all(is_cell).then_some(entries.len()),
        _ => None,
    }
}

pub fn cells(tree: &Tree, route: &[Step]) -> Result<Cells> {
    let (node, metadata) = (follow(tree, route), Beside::of(tree, route).facts());
    let rows: StoredRows = match node {
        Tree::Table(read) => read()?.rows,
        _ if has_records(node) => Box::new(record_rows(node)?.into_iter().map(StoredRow::Values).map(Ok)),
        _ => Box::new(column_rows(node)?.into_iter().map(StoredRow::Values).map(Ok)),
    };
    Ok(Cells { rows, metadata })
}

fn record_rows(node: &Tree) -> Result<Vec<Vec<Value>>> {
    let (mut rows, mut places) = (vec![Vec::new()], HashMap::<String, usize>::new());
    for (_, record) in members(node) {
        let mut row = vec![Value::empty(); places.len()];
        flatten(record, &mut String::new(), &mut |label, value| {
            if let Some(place) = places.get(label) {
                row[*place] = value;
            } else {
                places.insert(label.to_owned(), row.len());
                rows[0].push(Value::Text(label.into()));
                row.push(value);
            }
        });
        rows.push(row);
        check_unpacked(rows.len() * places.len() * size_of::<Value>())?;
    }
    rows.iter_mut().for_each(|row| row.resize(places.len(), Value::empty()));
    Ok(rows)
}

/// Hands on each value under the keys that lead to it: `position_x`.
fn flatten(node: &Tree, label: &mut String, receive: &mut impl FnMut(&str, Value)) {
    let mut under = |key: &str, node: &Tree| {
        let length = label.len();
        label.extend([if length > 0 { "_" } else { "" }, key]);
        flatten(node, label, receive);
        label.truncate(length);
    };
    match node {
        Tree::Map(entries) => entries.iter().for_each(|(key, value)| under(key, value)),
        Tree::Array(array) if matches!(array.count(), 2 | 3) => {
            let numbers = array.numbers().unwrap_or_default();
            ["x", "y", "z"].iter().zip(numbers.iter()).for_each(|(axis, number)| under(axis, &Tree::Number(*number)));
        }
        _ if node.is_scalar() => receive(label, value(node)),
        _ => {}
    }
}

fn column_rows(node: &Tree) -> Result<Vec<Vec<Value>>> {
    let count = row_count(node).unwrap_or(0);
    let columns: Vec<_> = node.entries().iter().filter(|(_, value)| column_length(value) == Some(count)).collect();
    check_unpacked(count.saturating_mul((columns.len() + 2) * size_of::<Value>()))?;
    let mut rows = vec![Vec::new(); count + 1];
    for (key, column) in columns {
        let numbers = column.array().map(|array| array.numbers()).transpose()?.unwrap_or_default();
        let nodes = column.items().iter().chain(column.entries().iter().map(|(_, own)| own));
        let values = numbers.iter().map(|number| value(&Tree::Number(*number))).chain(nodes.map(value));
        let cells = std::iter::once(Value::Text((**key).into())).chain(values);
        rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }
    Ok(rows)
}

fn value(node: &Tree) -> Value {
    let number = || node.number().filter(|number| !number.is_nan()).map(Value::Number);
    node.text().map(|text| Value::Text(text.into())).or_else(number).unwrap_or_else(Value::empty)
}
