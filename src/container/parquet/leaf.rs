//! One stored column of a row group: plain values, or those of the lists in each row.

use half::f16;
use itertools::Itertools;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::reader::ColumnReader::{
    BoolColumnReader, ByteArrayColumnReader, DoubleColumnReader, FixedLenByteArrayColumnReader, FloatColumnReader,
    Int32ColumnReader, Int64ColumnReader, Int96ColumnReader,
};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use super::file::SharedFile;
use super::{FORMAT, pages, pandas, unreadable};
use crate::container::Value;
use crate::container::guard::damaged;
use crate::container::stored::{Column, column_label};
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
    pub levels: Levels,
}

#[derive(Default)]
pub struct Levels {
    rows: usize,
    /// The definition level of a slot that has a value.
    full: i16,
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
            match self.read(1)?.levels.repetition.len() {
                1 => {}
                length => return Ok(Some(length).filter(|length| *length <= 4)),
            }
        }
        Ok(None)
    }

    pub fn read(&mut self, rows: usize) -> Result<Slots> {
        let (column, scale, numbers) = (&*self.column, scale(&self.column), Column::Numbers);
        let is_unsigned = matches!(column.converted_type(), ConvertedType::UINT_32 | ConvertedType::UINT_64);
        let scaled = |integer: i128| integer as f64 / scale.unwrap_or(1.0);
        let short = |own: i32| if is_unsigned { f64::from(own.cast_unsigned()) } else { f64::from(own) };
        let long = |own: i64| if is_unsigned { i128::from(own.cast_unsigned()) } else { i128::from(own) };
        let packed = |bytes: &[u8]| match (column.logical_type_ref(), bytes) {
            (Some(LogicalType::Float16), [low, high]) => f16::from_le_bytes([*low, *high]).into(),
            (_, [first, rest @ ..]) if scale.is_some() => {
                scaled(rest.iter().fold(first.cast_signed().into(), |sum, byte| sum << 8 | i128::from(*byte)))
            }
            _ => f64::NAN,
        };
        let mut levels = Levels { rows, full: column.max_def_level(), ..Levels::default() };
        let values = match &mut self.reader {
            DoubleColumnReader(own) => numbers(levels.read(own, f64::NAN, |number| number)?),
            FloatColumnReader(own) => numbers(levels.read(own, f64::NAN, f64::from)?),
            Int96ColumnReader(own) => numbers(levels.read(own, f64::NAN, |time| time.to_micros() as f64 / 1e6)?),
            BoolColumnReader(own) => numbers(levels.read(own, f64::NAN, f64::from)?),
            Int32ColumnReader(own) => numbers(levels.read(own, f64::NAN, |own| short(own) / scale.unwrap_or(1.0))?),
            Int64ColumnReader(own) if scale.is_some() => numbers(levels.read(own, f64::NAN, |own| scaled(long(own)))?),
            Int64ColumnReader(own) => {
                levels.read(own, Value::Number(f64::NAN), |own| Value::integer(long(own)))?.into()
            }
            ByteArrayColumnReader(own) => Column::Values(levels.read(own, Value::empty(), |bytes| text(bytes.data()))?),
            FixedLenByteArrayColumnReader(own) => numbers(levels.read(own, f64::NAN, |bytes| packed(bytes.data()))?),
        };
        Ok(Slots { values, levels })
    }
}

impl Levels {
    /// Reads the levels, and returns one for each slot: its converted value, or `null`.
    fn read<T: DataType, Slot: Clone>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        null: Slot,
        convert: impl Fn(T::T) -> Slot,
    ) -> Result<Vec<Slot>> {
        let Self { rows, full, definition, repetition } = self;
        let mut values = Vec::with_capacity(*rows);
        let (records, _, slots) =
            reader.read_records(*rows, Some(definition), Some(repetition), &mut values).map_err(unreadable)?;
        if records < *rows {
            return Err(damaged(FORMAT, "a column has fewer rows than the table"));
        }
        let mut values = values.into_iter().map(convert);
        if values.len() == slots {
            return Ok(values.collect());
        }
        let value = |level: &i16| if level < full { None } else { values.next() };
        Ok(definition.iter().map(value).map(|value| value.unwrap_or_else(|| null.clone())).collect())
    }
}

impl Slots {
    /// A column for each place in the rows' lists.
    pub fn into_columns(self, width: usize) -> Result<Vec<Column>> {
        if self.levels.repetition.is_empty() {
            return Ok(vec![self.values]);
        }
        let (mut columns, mut slot) = (vec![Vec::new(); width], 0);
        for length in self.levels.repetition.chunk_by(|_, next| *next != 0).map(<[i16]>::len) {
            if length > width {
                let cause = format!("a list has {length} numbers, and the first in its column has {width}");
                return Err(Error::new(cause).hint("save a row for each person, or a row for each joint"));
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
    let unit = match column.logical_type_ref() {
        Some(LogicalType::Timestamp(time)) => Some(&time.unit),
        Some(LogicalType::Time(time)) => Some(&time.unit),
        _ => None,
    };
    match (column.converted_type(), unit) {
        (ConvertedType::DECIMAL, _) => Some(10_f64.powi(column.type_scale())),
        (_, Some(TimeUnit::NANOS)) => Some(1e9),
        (_, Some(TimeUnit::MICROS)) | (ConvertedType::TIMESTAMP_MICROS | ConvertedType::TIME_MICROS, None) => Some(1e6),
        (_, Some(TimeUnit::MILLIS)) | (ConvertedType::TIMESTAMP_MILLIS | ConvertedType::TIME_MILLIS, None) => Some(1e3),
        _ => None,
    }
}

fn text(bytes: &[u8]) -> Value {
    Value::Text(String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_TEXT_BYTES)]).into())
}

/// One for each column that the leaf fills.
pub fn labels(column: &ColumnDescriptor, width: usize) -> Vec<Vec<String>> {
    let is_name = |(depth, part): &(usize, &String)| *depth == 0 || !WRAPPERS.contains(&part.as_str());
    let name = column.path().parts().iter().enumerate().filter(is_name).map(|(_, part)| part).join("_");
    let label = |index| if width == 1 { pandas::levels(&name) } else { vec![column_label(&name, index, width)] };
    (0..width).map(label).collect()
}
