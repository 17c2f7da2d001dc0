//! The parameter section of a C3D file. Reading stops at the first damaged entry, and keeps those before it.

use super::numbers::Processor;
use crate::model::{Group, Parameter, ParameterKind};

/// A group or a parameter, before its value is read.
struct Entry<'a> {
    name: String,
    /// Negative for the group itself.
    group: i8,
    is_locked: bool,
    value: &'a [u8],
    next: Option<&'a [u8]>,
}

pub fn parse(section: &[u8], processor: Processor) -> Vec<Group> {
    let first = section.get(4..).and_then(|bytes| entry(bytes, processor));
    let entries: Vec<Entry> = std::iter::successors(first, |last| entry(last.next?, processor)).collect();
    let group = |own: &Entry| {
        let members = entries.iter().filter(|entry| Some(entry.group) == own.group.checked_neg());
        Group {
            name: own.name.clone(),
            description: description(own.value),
            is_locked: own.is_locked,
            parameters: members.filter_map(|entry| parameter(entry, processor)).collect(),
        }
    };
    let mut seen = std::collections::HashSet::new();
    entries.iter().filter(|entry| entry.group < 0 && seen.insert(entry.group)).map(group).collect()
}

fn entry(bytes: &[u8], processor: Processor) -> Option<Entry<'_>> {
    let (&[length, group], rest) = bytes.split_first_chunk()?;
    // A negative length marks a locked entry.
    let (name, link) = rest.split_at_checked(usize::from(length.cast_signed().unsigned_abs()))?;
    let step = usize::from(processor.word(link, 0)?);
    let next = link.get(step..).filter(|_| step >= 2);
    (!name.is_empty()).then(|| Entry {
        name: String::from_utf8_lossy(name).into_owned(),
        group: group.cast_signed(),
        is_locked: length.cast_signed() < 0,
        value: &link[2..link.len() - next.map_or(0, <[u8]>::len)],
        next,
    })
}

fn parameter(entry: &Entry, processor: Processor) -> Option<Parameter> {
    use ParameterKind::*;
    let (&[kind, dimension_count], rest) = entry.value.split_first_chunk()?;
    let kind = [Text, Byte, Word, Float].into_iter().find(|known| *known as i8 == kind.cast_signed())?;
    let (dimensions, rest) = rest.split_at_checked(usize::from(dimension_count))?;
    let length = dimensions.iter().fold(kind.bytes(), |length, size| length.saturating_mul(usize::from(*size)));
    let (data, rest) = rest.split_at_checked(length)?;
    let data = match kind {
        Text | Byte => data.to_vec(),
        Word => data.chunks(2).filter_map(|word| processor.word(word, 0)).flat_map(u16::to_le_bytes).collect(),
        Float => data.chunks(4).filter_map(|float| processor.float(float, 0)).flat_map(f32::to_le_bytes).collect(),
    };
    let (name, dimensions) = (entry.name.clone(), dimensions.to_vec());
    Some(Parameter { name, description: description(rest), is_locked: entry.is_locked, kind, dimensions, data })
}

fn description(bytes: &[u8]) -> Vec<u8> {
    bytes.split_first().and_then(|(length, text)| text.get(..usize::from(*length))).unwrap_or_default().to_vec()
}
