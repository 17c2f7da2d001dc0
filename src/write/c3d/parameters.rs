//! The parameter section of a C3D file: the lab's own, brought into line with what is written, or else a new one.

use super::layout::Layout;
use crate::container::c3d::{BLOCK_BYTES, KEY, Processor};
use crate::detect::Signature;
use crate::error::{Error, Result};
use crate::model::{Basis, Decision, ParameterKind, Parameters, Recording, Topic};

/// The length of a record is a signed 16-bit number, which 255 texts of this many bytes just fit.
const MAX_TEXT_BYTES: usize = 127;
/// The lists that have an entry for each event, beside `TIMES`.
const EVENT_LISTS: [&str; 6] = ["LABELS", "CONTEXTS", "DESCRIPTIONS", "SUBJECTS", "ICON_IDS", "GENERIC_FLAGS"];

pub fn describe(take: &Recording, layout: &Layout, scale: f32, notes: &mut Vec<String>) -> Parameters {
    let mut section = take.lab.as_ref().map(|lab| lab.file.parameters.clone()).unwrap_or_default();
    let [samples, channels] = layout.analog_shape;
    let (fps, plates) = (take.reading.fps, section.number("FORCE_PLATFORM", "USED").unwrap_or(0.0));
    for (group, name, value) in [
        ("POINT", "USED", layout.columns.len()),
        ("POINT", "FRAMES", layout.count),
        ("ANALOG", "USED", channels),
        ("FORCE_PLATFORM", "USED", plates as usize),
    ] {
        if section.number(group, name) != Some(value as f64) {
            section.set_word(group, name, value);
        }
    }
    section.set_word("POINT", "DATA_START", 0);
    section.set_float("POINT", "LONG_FRAMES", layout.count as f32);
    section.set_float("POINT", "SCALE", scale);
    if take.lab.as_ref().is_none_or(|lab| lab.fps != fps) || section.number("POINT", "RATE").is_none() {
        section.set_float("POINT", "RATE", fps as f32);
        section.set_float("TRIAL", "CAMERA_RATE", fps as f32);
        section.set_float("ANALOG", "RATE", (fps * samples as f64) as f32);
    }
    for (name, frame) in [("ACTUAL_START_FIELD", layout.first), ("ACTUAL_END_FIELD", layout.last())] {
        if section.number("TRIAL", name) != Some(frame as f64) {
            section.set("TRIAL", name, ParameterKind::Word, &[2], (frame as u32).to_le_bytes().into());
        }
    }
    let is_declared = |decision: &Decision| (decision.topic, decision.basis) == (Topic::Unit, Basis::Declared);
    if take.lab.is_none() || !take.reading.decisions.iter().any(is_declared) {
        section.set_text("POINT", "UNITS", &layout.unit.to_string());
    }
    if take.lab.is_none() {
        section.set_text("POINT", "X_SCREEN", "+X");
        section.set_text("POINT", "Y_SCREEN", "+Y");
    }
    // Old files lack these, and other programs cannot do without them.
    for (name, kind, neutral) in
        [("OFFSET", ParameterKind::Word, vec![0; 2]), ("SCALE", ParameterKind::Float, float_bytes([1.0]))]
    {
        if channels > 0 && section.get("ANALOG", name).is_none() {
            section.set_list("ANALOG", name, kind, &vec![neutral; channels]);
        }
    }
    set_labels(&mut section, layout, notes);
    set_events(&mut section, take, layout);
    set_plates(&mut section, take, layout);

    let mut signature = Signature { up: layout.up, unit: layout.unit, ..Signature::of_take(take) };
    if signature.to_string().len() > 255 * MAX_TEXT_BYTES {
        signature.skeletons = None;
        notes.push("the bones of so many joints do not fit in a C3D file; to keep them, write .npz".into());
    }
    section.set_text("SKELPLAY", "SIGNATURE", &signature.to_string());
    section
}

fn text_bytes(text: &str) -> Vec<u8> {
    if text.is_empty() { " " } else { &text[..text.floor_char_boundary(MAX_TEXT_BYTES)] }.into()
}

fn set_labels(section: &mut Parameters, layout: &Layout, notes: &mut Vec<String>) {
    let columns = &layout.columns;
    if columns.iter().any(|column| column.label.as_ref().is_some_and(|label| label.len() > MAX_TEXT_BYTES)) {
        notes.push(format!("joint names were cut to {MAX_TEXT_BYTES} bytes to fit the C3D file"));
    }
    let has_all_stored_points = layout.take.lab.as_ref().is_some_and(|lab| lab.file.points == columns.len());
    if has_all_stored_points && columns.iter().all(|column| column.label.is_none()) {
        return;
    }
    for list in ["LABELS", "DESCRIPTIONS"] {
        let stored = section.list("POINT", list);
        let items = columns.iter().map(|column| match &column.label {
            Some(label) if list == "LABELS" => text_bytes(label),
            _ => column.stored.and_then(|point| stored.get(point).cloned()).unwrap_or_else(|| text_bytes("")),
        });
        section.set_list("POINT", list, ParameterKind::Text, &items.collect::<Vec<_>>());
    }
}

/// A lab's event is dropped only with the end of the trial at which it lies.
fn set_events(section: &mut Parameters, take: &Recording, layout: &Layout) {
    let start = layout.start - take.period();
    let end = layout.start + take.duration();
    let is_uncut = |beyond: f64| take.lab.as_ref().is_some_and(|lab| lab.frame_at(beyond).is_none());
    let is_kept = |time: f64| (time >= start || is_uncut(start)) && (time <= end || is_uncut(end));
    let kept: Vec<usize> = (0..take.events.len()).filter(|&event| is_kept(take.events[event].time)).collect();
    let shift = (layout.first - 1) as f64 / take.reading.fps - layout.start;
    let stored = section.events();
    if kept.len() == stored.len() && (kept.is_empty() || (stored == take.events && shift.abs() < 1e-6)) {
        return;
    }
    let events = kept.iter().map(|&event| &take.events[event]);
    if stored.len() == take.events.len() {
        EVENT_LISTS.iter().for_each(|list| section.keep_items("EVENT", list, &kept));
    } else {
        let (names, contexts): (Vec<_>, Vec<_>) =
            events.clone().map(|event| (text_bytes(&event.name), text_bytes(&event.context))).unzip();
        section.set_list("EVENT", "LABELS", ParameterKind::Text, &names);
        section.set_list("EVENT", "CONTEXTS", ParameterKind::Text, &contexts);
    }
    let minutes_and_seconds = |time: f64| float_bytes([(time / 60.0).trunc() as f32, (time % 60.0) as f32]);
    let times: Vec<_> = events.map(|event| minutes_and_seconds(event.time + shift)).collect();
    section.set_list("EVENT", "TIMES", ParameterKind::Float, &times);
    section.set_word("EVENT", "USED", kept.len());
}

fn set_plates(section: &mut Parameters, take: &Recording, layout: &Layout) {
    let Some(lab) = take.lab.as_ref().filter(|lab| !lab.file.plate_corners().is_empty()) else { return };
    if let Some(moved) = layout.moved {
        let plates = lab.file.plate_corners();
        let data = float_bytes(plates.iter().flatten().flat_map(|corner| moved.transform_point3(*corner).to_array()));
        section.set("FORCE_PLATFORM", "CORNERS", ParameterKind::Float, &[3, 4, plates.len()], data);
    }
    // These frames of the file are the plates' baseline. After a cut, someone may be standing on them then.
    if layout.start > lab.start + take.period() / 2.0 {
        section.set("FORCE_PLATFORM", "ZERO", ParameterKind::Word, &[2], vec![0; 4]);
    }
}

fn float_bytes(values: impl IntoIterator<Item = f32>) -> Vec<u8> {
    values.into_iter().flat_map(f32::to_le_bytes).collect()
}

/// The section in whole blocks. A record whose name has no letters ends it.
pub fn encode(section: &Parameters) -> Result<Vec<u8>> {
    let too_large = || {
        Error::new("the names and events do not fit in a C3D file")
            .hint("keep fewer with --body, --joints, --from or --to, or write .npz")
    };
    let mut bytes = vec![1, KEY, 0, Processor::Intel as u8];
    let mut record = |group: i8, name: &str, is_locked: bool, value: &[u8], description: &[u8]| -> Option<()> {
        let length = i8::try_from(name.len()).ok()?;
        bytes.extend([if is_locked { -length } else { length }, group].map(i8::cast_unsigned));
        bytes.extend(name.bytes());
        // The step to the next record counts itself, and the byte that holds the description's length.
        bytes.extend(u16::try_from(value.len() + description.len() + 3).ok()?.to_le_bytes());
        bytes.extend([value, &[description.len() as u8], description].concat());
        Some(())
    };
    for (index, group) in section.groups.iter().enumerate() {
        let number = i8::try_from(index + 1).map_err(|_| too_large())?;
        record(-number, &group.name, group.is_locked, &[], &group.description).ok_or_else(too_large)?;
        for own in &group.parameters {
            let head = [(own.kind as i8).cast_unsigned(), own.dimensions.len() as u8];
            let value = [&head[..], &own.dimensions, &own.data].concat();
            record(number, &own.name, own.is_locked, &value, &own.description).ok_or_else(too_large)?;
        }
    }
    let blocks = (bytes.len() + 2).div_ceil(BLOCK_BYTES);
    bytes[2] = u8::try_from(blocks).map_err(|_| too_large())?;
    bytes.resize(blocks * BLOCK_BYTES, 0);
    Ok(bytes)
}
