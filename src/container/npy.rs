//! NumPy arrays. A header is a Python dict: `{'descr': '<f4', 'fortran_order': False, 'shape': (40, 25, 3), }`.

use std::io::Read;

use super::element::{Class, Element};
use super::{Content, Input, Tensor, tree};
use crate::error::{Error, Result};
use crate::limits::MAX_SAMPLES;

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// The header of a plain array takes 128 bytes.
const MAX_HEADER_BYTES: usize = 1_024;

pub struct Header {
    pub shape: Vec<usize>,
    pub is_column_major: bool,
    /// How a number or a letter is stored.
    pub element: Element,
    /// Those of each item, in an array of texts.
    pub letters: Option<usize>,
}

/// Of an array that is cut short, the values that are there.
pub fn open(input: Input) -> Result<Content> {
    let mut bytes = input.into_reader();
    let Header { shape, is_column_major, element, letters: None } = Header::read(&mut bytes)? else {
        return Err(wrong_type("text"));
    };
    let values = element.read(bytes, tree::count(&shape))?;
    Ok(Content::Tensor(Tensor { shape, is_column_major, values, ..Tensor::default() }))
}

impl Header {
    /// Leaves `bytes` at the first value.
    pub fn read(bytes: &mut dyn Read) -> Result<Self> {
        let damaged = || Error::new("the NPY header is damaged or too long");
        let mut next = |length: usize| {
            let mut part = Vec::new();
            bytes.take(length.min(MAX_HEADER_BYTES) as u64).read_to_end(&mut part).map(|_| part)
        };
        // The version, and then the dict's length: in two bytes in version 1, and in four later.
        let length = match next(MAGIC.len() + 4)?.strip_prefix(MAGIC) {
            Some(&[version @ 1..=3, _, low, high]) if version == 1 || next(2)? == [0, 0] => {
                u16::from_le_bytes([low, high])
            }
            _ => return Err(damaged()),
        };
        let dict = next(length.into())?;
        let text = String::from_utf8_lossy(&dict).replace('"', "'").replace(' ', "");
        if text.contains("'descr':[") {
            return Err(Error::new("the array has named fields").hint("save it as a plain array of numbers"));
        }
        let between = |start: &str, end: char| Some(text.split_once(start)?.1.split_once(end)?.0);
        let fields = between("'descr':'", '\'').zip(between("'shape':(", ')'));
        let is_column_major = text.contains("'fortran_order':True");
        let is_whole = dict.len() == usize::from(length) && (is_column_major || text.contains("'fortran_order':False"));
        let (kind, shape) = fields.filter(|_| is_whole).ok_or_else(damaged)?;
        if kind.get(1..2) == Some("O") {
            return Err(Error::new("the array holds pickled Python objects, which could run code when loaded")
                .hint("save plain numbers, as with numpy.save(path, array.astype('float32'))"));
        }
        let (element, letters) = item(kind).ok_or_else(|| wrong_type(&format!("'{}'", kind.escape_default())))?;
        Ok(Self { shape: lengths(shape)?, is_column_major, element, letters })
    }
}

/// A type is spelt as its byte order, its class and its size, and perhaps a unit of time: `<f4` or `<M8[ns]`.
fn item(kind: &str) -> Option<(Element, Option<usize>)> {
    let size = kind.strip_prefix(['<', '>', '|'])?.get(1..)?.split('[').next()?.parse().ok()?;
    let element = |class, bytes| Element::new(class, bytes, kind.starts_with('>'));
    Some(match &kind[1..2] {
        "f" => (element(Class::Float, size)?, None),
        "i" => (element(Class::Signed, size)?, None),
        "M" | "m" => (Some(element(Class::Signed, size)?.with_time_unit(kind)).filter(|own| own.is_time())?, None),
        "u" | "b" => (element(Class::Unsigned, size)?, None),
        "U" => (element(Class::Unsigned, 4)?, Some(size)),
        "S" | "a" => (element(Class::Unsigned, 1)?, Some(size)),
        _ => return None,
    })
}

fn lengths(shape: &str) -> Result<Vec<usize>> {
    // Python 2 writes a long integer with an L.
    let lengths = shape.split_terminator(',').map(|length| length.trim_end_matches('L').parse().ok());
    let count = |lengths: &[usize]| lengths.iter().fold(1_usize, |count, length| count.saturating_mul(*length.max(&1)));
    lengths.collect::<Option<Vec<_>>>().filter(|lengths| count(lengths) <= 3 * MAX_SAMPLES).ok_or_else(|| {
        let (shape, limit) = (shape.replace(',', ", "), MAX_SAMPLES / 1_000_000);
        Error::new(format!("the header declares the shape ({shape}), past the limit of {limit} million points"))
    })
}

fn wrong_type(name: &str) -> Error {
    Error::new(format!("arrays of type {name} cannot be read")).hint("save it as float32 or float64")
}
