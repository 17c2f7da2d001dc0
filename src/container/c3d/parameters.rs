//! The parameter section of a C3D file. Reading stops at the first damaged entry, and keeps those before it.

use itertools::Itertools;

use super::numbers::Processor;
use crate::model::{Group, Parameter, ParameterKind};

/// A group or a parameter, before its value is read.
struct Entry<'a> {
    name: String,
    /// Negative for the group itself.
    group: i8,
    is_locked: bool,
    value: &'a [u8],
}

pub fn parse(section: &[u8], processor: Processor) -> Vec<Group> {
    let mut rest = section.get(4..).unwrap_or_default();
    let entries: Vec<Entry> = std::iter::from_fn(|| entry(&mut rest, processor)).collect();
    let group = |own: &Entry| {
        let members = entries.iter().filter(|entry| Some(entry.group) == own.group.checked_neg());
        let parameters = members.filter_map(|entry| parameter(entry, processor)).collect();
        Group { name: own.name.clone(), description: description(own.value), is_locked: own.is_locked, parameters }
    };
    entries.iter().filter(|entry| entry.group < 0).unique_by(|entry| entry.group).map(group).collect()
}

/// Takes the first off `rest`.
fn entry<'a>(rest: &mut &'a [u8], processor: Processor) -> Option<Entry<'a>> {
    let [length, group] = rest.split_off(..2)?.first_chunk()?.map(u8::cast_signed);
    // A negative length marks a locked entry.
    let name = String::from_utf8_lossy(rest.split_off(..length.unsigned_abs().into())?).into_owned();
    // The step to the next entry counts itself. The last entry has none.
    let step = Some(processor.word(rest, 0)?.into()).filter(|step| (2..=rest.len()).contains(step));
    let value = &rest.split_off(..step.unwrap_or(rest.len()))?[2..];
    (length != 0).then_some(Entry { name, group, is_locked: length < 0, value })
}

fn parameter(entry: &Entry, processor: Processor) -> Option<Parameter> {
    use ParameterKind::{Byte, Float, Text, Word};
    let (&[kind, dimension_count], rest) = entry.value.split_first_chunk()?;
    let kind = ParameterKind::from_repr(kind.cast_signed())?;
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
