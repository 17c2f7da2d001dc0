//! A C3D file's parameters: groups of named, typed arrays.

use encoding_rs::{Encoding, UTF_8};
use serde::{Deserialize, Serialize};

use crate::model::Event;

/// A dimension is stored in one byte. A longer list goes on in `NAME2`, `NAME3` and so on.
const MAX_DIMENSION: usize = 255;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Parameters {
    pub groups: Vec<Group>,
    /// Of the texts, where it is not UTF-8.
    #[serde(skip)]
    pub encoding: Option<&'static Encoding>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub description: Vec<u8>,
    pub is_locked: bool,
    pub parameters: Vec<Parameter>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub description: Vec<u8>,
    pub is_locked: bool,
    pub kind: ParameterKind,
    /// The first runs fastest.
    pub dimensions: Vec<u8>,
    /// In Intel's byte order, whatever the file's.
    pub data: Vec<u8>,
}

/// With the number that stands for it in a file.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, strum::FromRepr)]
#[repr(i8)]
pub enum ParameterKind {
    Text = -1,
    Byte = 1,
    Word = 2,
    Float = 4,
}

impl ParameterKind {
    pub fn bytes(self) -> usize {
        (self as i8).unsigned_abs().into()
    }
}

impl Parameter {
    /// The entries of a list, which lie along the last dimension. A lone text is one entry.
    fn items(&self) -> impl Iterator<Item = &[u8]> {
        let is_lone_text = self.kind == ParameterKind::Text && self.dimensions.len() < 2;
        let count = self.dimensions.last().filter(|_| !is_lone_text).map_or(1, |count| usize::from(*count));
        let size = self.data.len() / count.max(1);
        (0..count).map(move |index| &self.data[index * size..][..size])
    }

    fn floats(&self) -> impl Iterator<Item = f32> {
        self.data.chunks_exact(self.kind.bytes()).filter_map(|bytes| match *bytes {
            [a, b, c, d] => Some(f32::from_le_bytes([a, b, c, d])),
            [a, b] => Some(i16::from_le_bytes([a, b]).into()),
            _ => (self.kind == ParameterKind::Byte).then_some(bytes[0].into()),
        })
    }
}

fn part_name(name: &str, part: usize) -> String {
    if part == 0 { name.to_owned() } else { format!("{name}{}", part + 1) }
}

impl Parameters {
    pub fn get(&self, group: &str, name: &str) -> Option<&Parameter> {
        let group = self.groups.iter().find(|own| own.name.eq_ignore_ascii_case(group))?;
        group.parameters.iter().rfind(|parameter| parameter.name.eq_ignore_ascii_case(name))
    }

    /// A parameter, and those that continue it.
    fn parts(&self, group: &str, name: &str) -> impl Iterator<Item = &Parameter> {
        (0..).map_while(move |part| self.get(group, &part_name(name, part)))
    }

    pub fn strings(&self, group: &str, name: &str) -> Vec<String> {
        let texts = self.parts(group, name).filter(|part| part.kind == ParameterKind::Text).flat_map(Parameter::items);
        texts.map(|text| self.encoding.unwrap_or(UTF_8).decode(text).0.trim_matches([' ', '\0']).to_owned()).collect()
    }

    /// The numbers of any kind, with the first dimension running fastest. Words are signed.
    pub fn floats(&self, group: &str, name: &str) -> Vec<f32> {
        self.parts(group, name).flat_map(Parameter::floats).collect()
    }

    /// A number that is stored as a float, as one unsigned word, or as two words with the low one first.
    pub fn number(&self, group: &str, name: &str) -> Option<f64> {
        let parameter = self.get(group, name)?;
        match (parameter.kind, &parameter.data[..]) {
            (ParameterKind::Word, &[a, b, c, d]) => Some(u32::from_le_bytes([a, b, c, d]).into()),
            (ParameterKind::Word, &[a, b, ..]) => Some(u16::from_le_bytes([a, b]).into()),
            _ => parameter.floats().next().map(f64::from),
        }
    }

    /// A text that may be too long for one string, and so fill several.
    pub fn long_text(&self, group: &str, name: &str) -> Option<String> {
        let parameter = self.get(group, name).filter(|parameter| parameter.kind == ParameterKind::Text)?;
        Some(String::from_utf8_lossy(&parameter.data).trim_matches([' ', '\0']).to_owned())
    }

    pub fn has_unsigned_analogs(&self) -> bool {
        self.long_text("ANALOG", "FORMAT").is_some_and(|format| format.eq_ignore_ascii_case("UNSIGNED"))
    }

    /// Those of the `EVENT` group, in its order.
    pub fn events(&self) -> Vec<Event> {
        let mut contexts = self.strings("EVENT", "CONTEXTS").into_iter();
        let used = self.number("EVENT", "USED").map_or(usize::MAX, |used| used as usize);
        let times = self.floats("EVENT", "TIMES");
        let times = times.chunks_exact(2).map(|time| 60.0 * f64::from(time[0]) + f64::from(time[1]));
        let event = |(name, time)| Event { name, context: contexts.next().unwrap_or_default(), time };
        self.strings("EVENT", "LABELS").into_iter().zip(times).take(used).map(event).collect()
    }

    /// Adds a parameter, or gives it a new value in its old place.
    pub fn set(&mut self, group: &str, name: &str, kind: ParameterKind, dimensions: &[usize], data: Vec<u8>) {
        let dimensions = dimensions.iter().map(|&length| length as u8).collect();
        let parameters = &mut self.group_mut(group).parameters;
        match parameters.iter_mut().rfind(|parameter| parameter.name.eq_ignore_ascii_case(name)) {
            Some(old) => (old.kind, old.dimensions, old.data) = (kind, dimensions, data),
            None => {
                let (name, description) = (name.to_owned(), Vec::new());
                parameters.push(Parameter { name, description, is_locked: false, kind, dimensions, data });
            }
        }
    }

    pub fn set_word(&mut self, group: &str, name: &str, value: usize) {
        self.set(group, name, ParameterKind::Word, &[], u16::try_from(value).unwrap_or(u16::MAX).to_le_bytes().into());
    }

    pub fn set_float(&mut self, group: &str, name: &str, value: f32) {
        self.set(group, name, ParameterKind::Float, &[], value.to_le_bytes().into());
    }

    /// A text past the length of one dimension is folded into rows.
    pub fn set_text(&mut self, group: &str, name: &str, text: &str) {
        let folded = [MAX_DIMENSION, text.len().div_ceil(MAX_DIMENSION)];
        let dimensions = if text.len() > MAX_DIMENSION { &folded[..] } else { &[text.len()] };
        let mut bytes = text.as_bytes().to_vec();
        bytes.resize(dimensions.iter().product(), b' ');
        self.set(group, name, ParameterKind::Text, dimensions, bytes);
    }

    /// The entries of a list, as they are stored.
    pub fn list(&self, group: &str, name: &str) -> Vec<Vec<u8>> {
        self.parts(group, name).flat_map(Parameter::items).map(<[u8]>::to_vec).collect()
    }

    /// Sets a list of any length. Each entry is a text or a row of numbers.
    pub fn set_list(&mut self, group: &str, name: &str, kind: ParameterKind, items: &[Vec<u8>]) {
        let old_parts = self.parts(group, name).count();
        let parts = items.len().div_ceil(MAX_DIMENSION).max(1);
        let size = items.iter().map(Vec::len).max().unwrap_or(0);
        for part in 0..parts {
            let items = items.iter().skip(part * MAX_DIMENSION).take(MAX_DIMENSION);
            let dimensions = [size / kind.bytes(), items.len()];
            let is_flat = kind != ParameterKind::Text && dimensions[0] <= 1;
            let data = items.flat_map(|item| item.iter().copied().chain(std::iter::repeat(b' ')).take(size)).collect();
            self.set(group, &part_name(name, part), kind, &dimensions[usize::from(is_flat)..], data);
        }
        for unused in (parts..old_parts).map(|part| part_name(name, part)) {
            self.group_mut(group).parameters.retain(|parameter| !parameter.name.eq_ignore_ascii_case(&unused));
        }
    }

    /// Keeps the entries `kept` of a list, if there is one.
    pub fn keep_items(&mut self, group: &str, name: &str, kept: &[usize]) {
        let Some(kind) = self.get(group, name).map(|parameter| parameter.kind) else { return };
        let items = self.list(group, name);
        let items: Vec<Vec<u8>> = kept.iter().filter_map(|&index| items.get(index).cloned()).collect();
        self.set_list(group, name, kind, &items);
    }

    fn group_mut(&mut self, name: &str) -> &mut Group {
        let place = self.groups.iter().position(|group| group.name.eq_ignore_ascii_case(name)).unwrap_or_else(|| {
            self.groups.push(Group { name: name.to_owned(), ..Group::default() });
            self.groups.len() - 1
        });
        &mut self.groups[place]
    }
}
