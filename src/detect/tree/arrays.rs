//! Makes a tensor of an array, or of the arrays that hold one axis or one joint each.

use super::beside::Beside;
use super::point::{Family, Label};
use super::pose::{self, Division, RunReader};
use super::route::{Step, follow, members, numbered_stem};
use super::short_tracks;
use super::vocabulary::{FRAME, JOINT, NAME, PERSON, POSITIONS, is_decoy, says, says_only};
use crate::container::{Array, Content, Dimension, Metadata, Tensor, Tree, Values, check_unpacked};
use crate::error::{Error, Result};

/// Fewer arrays of one shape may be a root's position, velocity and rotation.
const MIN_SERIES: usize = 4;

pub fn whole(tree: &Tree, route: &[Step]) -> Result<Content> {
    let (array, beside) = (follow(tree, route).array().expect("the survey found an array"), Beside::of(tree, route));
    let tensor = describe(array.shape.clone(), &beside);
    if short_tracks::applies(array, &tensor.dimensions) {
        let scores = beside.confidences(&array.shape);
        return short_tracks::read(array, scores, &tensor.dimensions, tensor.metadata).map(Content::Tracks);
    }
    let tensor = Tensor { values: array.values()?, is_column_major: array.is_column_major, ..tensor };
    Ok(Content::Tensor(with_confidences(tensor, &beside)?))
}

pub fn by_axis(tree: &Tree, route: &[Step], family: &Family) -> Result<Tensor> {
    let arrays: Vec<&Array> = family.keys.iter().filter_map(|key| follow(tree, route).get(key)?.array()).collect();
    if arrays.iter().any(|array| array.shape != arrays[0].shape) {
        return Err(Error::new(format!("the arrays {} differ in shape", family.keys.join(", "))));
    }
    check_unpacked(arrays[0].count().saturating_mul(arrays.len() * size_of::<f64>()))?;
    let mut values = vec![0.0; arrays[0].count() * arrays.len()];
    for (axis, array) in arrays.iter().enumerate() {
        let slots = values.iter_mut().skip(axis).step_by(arrays.len());
        slots.zip(array.numbers()?.iter()).for_each(|(slot, number)| *slot = *number);
    }
    let (shape, beside) = ([arrays[0].lengths(), vec![arrays.len()]].concat(), Beside::of(tree, route));
    with_confidences(Tensor { values: Values::F64(values), ..describe(shape, &beside) }, &beside)
}

/// Each joint's name and series, where the members of a node are joints with equally many points.
pub fn joint_series(node: &Tree) -> Option<Vec<(&str, &Tree)>> {
    if numbered_stem(node).is_some_and(|stem| !says(stem, JOINT)) {
        return None;
    }
    let (mut joints, mut length) = (Vec::new(), None);
    for (key, member) in members(node) {
        let own_name = || {
            member.entries().iter().find(|(key, _)| says_only(key, &[JOINT, NAME]) && !says(key, &["type"]))?.1.text()
        };
        // A list has to name every member, so a list of frames is given up at once.
        let name = key.or_else(own_name)?;
        let is_series = |node: &&Tree| pose::size(node).is_some_and(|size| !size.is_flat && size.runs == 1);
        let is_positions =
            |key: &str| !is_decoy(key) && (says(key, POSITIONS) || says(key, &["data", "frame", "value"]));
        let inner = || member.entries().iter().filter(|(key, _)| is_positions(key)).map(|(_, own)| own).find(is_series);
        if let Some(series) = Some(member).filter(is_series).or_else(inner).filter(|_| !is_decoy(name)) {
            let points = pose::size(series)?.points;
            let is_a_joint =
                !says(name, FRAME) && !says(name, &["jpg", "png", "person"]) && !says_only(name, &[PERSON]);
            // Points with names are the joints of a pose.
            let is_a_pose = series.entries().len() == points;
            if *length.get_or_insert(points) != points || !is_a_joint && key.is_none() || is_a_pose {
                return None;
            }
            joints.push((name, series));
        }
    }
    let is_repeated = joints.len() > 1 && joints[0].0 == joints[1].0;
    (joints.len() >= MIN_SERIES && length > Some(MIN_SERIES) && !is_repeated).then_some(joints)
}

pub fn by_joint(tree: &Tree, route: &[Step]) -> Result<Tensor> {
    let node = follow(tree, route);
    let joints = joint_series(node).expect("the survey found the series");
    let (mut reader, mut values, mut kind) = (RunReader::default(), Vec::new(), None);
    for (name, series) in &joints {
        let run = reader.read(series)?.pop().unwrap_or_default();
        let is_a_pose = run.labels.iter().any(|label| matches!(label, Label::Name(_)));
        if *kind.get_or_insert((run.division, run.numbers.len())) != (run.division, run.numbers.len()) || is_a_pose {
            return Err(Error::new(format!(
                "the positions of {name} have another shape than those of {}",
                joints[0].0
            )));
        }
        values.extend(run.numbers);
        check_unpacked(size_of_val(&values[..]))?;
    }
    let (width, mut confidences) = match kind {
        Some((Division::Rows(width), _)) => (width, Vec::new()),
        _ => (3, values.iter().skip(3).step_by(4).map(|confidence| *confidence as f32).collect()),
    };
    if !confidences.is_empty() {
        values = values.chunks(4).flat_map(|point| &point[..3]).copied().collect();
        confidences.truncate(if confidences.iter().all(|confidence| confidence.is_nan()) { 0 } else { usize::MAX });
    }
    let frames = values.len() / (joints.len() * width);
    // Times and a rate may stand beside each series.
    let is_first = |own: &Tree| std::ptr::eq(own, joints[0].1);
    let first = members(node).position(|(_, own)| is_first(own) || members(own).any(|(_, inner)| is_first(inner)));
    let beside =
        Beside::of(tree, &[route, &[Step::Member { index: first.unwrap_or(0), name: String::new() }]].concat());
    let names: Vec<String> = joints.iter().map(|(name, _)| (*name).to_owned()).collect();
    let mut metadata = Metadata { bones: beside.bones(&names), names, ..beside.facts() };
    beside.add_stamps(&[frames], &mut metadata);
    Ok(Tensor {
        shape: vec![joints.len(), frames, width],
        values: Values::F64(values),
        dimensions: vec![Dimension::Joints, Dimension::Frames, Dimension::Coordinates],
        confidences,
        metadata,
        ..Tensor::default()
    })
}

/// A tensor that still lacks its values.
fn describe(shape: Vec<usize>, beside: &Beside) -> Tensor {
    // A flat row has a name for each value or for each joint.
    let flat_joints = shape.iter().filter(|_| shape.len() == 2).flat_map(|length| [length / 3, length / 2, length / 4]);
    let names = beside.joint_names(&shape.iter().copied().chain(flat_joints).collect::<Vec<_>>());
    // With no axis for people, the bodies are the segments of one, as in physics engines.
    let (names, body_names) = match beside.body_names(&shape) {
        segments if shape.len() == 3 => (names.or(segments).unwrap_or_default(), Vec::new()),
        people => (names.unwrap_or_default(), people.filter(|_| shape.len() > 3).unwrap_or_default()),
    };
    let mut metadata = Metadata { bones: beside.bones(&names), names, body_names, ..beside.facts() };
    beside.add_stamps(&shape, &mut metadata);
    let dimensions = beside.dimensions(shape.len()).unwrap_or_else(|| dimensions(&shape, &metadata));
    Tensor { shape, dimensions, metadata, ..Tensor::default() }
}

fn with_confidences(tensor: Tensor, beside: &Beside) -> Result<Tensor> {
    let levels = match beside.confidences(&tensor.shape) {
        Some(array) if array.is_column_major == tensor.is_column_major => {
            let values = array.values()?;
            (0..).map_while(|index| values.get(index)).map(|level| level as f32).collect()
        }
        Some(array) if array.is_column_major => array.numbers()?.iter().map(|level| *level as f32).collect(),
        _ => Vec::new(),
    };
    Ok(Tensor { confidences: levels, ..tensor })
}

/// What the lengths of the names and the times show that a shape alone does not. Otherwise empty.
fn dimensions(shape: &[usize], metadata: &Metadata) -> Vec<Dimension> {
    use Dimension::{Bodies, Coordinates, Frames, Joints};
    let is_joints = |length: usize| length == metadata.names.len();
    let is_frames = |length: usize| length == metadata.stamps.len();
    match *shape {
        // skelplay's own files, whatever their lengths.
        [_, _, 3] if metadata.signature.is_some() => vec![Frames, Joints, Coordinates],
        // Two bodies and two coordinates look alike, but the coordinates are always next to the joints.
        [_, 2 | 3, joints, frames] if is_joints(joints) && frames > 4 => vec![Bodies, Coordinates, Joints, Frames],
        [frames, joints, 2 | 3, bodies]
            if is_joints(joints)
                && frames > 4
                && (bodies != 3 || shape[2] == 3 || bodies == metadata.body_names.len()) =>
        {
            vec![Frames, Joints, Coordinates, Bodies]
        }
        [frames, joints, 2..=4] if is_frames(frames) && joints > 4 => vec![Frames, Joints, Coordinates],
        [joints, frames, 2..=4] if is_frames(frames) && joints > 4 => vec![Joints, Frames, Coordinates],
        _ => Vec::new(),
    }
}
