//! Arrays of records, whose fields are the columns of a table.

use std::slice::ChunksExact;

use hdf5_pure::{Dataset, Datatype, DatatypeByteOrder};

use super::{raw, unreadable};
use crate::container::element::{Class, Element};
use crate::container::guard::check_unpacked;
use crate::container::stored::{Column, column_label};
use crate::container::{Cells, Metadata, StoredRow, Value};
use crate::error::Result;

/// A column under its label, which has a text for each row of the header.
pub type Labelled = (Vec<String>, Column);

/// `None` for anything but a number.
pub fn element(datatype: &Datatype) -> Option<Element> {
    let (class, size, order) = match datatype {
        Datatype::FloatingPoint { size, byte_order, .. } => (Class::Float, size, byte_order),
        Datatype::FixedPoint { size, byte_order, layout, .. } if layout.signed => (Class::Signed, size, byte_order),
        Datatype::FixedPoint { size, byte_order, .. } => (Class::Unsigned, size, byte_order),
        Datatype::Enumeration { base_type, .. } => return element(base_type),
        _ => return None,
    };
    Element::new(class, *size as usize, *order == DatatypeByteOrder::BigEndian)
}

/// The columns of an array of records, each under its field's name.
pub fn fields(dataset: &Dataset) -> Result<Vec<Labelled>> {
    let label = |(name, columns): (String, Vec<Column>)| {
        let width = columns.len();
        columns.into_iter().enumerate().map(move |(index, column)| (vec![column_label(&name, index, width)], column))
    };
    Ok(columns(dataset, |_| String::new())?.into_iter().flat_map(label).collect())
}

/// Each field's name and columns. `numpy_type` gives the type that a field stands for, where the file names one.
pub fn columns(dataset: &Dataset, numpy_type: impl Fn(&str) -> String) -> Result<Vec<(String, Vec<Column>)>> {
    let Datatype::Compound { size, members, .. } = dataset.datatype().map_err(unreadable)? else {
        return Err(unreadable("a table has no fields"));
    };
    let (bytes, size) = (raw(dataset)?, (size as usize).max(1));
    let (mut fields, mut width) = (Vec::new(), 0_usize);
    for member in &members {
        let (datatype, lengths) = match &member.datatype {
            Datatype::Array { base_type, dimensions, .. } => (&**base_type, &dimensions[..]),
            datatype => (datatype, &[][..]),
        };
        let count = lengths.iter().fold(1, |count: usize, own| count.saturating_mul(*own as usize));
        width = width.saturating_add(count);
        check_unpacked(width.saturating_mul((bytes.len() / size + size_of::<Labelled>()) * size_of::<f64>()))?;
        let (offset, kind) = (member.byte_offset as usize, numpy_type(&member.name));
        let start = |index: usize| offset.saturating_add(index * datatype.type_size() as usize);
        let column = |index| column(bytes.chunks_exact(size), start(index), datatype, &kind);
        fields.push((member.name.clone(), (0..count).filter_map(column).collect()));
    }
    Ok(fields)
}

/// Of each record, the value that starts at the byte `start`. `None` for a type that no cell has.
pub fn column(records: ChunksExact<u8>, start: usize, datatype: &Datatype, numpy_type: &str) -> Option<Column> {
    let fields = records.map(|record| record.get(start..)?.get(..datatype.type_size() as usize));
    if let Datatype::String { .. } = datatype {
        let texts = fields.map(|bytes| String::from_utf8_lossy(bytes.unwrap_or_default()));
        return Some(Column::Values(texts.map(|text| Value::Text(text.trim_end_matches('\0').into())).collect()));
    }
    let element = element(datatype)?.with_time_unit(numpy_type);
    if element.class == Class::Float || element.bytes < size_of::<i64>() || element.is_time() {
        return Some(Column::Numbers(fields.map(|bytes| bytes.map_or(f64::NAN, |own| element.number(own))).collect()));
    }
    let integer = |bytes: &[u8]| match element.class {
        Class::Unsigned => Value::integer(element.integer(bytes).cast_unsigned().into()),
        _ => Value::integer(element.integer(bytes).into()),
    };
    Some(fields.map(|bytes| bytes.map_or_else(Value::empty, integer)).collect::<Vec<_>>().into())
}

pub fn cells(columns: Vec<Labelled>) -> Cells {
    let (labels, columns): (Vec<_>, Vec<Column>) = columns.into_iter().unzip();
    let rows = StoredRow::header(&labels).into_iter().chain(StoredRow::all_in(columns));
    Cells { rows: Box::new(rows.map(Ok)), metadata: Metadata::default() }
}
