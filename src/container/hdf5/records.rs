//! Arrays of records, whose fields are the columns of a table.

use hdf5_pure::{Dataset, Datatype, DatatypeByteOrder};

use super::{raw, unreadable};
use crate::container::element::{Class, Element};
use crate::container::guard::check_unpacked;
use crate::container::stored::Column;
use crate::container::{Cells, Metadata, StoredRow, Value};
use crate::error::Result;

/// A column under its label, which has a text for each row of the header.
pub type Labelled = (Vec<String>, Column);

/// `None` for anything but a number.
pub fn element(datatype: &Datatype) -> Option<Element> {
    let (class, size, order) = match datatype {
        Datatype::FloatingPoint { size, byte_order, .. } => (Class::Float, size, byte_order),
        Datatype::FixedPoint { size, byte_order, layout, .. } => {
            (if layout.signed { Class::Signed } else { Class::Unsigned }, size, byte_order)
        }
        Datatype::Enumeration { base_type, .. } => return element(base_type),
        _ => return None,
    };
    Element::new(class, *size as usize, *order == DatatypeByteOrder::BigEndian)
}

/// `labels` is given each field's name and its number of columns.
pub fn columns(dataset: &Dataset, labels: impl Fn(&str, usize) -> Vec<Vec<String>>) -> Result<Vec<Labelled>> {
    let Datatype::Compound { size, members, .. } = dataset.datatype().map_err(unreadable)? else {
        return Err(unreadable("a table has no fields"));
    };
    let (bytes, size) = (raw(dataset)?, (size as usize).max(1));
    let mut columns = Vec::new();
    for member in &members {
        let (datatype, count) = match &member.datatype {
            Datatype::Array { base_type, dimensions, .. } => {
                (&**base_type, dimensions.iter().product::<u32>() as usize)
            }
            datatype => (datatype, 1),
        };
        let mut labels = labels(&member.name, count).into_iter();
        let first = labels.next().unwrap_or_default();
        for (index, label) in
            std::iter::once(first).chain(labels).chain(std::iter::repeat(Vec::new())).take(count).enumerate()
        {
            check_unpacked((columns.len() + 1) * (bytes.len() / size + size_of::<Labelled>()) * size_of::<f64>())?;
            let cells = column(bytes.chunks_exact(size), datatype, member.byte_offset as usize, index);
            columns.extend(cells.map(|cells| (label, cells)));
        }
    }
    Ok(columns)
}

/// Of each record, the value at `index` in the field that starts at `offset`. `None` for a type that no cell has.
pub fn column<'a>(
    records: impl Iterator<Item = &'a [u8]>,
    datatype: &Datatype,
    offset: usize,
    index: usize,
) -> Option<Column> {
    let field = |size: usize| move |record: &'a [u8]| record.get(offset + index * size..offset + (index + 1) * size);
    if let Datatype::String { size, .. } = datatype {
        let text =
            |bytes: Option<&[u8]>| String::from_utf8_lossy(bytes.unwrap_or_default()).trim_end_matches('\0').into();
        return Some(Column::Values(records.map(field(*size as usize)).map(text).map(Value::Text).collect()));
    }
    let element = element(datatype)?;
    let fields = records.map(field(element.bytes));
    Some(match element.class {
        Class::Float => {
            Column::Numbers(fields.map(|bytes| bytes.map_or(f64::NAN, |own| element.number(own))).collect())
        }
        _ => Column::Values(
            fields.map(|bytes| bytes.map_or_else(Value::empty, |own| Value::integer(element.integer(own)))).collect(),
        ),
    })
}

pub fn cells(columns: Vec<Labelled>) -> Cells {
    let (labels, columns): (Vec<_>, Vec<Column>) = columns.into_iter().unzip();
    let rows = StoredRow::header(&labels).into_iter().chain(StoredRow::all_in(columns));
    Cells { rows: Box::new(rows.map(Ok)), metadata: Metadata::default() }
}
