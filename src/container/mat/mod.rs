//! MATLAB's MAT files up to version 7. Those of version 7.3 are HDF5.

mod elements;

use std::io::Read;

use flate2::read::ZlibDecoder;

use super::guard::{Budget, check_nesting, check_unpacked};
use super::{Array, Content, Entry, Head, Input, Probe, Tree, hdf5, json, tree};
use crate::error::{Error, Result};
use crate::limits::MAX_UNPACKED_BYTES;
use elements::{COMPRESSED, Element, MATRIX, unreadable};

/// Text, then the version and two letters that show the byte order.
const HEADER_BYTES: usize = 128;
const CELL: u32 = 1;
const STRUCT: u32 = 2;
const CHAR: u32 = 4;
const NUMERIC: std::ops::RangeInclusive<u32> = 6..=15;
const OPAQUE: u32 = 17;

pub fn probe(head: &Head) -> Probe {
    // A table's title may start with the same word.
    let end = head.bytes.get(HEADER_BYTES - 4..HEADER_BYTES);
    Some(head.starts_with(b"MATLAB ")? && matches!(end?, [0, _, b'I', b'M'] | [_, 0, b'M', b'I']))
}

pub fn open(input: Input) -> Result<Content> {
    if input.look(|head| head.bytes[HEADER_BYTES - 4..HEADER_BYTES - 2].contains(&2)) {
        return hdf5::open(input);
    }
    let (bytes, budget) = (input.into_bytes()?, Budget::default());
    let (header, body) = bytes.split_at_checked(HEADER_BYTES).ok_or_else(|| unreadable("it has no header"))?;
    let mut file = Element { kind: 0, bytes: body, is_big_endian: header.ends_with(b"MI") };
    let (mut variables, mut total) = (Vec::new(), 0);
    while !file.bytes.is_empty() {
        let mut unpacked = Vec::new();
        let mut element = file.next()?;
        if element.kind == COMPRESSED {
            let mut bounded = ZlibDecoder::new(element.bytes).take((MAX_UNPACKED_BYTES - total) as u64 + 1);
            total += bounded.read_to_end(&mut unpacked).map_err(unreadable)?;
            check_unpacked(total)?;
            element = Element { bytes: &unpacked, ..element }.next()?;
        }
        if element.kind == MATRIX {
            variables.push(matrix(element, 1, &budget)?);
        }
    }
    // MATLAB keeps the insides of its objects in a variable with no name.
    variables.retain(|(name, _)| !name.is_empty());
    Ok(Content::Tree { tree: Tree::Map(variables.into()), warnings: Vec::new() })
}

pub fn object_refusal() -> Error {
    Error::new("a MATLAB table, string or other object cannot be read outside MATLAB")
        .hint("save plain arrays, structs or cells, or export a table with writetable")
}

/// A variable, a cell or a field, with its name.
fn matrix(mut parts: Element, depth: usize, budget: &Budget) -> Result<Entry> {
    check_nesting(depth)?;
    budget.spend(size_of::<Entry>() + size_of::<Array>())?;
    if parts.bytes.is_empty() {
        return Ok(("".into(), Tree::Null));
    }
    let class = parts.next()?.integers()?.first().map_or(0, |flags| *flags as u32 & 0xff);
    let shape = if class == OPAQUE { Vec::new() } else { parts.next()?.integers()? };
    let name = String::from_utf8_lossy(parts.next()?.bytes).into();
    let count = tree::count(&shape);
    let child = |parts: &mut Element| matrix(parts.next()?, depth + 1, budget).map(|(_, value)| value);
    let value = match class {
        CELL => collection((0..count).map(|_| child(&mut parts)).collect::<Result<_>>()?, &shape),
        STRUCT => {
            let width = parts.next()?.integers()?.first().copied().unwrap_or(0).max(1);
            let field = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end_matches('\0').into();
            let names = parts.next()?.bytes;
            budget.spend(names.len() / width * size_of::<Entry>())?;
            let fields: Vec<std::sync::Arc<str>> = names.chunks(width).map(field).collect();
            let record = |_| fields.iter().map(|field| Ok((field.clone(), child(&mut parts)?))).collect::<Result<_>>();
            let records = (0..if fields.is_empty() { 0 } else { count }).map(record);
            collection(records.map(|record| record.map(Tree::Map)).collect::<Result<_>>()?, &shape)
        }
        CHAR => {
            let element = parts.next()?;
            budget.spend(element.bytes.len().saturating_mul(size_of::<Entry>()))?;
            lines(&element.letters()?, shape.first().copied().unwrap_or(0))
        }
        class if NUMERIC.contains(&class) => {
            let element = parts.next()?;
            let number = element.number()?;
            if element.bytes.len() / number.bytes != count {
                return Err(unreadable("an array's size differs from its shape"));
            }
            budget.spend(element.bytes.len())?;
            let raw = element.bytes.to_vec();
            let read = Box::new(move || Ok(number.values(&raw)));
            Array::stored(shape, number.decoded_bytes(), read, budget)?.column_major(true).into()
        }
        _ => Tree::Unreadable(object_refusal()),
    };
    Ok((name, value))
}

/// The cells or structs of an array of this shape, of which the first axis runs fastest. A matrix is a list of rows.
pub fn collection(items: Vec<Tree>, shape: &[usize]) -> Tree {
    let rows = shape.iter().copied().find(|length| *length > 1).unwrap_or(1);
    if rows == 1 || rows >= items.len() {
        // MATLAB makes no difference between one struct and a list of one.
        return stacked(&items).map_or_else(|| Tree::one_or_list(items), Tree::from);
    }
    let columns = items.len().div_ceil(rows);
    // Where each holds a whole pose, the longer axis counts the frames, and the other the people.
    let is_a_pose = |item: &Tree| !item.entries().is_empty() || item.array().is_some_and(|own| own.count() > 4);
    let is_by_column = columns > rows && items.iter().any(is_a_pose);
    let mut lists: Vec<Vec<Tree>> = (0..if is_by_column { columns } else { rows }).map(|_| Vec::new()).collect();
    for (place, item) in items.into_iter().enumerate() {
        // A point is stored as a matrix of one row.
        let item = match item.array().filter(|own| own.count() <= 4 && own.lengths().len() < 2).map(Array::numbers) {
            _ if item.is_empty() => Tree::Null,
            Some(Ok(numbers)) if numbers.len() == 1 => Tree::Number(numbers[0]),
            Some(Ok(numbers)) => Array::new(vec![numbers.len()], numbers.into()).into(),
            _ => item,
        };
        lists[if is_by_column { place / rows } else { place % rows }].push(item);
    }
    json::list(lists.into_iter().map(json::list).collect())
}

/// A few equal lists of points make one array, since they may as well be joints as frames.
fn stacked(items: &[Tree]) -> Option<Array> {
    let shape = &items.first()?.array()?.shape;
    let size = tree::count(shape).saturating_mul(items.len() * size_of::<f64>());
    let fits = (5..=100).contains(&items.len()) && matches!(shape[..], [points, 2 | 3] | [2 | 3, points] if points > 4);
    let numbers = |item: &Tree| Some(item.array().filter(|own| own.shape == *shape)?.numbers().ok()?.into_owned());
    let items = Some(items).filter(|_| fits && size < MAX_UNPACKED_BYTES / 8)?;
    let numbers: Vec<Vec<f64>> = items.iter().map(numbers).collect::<Option<_>>()?;
    Some(Array::new([&[items.len()], &shape[..]].concat(), numbers.concat()))
}

/// The rows of a character matrix, which is stored column by column and padded with spaces.
pub fn lines(letters: &[u16], rows: usize) -> Tree {
    let line = |row| {
        let units: Vec<u16> = letters.iter().skip(row).step_by(rows).copied().collect();
        String::from_utf16_lossy(&units).trim_end().to_owned()
    };
    Tree::texts((0..rows.min(letters.len())).map(line))
}
