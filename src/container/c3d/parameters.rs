//! The parameter section of a C3D file. Reading stops at the first damaged entry, and keeps those before it.

use std::collections::HashMap;

use encoding_rs::Encoding;

use super::numbers::Processor;

const TEXT: i8 = -1;
const WORD: i8 = 2;
const FLOAT: i8 = 4;

pub struct Parameters<'a> {
    processor: Processor,
    encoding: &'static Encoding,
    groups: HashMap<String, u8>,
    /// By group and name: what follows the link to the next entry.
    entries: HashMap<(u8, String), &'a [u8]>,
}

struct Value<'a> {
    kind: i8,
    dimensions: &'a [u8],
    data: &'a [u8],
}

impl Value<'_> {
    fn count(&self) -> usize {
        self.dimensions.iter().fold(1, |count, size| count.saturating_mul(usize::from(*size)))
    }
}

impl<'a> Parameters<'a> {
    pub fn parse(section: &'a [u8], processor: Processor, encoding: &'static Encoding) -> Self {
        let mut parameters = Self { processor, encoding, groups: HashMap::new(), entries: HashMap::new() };
        let mut rest = section.get(4..);
        while let Some(entry) = rest {
            rest = parameters.read_entry(entry);
        }
        parameters
    }

    /// Returns the next entry.
    fn read_entry(&mut self, entry: &'a [u8]) -> Option<&'a [u8]> {
        let (&[length, group], rest) = entry.split_first_chunk()?;
        // A negative length marks a locked entry, and a negative group number the group itself.
        let (name, link) = rest.split_at_checked(usize::from(length.cast_signed().unsigned_abs()))?;
        let name = Some(String::from_utf8_lossy(name).to_uppercase()).filter(|name| !name.is_empty())?;
        if group.cast_signed() < 0 {
            self.groups.insert(name, group.cast_signed().unsigned_abs());
        } else {
            self.entries.insert((group, name), link.get(2..)?);
        }
        let step = self.processor.word(link, 0).filter(|step| *step > 0)?;
        link.get(usize::from(step)..)
    }

    /// The strings of a parameter, and of those that continue it: `LABELS`, `LABELS2`, and so on.
    pub fn strings(&self, group: &str, name: &str) -> Vec<String> {
        let names = [name.to_owned()].into_iter().chain((2..).map(|part| format!("{name}{part}")));
        let mut strings = Vec::new();
        for value in names.map_while(|name| self.value(group, &name)).filter(|value| value.kind == TEXT) {
            let [length, count] = [0, 1].map(|index| value.dimensions.get(index).map_or(1, |size| usize::from(*size)));
            let texts = value.data.chunks_exact(length.max(1)).take(if length == 0 { 0 } else { count });
            strings.extend(texts.map(|text| self.encoding.decode(text).0.trim_matches([' ', '\0']).to_owned()));
        }
        strings
    }

    /// A number that is stored as a float, as one word, or as two words with the low one first.
    pub fn number(&self, group: &str, name: &str) -> Option<f64> {
        let Value { kind, dimensions, data } = self.value(group, name)?;
        let word = |at| self.processor.word(data, at).map(f64::from);
        match (kind, dimensions) {
            (FLOAT, _) => self.processor.float(data, 0).map(f64::from),
            (WORD, [2]) => Some(word(0)? + 65_536.0 * word(2)?),
            (WORD, _) => word(0),
            _ => None,
        }
    }

    /// A text that is too long for one string, and so fills several.
    pub fn long_text(&self, group: &str, name: &str) -> Option<String> {
        let value = self.value(group, name).filter(|value| value.kind == TEXT)?;
        Some(String::from_utf8_lossy(value.data.get(..value.count())?).trim_matches([' ', '\0']).to_owned())
    }

    /// The floats of a parameter, with its first dimension running fastest.
    pub fn floats(&self, group: &str, name: &str) -> Vec<f32> {
        let Some(value) = self.value(group, name).filter(|value| value.kind == FLOAT) else { return Vec::new() };
        (0..value.count()).map_while(|index| self.processor.float(value.data, 4 * index)).collect()
    }

    fn value(&self, group: &str, name: &str) -> Option<Value<'a>> {
        let entry = self.entries.get(&(*self.groups.get(group)?, name.to_owned()))?;
        let (&[kind, dimension_count], rest) = entry.split_first_chunk()?;
        let (dimensions, data) = rest.split_at_checked(usize::from(dimension_count))?;
        Some(Value { kind: kind.cast_signed(), dimensions, data })
    }
}
