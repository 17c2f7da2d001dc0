//! One stored column of a row group: plain values, or those of the lists in each row.

use half::f16;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use super::file::SharedFile;
use super::{FORMAT, pages, pandas, unreadable};
use crate::container::Value;
use crate::container::guard::damaged;
use crate::container::stored::Column;
use crate::error::{Error, Result};

/// The groups in which the format wraps the items of a list.
pub const WRAPPERS: [&str; 5] = ["list", "element", "item", "array", "bag"];
/// The rows in which the length of a column's lists is looked for.
const ROWS_MEASURED: usize = 10_000;
/// No name or id is longer. A picture in a column would be copied for nothing.
const MAX_TEXT_BYTES: usize = 256;

pub struct Leaf {
    reader: ColumnReader,
    column: ColumnDescPtr,
}

/// The values of some rows, with nulls in their places.
pub struct Slots {
    pub values: Column,
    /// For each slot, the highest level where it has a value. Empty in a column that allows no nulls.
    pub definition: Vec<i16>,
    /// For each slot of a list, 0 where it starts a row.
    pub repetition: Vec<i16>,
}

impl Leaf {
    /// `readers` is how many share the memory for pages.
    pub fn open(file: &SharedFile, chunk: &ColumnChunkMetaData, readers: usize) -> Result<Self> {
        let column = chunk.column_descr_ptr();
        Ok(Self { reader: get_column_reader(column.clone(), pages::open(file, chunk, readers)?), column })
    }

    /// The columns of a table that it fills. `None` for lists of anything but the coordinates of one point.
    pub fn width(mut self, rows: usize) -> Result<Option<usize>> {
        if self.column.max_rep_level() == 0 {
            return Ok(Some(1));
        }
        let holds_numbers = WRAPPERS.contains(&self.column.name()) && self.column.physical_type() != Type::BYTE_ARRAY;
        for _ in 0..if holds_numbers && self.column.max_rep_level() == 1 { rows.min(ROWS_MEASURED) } else { 0 } {
            match self.read(1)?.repetition.len() {
                1 => {}
                length => return Ok(Some(length).filter(|length| *length <= 4)),
            }
        }
        Ok(None)
    }

    pub fn read(&mut self, rows: usize) -> Result<Slots> {
        let mut slots = Slots::from(Column::Numbers(Vec::new()));
        let (column, scale) = (&*self.column, scale(&self.column));
        let is_unsigned = matches!(column.converted_type(), ConvertedType::UINT_32 | ConvertedType::UINT_64);
        macro_rules! read {
            ($reader:expr, $convert:expr, $null:expr) => {
                slots.read($reader, rows, column, $convert, $null)?
            };
        }
        let numbers = Column::Numbers;
        let scaled = |integer: i128| integer as f64 / scale.unwrap_or(1.0);
        slots.values = match &mut self.reader {
            ColumnReader::DoubleColumnReader(own) => numbers(read!(own, |number| number, f64::NAN)),
            ColumnReader::FloatColumnReader(own) => numbers(read!(own, f64::from, f64::NAN)),
            ColumnReader::Int96ColumnReader(own) => numbers(read!(own, |time| time.to_micros() as f64 / 1e6, f64::NAN)),
            ColumnReader::BoolColumnReader(own) => numbers(read!(own, f64::from, f64::NAN)),
            ColumnReader::Int32ColumnReader(own) => {
                let number = |own: i32| if is_unsigned { f64::from(own.cast_unsigned()) } else { f64::from(own) };
                numbers(read!(own, |own| number(own) / scale.unwrap_or(1.0), f64::NAN))
            }
            ColumnReader::Int64ColumnReader(own) => {
                let integer = |own: i64| if is_unsigned { i128::from(own.cast_unsigned()) } else { i128::from(own) };
                match scale {
                    Some(_) => numbers(read!(own, |own| scaled(integer(own)), f64::NAN)),
                    None => read!(own, |own| Value::integer(integer(own)), Value::Number(f64::NAN)).into(),
                }
            }
            ColumnReader::ByteArrayColumnReader(own) => {
                Column::Values(read!(own, |bytes| text(bytes.data()), Value::empty()))
            }
            ColumnReader::FixedLenByteArrayColumnReader(own) => {
                let number = |bytes: &[u8]| match (column.logical_type_ref(), bytes) {
                    (Some(LogicalType::Float16), [low, high]) => f16::from_le_bytes([*low, *high]).into(),
                    (_, [first, rest @ ..]) if scale.is_some() => {
                        scaled(rest.iter().fold(first.cast_signed().into(), |sum, byte| sum << 8 | i128::from(*byte)))
                    }
                    _ => f64::NAN,
                };
                numbers(read!(own, |bytes| number(bytes.data()), f64::NAN))
            }
        };
        Ok(slots)
    }
}

impl From<Column> for Slots {
    fn from(values: Column) -> Self {
        Self { values, definition: Vec::new(), repetition: Vec::new() }
    }
}

impl Slots {
    /// Reads the levels, and returns one for each slot: its converted value, or `null`.
    fn read<T: DataType, Slot: Clone>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
        column: &ColumnDescriptor,
        convert: impl Fn(T::T) -> Slot,
        null: Slot,
    ) -> Result<Vec<Slot>> {
        let mut values = Vec::with_capacity(rows);
        let (definition, repetition) = (Some(&mut self.definition), Some(&mut self.repetition));
        let (records, _, slots) = reader.read_records(rows, definition, repetition, &mut values).map_err(unreadable)?;
        if records < rows {
            return Err(damaged(FORMAT, "a column has fewer rows than the table"));
        }
        let mut values = values.into_iter().map(convert);
        if values.len() == slots {
            return Ok(values.collect());
        }
        let value = |level: &i16| if *level < column.max_def_level() { None } else { values.next() };
        Ok(self.definition.iter().map(value).map(|value| value.unwrap_or_else(|| null.clone())).collect())
    }

    /// A column for each place in the rows' lists.
    pub fn into_columns(self, width: usize) -> Result<Vec<Column>> {
        if self.repetition.is_empty() {
            return Ok(vec![self.values]);
        }
        let (mut columns, mut slot) = (vec![Vec::new(); width], 0);
        for length in self.repetition.chunk_by(|_, next| *next != 0).map(<[i16]>::len) {
            if length > width {
                return Err(Error::new(format!(
                    "a list has {length} numbers, and the first in its column has {width}"
                ))
                .hint("save a row for each person, or a row for each joint"));
            }
            for (index, column) in columns.iter_mut().enumerate() {
                column.push(self.values.number(slot + index).filter(|_| index < length).unwrap_or(f64::NAN));
            }
            slot += length;
        }
        Ok(columns.into_iter().map(Column::Numbers).collect())
    }
}

/// What a stored integer is divided by, for a decimal or for a time in seconds. Old files have only a converted type.
fn scale(column: &ColumnDescriptor) -> Option<f64> {
    Some(match (column.converted_type(), column.logical_type_ref()) {
        (ConvertedType::DECIMAL, _) => 10_f64.powi(column.type_scale()),
        (_, Some(LogicalType::Timestamp(time))) => counts_per_second(&time.unit),
        (_, Some(LogicalType::Time(time))) => counts_per_second(&time.unit),
        (ConvertedType::TIMESTAMP_MILLIS | ConvertedType::TIME_MILLIS, _) => counts_per_second(&TimeUnit::MILLIS),
        (ConvertedType::TIMESTAMP_MICROS | ConvertedType::TIME_MICROS, _) => counts_per_second(&TimeUnit::MICROS),
        _ => return None,
    })
}

fn counts_per_second(unit: &TimeUnit) -> f64 {
    match unit {
        TimeUnit::MILLIS => 1e3,
        TimeUnit::MICROS => 1e6,
        TimeUnit::NANOS => 1e9,
    }
}

fn text(bytes: &[u8]) -> Value {
    Value::Text(String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_TEXT_BYTES)]).into())
}

/// One for each column that the leaf fills.
pub fn labels(column: &ColumnDescriptor, width: usize) -> Vec<Vec<String>> {
    let is_name = |(depth, part): &(usize, &String)| *depth == 0 || !WRAPPERS.contains(&part.as_str());
    let parts: Vec<&str> = column.path().parts().iter().enumerate().filter(is_name).map(|(_, part)| &**part).collect();
    let name = parts.join("_");
    match width {
        1 => vec![pandas::levels(&name)],
        2 | 3 => ["x", "y", "z"][..width].iter().map(|axis| vec![format!("{name}_{axis}")]).collect(),
        _ => (0..width).map(|index| vec![format!("{name}_{index}")]).collect(),
    }
}
