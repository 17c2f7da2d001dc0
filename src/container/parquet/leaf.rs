//! One stored column of a row group: plain values, or a list in each row.

use half::f16;
use parquet::basic::{LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::DataType;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use super::file::SharedFile;
use super::{FORMAT, pages, unreadable};
use crate::container::Value;
use crate::container::guard::damaged;
use crate::container::stored::Column;
use crate::error::{Error, Result};
use crate::limits::MAX_COLUMNS;

/// The rows in which the length of a column's lists is looked for.
const ROWS_MEASURED: usize = 10_000;
/// No name or id is longer. A picture in a column would be copied for nothing.
const MAX_TEXT_BYTES: usize = 256;
/// The groups in which the format wraps the items of a list.
const WRAPPERS: [&str; 5] = ["list", "element", "item", "array", "bag"];

pub struct Leaf {
    reader: ColumnReader,
    column: ColumnDescPtr,
}

/// Where the values of some rows belong.
#[derive(Default)]
struct Levels {
    /// For each slot, the highest level where it has a value. Empty where every slot has one.
    definition: Vec<i16>,
    /// For each slot of a list, 0 where it starts a row.
    repetition: Vec<i16>,
}

impl Leaf {
    /// `readers` is how many share the memory for pages.
    pub fn open(file: &SharedFile, chunk: &ColumnChunkMetaData, readers: usize) -> Result<Self> {
        let column = chunk.column_descr_ptr();
        Ok(Self { reader: get_column_reader(column.clone(), pages::open(file, chunk, readers)?), column })
    }

    /// The length of its first list that has several items, or 1.
    pub fn width(mut self, rows: usize) -> Result<usize> {
        for _ in 0..rows.min(ROWS_MEASURED) * usize::from(self.column.max_rep_level() > 0) {
            let slots = self.slots(1)?.0.row_count();
            if slots > 1 {
                return Ok(slots.min(MAX_COLUMNS + 1));
            }
        }
        Ok(1)
    }

    pub fn read(&mut self, rows: usize, width: usize) -> Result<Vec<Column>> {
        let (slots, repetition) = self.slots(rows)?;
        if repetition.is_empty() {
            return Ok(vec![slots]);
        }
        let (mut columns, mut slot) = (vec![Vec::with_capacity(rows); width], 0);
        for length in repetition.chunk_by(|_, next| *next != 0).map(<[i16]>::len) {
            if length > width {
                let name = self.column.path().parts().first().cloned().unwrap_or_default();
                return Err(Error::new(format!("the lists in column {name} differ in length"))
                    .hint("save a row for each person, or a row for each joint"));
            }
            for (index, column) in columns.iter_mut().enumerate() {
                column.push(if index < length { slots.get(slot + index) } else { Value::empty() });
            }
            slot += length;
        }
        Ok(columns.into_iter().map(Column::Values).collect())
    }

    /// The values of the next rows, with nulls in their places, and each slot's repetition level.
    fn slots(&mut self, rows: usize) -> Result<(Column, Vec<i16>)> {
        let (mut levels, column) = (Levels::default(), &*self.column);
        let scale = scale(column);
        let integer = |own: i64| scale.map_or_else(|| Value::integer(own), |scale| Value::Number(own as f64 / scale));
        macro_rules! numbers {
            ($reader:expr, $convert:expr) => {
                Column::Numbers(levels.read($reader, rows, column, $convert, f64::NAN)?)
            };
        }
        macro_rules! values {
            ($reader:expr, $convert:expr) => {
                Column::Values(levels.read($reader, rows, column, $convert, Value::empty())?)
            };
        }
        let slots = match &mut self.reader {
            ColumnReader::DoubleColumnReader(own) => numbers!(own, |number| number),
            ColumnReader::FloatColumnReader(own) => numbers!(own, f64::from),
            ColumnReader::Int96ColumnReader(own) => numbers!(own, |time| time.to_micros() as f64 / 1e6),
            ColumnReader::BoolColumnReader(own) => values!(own, |flag| integer(flag.into())),
            ColumnReader::Int32ColumnReader(own) => values!(own, |short| integer(short.into())),
            ColumnReader::Int64ColumnReader(own) => values!(own, integer),
            ColumnReader::ByteArrayColumnReader(own) => values!(own, |bytes| text(bytes.data())),
            ColumnReader::FixedLenByteArrayColumnReader(own) => {
                let number = |bytes: &[u8]| match (column.logical_type_ref(), bytes) {
                    (Some(LogicalType::Float16), [low, high]) => Some(f16::from_le_bytes([*low, *high]).into()),
                    (_, [first, rest @ ..]) => Some(
                        rest.iter().fold(f64::from(*first as i8), |sum, byte| sum * 256.0 + f64::from(*byte)) / scale?,
                    ),
                    _ => None,
                };
                numbers!(own, |bytes| number(bytes.data()).unwrap_or(f64::NAN))
            }
        };
        Ok((slots, levels.repetition))
    }
}

impl Levels {
    /// One for each slot: its converted value, or `null`.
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
}

/// What a stored integer is divided by, for a decimal or for a time in seconds.
fn scale(column: &ColumnDescriptor) -> Option<f64> {
    let unit = match column.logical_type_ref()? {
        LogicalType::Decimal(decimal) => return Some(10_f64.powi(decimal.scale)),
        LogicalType::Timestamp(time) => &time.unit,
        LogicalType::Time(time) => &time.unit,
        _ => return None,
    };
    Some(match unit {
        TimeUnit::MILLIS => 1e3,
        TimeUnit::MICROS => 1e6,
        TimeUnit::NANOS => 1e9,
    })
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
        1 => vec![levels(&name)],
        2 | 3 if parts.len() == 1 => {
            ["x", "y", "z"][..width].iter().map(|axis| vec![format!("{name}_{axis}")]).collect()
        }
        _ => (0..width).map(|index| vec![format!("{name}_{index}")]).collect(),
    }
}

/// pandas writes a label with several levels as a printed tuple, and an index with no name as `__index_level_0__`.
fn levels(name: &str) -> Vec<String> {
    match name.strip_prefix("('").and_then(|rest| rest.strip_suffix("')")) {
        Some(tuple) => tuple.split("', '").map(str::to_owned).collect(),
        None if name.starts_with("__index_level_") => vec![String::new()],
        None => vec![name.to_owned()],
    }
}
