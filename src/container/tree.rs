//! Nested keys, lists and arrays: the one form of JSON, NPZ, MAT and HDF5.

use std::borrow::Cow;
use std::sync::Arc;

use super::guard::{Budget, check_unpacked};
use super::table::{Cell, Decimal};
use super::{Cells, Values};
use crate::error::{Error, Result};

/// An array of up to this many numbers is read with the tree. A larger one waits until it is chosen.
const MAX_EAGER_VALUES: usize = 2_048;

pub enum Tree {
    Null,
    Number(f64),
    Text(Box<str>),
    Array(Box<Array>),
    List(Box<[Tree]>),
    /// In the file's order.
    Map(Box<[Entry]>),
    Table(Deferred<Cells>),
    /// A part that cannot be read, and why. It matters only if the rest holds no take.
    Unreadable(Error),
}

pub type Entry = (Arc<str>, Tree);
pub type Deferred<T> = Box<dyn Fn() -> Result<T> + Send + Sync>;

pub struct Array {
    pub shape: Vec<usize>,
    /// Whether the first axis runs fastest, as in MATLAB.
    pub is_column_major: bool,
    pub attributes: Box<[Entry]>,
    store: Store,
    /// For a format that can read a part of an array.
    pub windows: Option<Windows>,
}

enum Store {
    Held(Vec<f64>),
    Deferred(Deferred<Values>),
}

/// Reads an array's values a part at a time, in the file's order, and hands each part on.
pub type Windows = Box<dyn Fn(&mut dyn FnMut(Values) -> Result<()>) -> Result<()> + Send + Sync>;

impl Tree {
    pub fn map(entries: impl IntoIterator<Item = (impl Into<Arc<str>>, Self)>) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    /// One item stands by itself, and any other number make a list.
    pub fn one_or_list(items: Vec<Self>) -> Self {
        <[Self; 1]>::try_from(items).map_or_else(|items| Self::List(items.into()), |[item]| item)
    }

    pub fn texts(texts: impl IntoIterator<Item = String>) -> Self {
        Self::one_or_list(texts.into_iter().map(|text| Self::Text(text.trim_end_matches('\0').into())).collect())
    }

    /// Empty for anything but a map.
    pub fn entries(&self) -> &[Entry] {
        if let Self::Map(entries) = self { entries } else { &[] }
    }

    /// Empty for anything but a list.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|(own, _)| **own == *key).map(|(_, value)| value)
    }

    pub fn array(&self) -> Option<&Array> {
        if let Self::Array(array) = self { Some(array) } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// One number, also where it is written as text or wrapped in an array.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(text) => Some(Cell::parse(text, Decimal::Point)).filter(Cell::is_number).map(|cell| cell.value),
            Self::Array(array) if array.count() == 1 => array.numbers().ok()?.first().copied(),
            _ => None,
        }
    }

    /// Whether it is one value or none.
    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Null | Self::Number(_) | Self::Text(_)) || self.array().is_some_and(|own| own.count() == 1)
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Null => true,
            Self::List(items) => items.is_empty(),
            Self::Map(entries) => entries.is_empty(),
            Self::Array(array) => array.count() == 0,
            _ => false,
        }
    }
}

impl From<Array> for Tree {
    fn from(array: Array) -> Self {
        Self::Array(Box::new(array))
    }
}

impl Array {
    /// `numbers` has one for each place in `shape`, with the last axis running fastest.
    pub fn new(shape: Vec<usize>, numbers: Vec<f64>) -> Self {
        Self { shape, is_column_major: false, attributes: Box::default(), store: Store::Held(numbers), windows: None }
    }

    /// An array that is still in its file. `read` is called only if the array is within the limit.
    pub fn stored(shape: Vec<usize>, bytes_each: usize, read: Deferred<Values>, budget: &Budget) -> Result<Self> {
        let count = count(&shape);
        let whole: Deferred<Values> = Box::new(move || {
            check_unpacked(count.saturating_mul(bytes_each))?;
            let is_whole = |values: &Values| count == 0 || values.get(count - 1).is_some();
            Some(read()?).filter(is_whole).ok_or_else(|| Error::new("an array has fewer values than its shape needs"))
        });
        if count > MAX_EAGER_VALUES {
            return Ok(Self { store: Store::Deferred(whole), ..Self::new(shape, Vec::new()) });
        }
        budget.spend(size_of::<Self>() + count * size_of::<f64>())?;
        Ok(Self::new(shape, widen(whole()?)))
    }

    pub fn column_major(self, is_column_major: bool) -> Self {
        Self { is_column_major, ..self }
    }

    /// Hands on each number but NaN, with its place in the file's order. The array need not fit in memory.
    pub fn for_each_present(&self, mut receive: impl FnMut(usize, f64) -> Result<()>) -> Result<()> {
        let mut start = 0;
        let mut scan = |values: Values| {
            let numbers = widen(values);
            let mut present = (start..).zip(&numbers).filter(|(_, number)| !number.is_nan());
            start += numbers.len();
            present.try_for_each(|(index, number)| receive(index, *number))
        };
        match &self.windows {
            Some(windows) => windows(&mut scan),
            None => scan(self.values()?),
        }
    }

    pub fn count(&self) -> usize {
        count(&self.shape)
    }

    /// The shape without the axes of length one.
    pub fn lengths(&self) -> Vec<usize> {
        self.shape.iter().copied().filter(|length| *length != 1).collect()
    }

    /// In the file's order and precision.
    pub fn values(&self) -> Result<Values> {
        match &self.store {
            Store::Held(numbers) => Ok(Values::F64(numbers.clone())),
            Store::Deferred(read) => read(),
        }
    }

    /// With the last axis running fastest, whatever the file's order.
    pub fn numbers(&self) -> Result<Cow<'_, [f64]>> {
        let stored = match &self.store {
            Store::Held(numbers) => Cow::Borrowed(&numbers[..]),
            Store::Deferred(read) => Cow::Owned(widen(read()?)),
        };
        if !self.is_column_major {
            return Ok(stored);
        }
        let stored_place = |index: usize| {
            let step = |(rest, place): (usize, usize), length: &usize| (rest / length, place * length + rest % length);
            self.shape.iter().rev().fold((index, 0), step).1
        };
        Ok((0..self.count()).map(|index| stored[stored_place(index)]).collect())
    }
}

/// It saturates, since a file may declare any shape.
pub fn count(shape: &[usize]) -> usize {
    shape.iter().fold(1, |count: usize, length| count.saturating_mul(*length))
}

/// The values between one step along an axis and the next.
pub fn stride(shape: &[usize], axis: usize, is_column_major: bool) -> usize {
    count(if is_column_major { &shape[..axis] } else { &shape[axis + 1..] })
}

pub fn widen(values: Values) -> Vec<f64> {
    match values {
        Values::F32(values) => values.into_iter().map(f64::from).collect(),
        Values::F64(values) => values,
    }
}
