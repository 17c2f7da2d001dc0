//! NumPy arrays.

use std::io::Read;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::element::{Class, Element};
use super::{Content, Head, Input, Probe, Tensor, tree};
use crate::error::{Error, Result};
use crate::limits::MAX_SAMPLES;

const MAGIC: &[u8] = b"\x93NUMPY";
/// The header of a plain array takes 128 bytes.
const MAX_HEADER_BYTES: usize = 1_024;

pub struct Header {
    pub shape: Vec<usize>,
    pub is_column_major: bool,
    pub item: Item,
}

#[derive(Clone, Copy)]
pub enum Item {
    Number(Element),
    /// So many letters, each stored as a number.
    Text(usize, Element),
}

pub fn probe(head: &Head) -> Probe {
    head.starts_with(MAGIC)
}

/// Of an array that is cut short, the values that are there.
pub fn open(input: Input) -> Result<Content> {
    let mut bytes = input.into_reader();
    let Header { shape, is_column_major, item } = Header::read(&mut bytes)?;
    let Item::Number(element) = item else { return Err(wrong_type("text")) };
    let values = element.read(bytes, tree::count(&shape))?;
    Ok(Content::Tensor(Tensor { shape, is_column_major, values, ..Tensor::default() }))
}

impl Header {
    /// Leaves `bytes` at the first value.
    pub fn read(bytes: &mut dyn Read) -> Result<Self> {
        let header = NpyHeader::from_reader(&checked_header(bytes)?[..]).map_err(|_| damaged())?;
        if header.uses_pickled_array() {
            return Err(Error::new("the array holds pickled Python objects, which could run code when loaded")
                .hint("save plain numbers, as with numpy.save(path, array.astype('float32'))"));
        }
        let dtype = header.dtype();
        let item = Item::of(&dtype).ok_or_else(|| wrong_type(&dtype.descr()))?;
        let shape = header.shape().iter().map(|length| *length as usize).collect();
        Ok(Self { shape, is_column_major: header.order() == Order::Fortran, item })
    }
}

impl Item {
    fn of(dtype: &DType) -> Option<Self> {
        let DType::Plain(kind) = dtype else { return None };
        let size = usize::try_from(kind.size_field()).ok()?;
        let element = |class, bytes| Element::new(class, bytes, kind.endianness() == Endianness::Big);
        Some(match kind.type_char() {
            TypeChar::Float => Self::Number(element(Class::Float, size)?),
            TypeChar::Int => Self::Number(element(Class::Signed, size)?),
            TypeChar::DateTime | TypeChar::TimeDelta => Self::Number(
                Some(element(Class::Signed, size)?.with_time_unit(&kind.to_string())).filter(|own| own.is_time())?,
            ),
            TypeChar::Uint | TypeChar::Bool => Self::Number(element(Class::Unsigned, size)?),
            TypeChar::UnicodeStr => Self::Text(size, element(Class::Unsigned, 4)?),
            TypeChar::ByteStr => Self::Text(size, element(Class::Unsigned, 1)?),
            _ => return None,
        })
    }
}

/// npyz allocates, recurses and multiplies as a header tells it to, so the header is vetted first.
fn checked_header(bytes: &mut dyn Read) -> Result<Vec<u8>> {
    /// Up to the end of the header's length in version 2, which is two bytes later than in version 1.
    const START_BYTES: usize = 12;
    let mut header = Vec::new();
    bytes.take(START_BYTES as u64).read_to_end(&mut header)?;
    let end = match *header.get(MAGIC.len()..).unwrap_or_default() {
        [1, _, low, high, _, _] => START_BYTES - 2 + usize::from(u16::from_le_bytes([low, high])),
        [2 | 3, _, low, high, 0, 0] => START_BYTES + usize::from(u16::from_le_bytes([low, high])),
        _ => return Err(damaged()),
    };
    bytes.take(end.min(MAX_HEADER_BYTES).saturating_sub(START_BYTES) as u64).read_to_end(&mut header)?;
    let text = String::from_utf8_lossy(&header[START_BYTES..]);
    // The brackets of a unit of time, as in `<M8[ns]`, open no list of fields.
    if text.replacen("8[", "", 1).matches(['[', '(']).count() > 1 {
        return Err(Error::new("the array has named fields").hint("save it as a plain array of numbers"));
    }
    let is_whole = header.len() == end && text.matches('{').count() <= 1;
    let (_, shape) = text.split_once('(').filter(|_| is_whole).ok_or_else(damaged)?;
    let shape = shape.split(')').next().unwrap_or_default();
    let lengths = shape.split(',').map(str::trim).filter(|length| !length.is_empty());
    let count = lengths
        .map(|length| length.parse::<usize>().ok())
        .try_fold(1_usize, |count, length| count.checked_mul(length?.max(1)));
    if count.is_none_or(|count| count > 3 * MAX_SAMPLES) {
        let limit = MAX_SAMPLES / 1_000_000;
        return Err(Error::new(format!(
            "the header declares the shape ({shape}), past the limit of {limit} million points"
        )));
    }
    Ok(header)
}

fn damaged() -> Error {
    Error::new("the NPY header is damaged or too long")
}

fn wrong_type(name: &str) -> Error {
    Error::new(format!("arrays of type {name} cannot be read")).hint("save it as float32 or float64")
}
