//! Biovision hierarchy: joint angles, turned into positions by forward kinematics.

mod hierarchy;

use glam::{Quat, Vec3};

use super::text::{Block, Text};
use super::{Batch, Content, Head, Input, Metadata, Probe, Record, excerpt};
use crate::error::Result;
use crate::model::RestJoint;
use hierarchy::{Hierarchy, Joint, number};

/// Position channels below this share of the offsets are changes to them.
const MAX_DELTA_SHARE: f32 = 0.3;
const KEYWORD: &str = "HIERARCHY";

pub fn probe(head: &Head) -> Probe {
    let word = head.text.split_whitespace().next().unwrap_or_default().to_uppercase();
    let is_open = word.len() == head.text.len() && KEYWORD.starts_with(&word);
    (!is_open).then_some(word == KEYWORD)
}

pub fn open(input: Input) -> Result<Content> {
    let mut text = Text::new(input);
    let (hierarchy, positions_add) = text.sample(|block| {
        let hierarchy = Hierarchy::parse(block)?;
        let first_row = rows(block, &hierarchy).find_map(|(_, row)| row.ok());
        let positions_add = first_row.is_some_and(|row| positions_are_deltas(&hierarchy.joints, &row));
        Ok((hierarchy, positions_add))
    })?;
    let Hierarchy { joints, frame_time, frames: count, .. } = &hierarchy;
    let metadata = Metadata {
        names: joints.iter().map(|joint| joint.name.clone()).collect(),
        bones: joints.iter().enumerate().filter_map(|(child, joint)| Some([joint.parent?, child])).collect(),
        rest_pose: joints.iter().map(|joint| RestJoint { parent: joint.parent, offset: joint.offset }).collect(),
        fps: frame_time.map(|seconds| (1e3 / seconds).round() / 1e3),
        frames: *count,
        ..Metadata::default()
    };
    Ok(text.tracks(metadata, format!("the hierarchy has {} channels", hierarchy.value_count), move |block| {
        let mut batch = Batch::new(hierarchy.joints.len());
        for (line, row) in rows(block, &hierarchy) {
            match row {
                Ok(row) => push_pose(&mut batch, &hierarchy.joints, &row, positions_add)?,
                Err(cause) if block.unterminated_line() == Some(line) => batch.fault(line, cause),
                Err(cause) => batch.push_gap().map(|()| batch.fault(line, cause))?,
            }
        }
        Ok(batch)
    }))
}

/// The number of each line that is a frame, and its values or what is wrong with them.
fn rows(block: &Block, hierarchy: &Hierarchy) -> impl Iterator<Item = (u64, Result<Vec<f32>, String>)> {
    let lines = block.lines().filter(|(line, text)| *line > hierarchy.last_line && !text.trim().is_empty());
    lines.map(|(line, text)| (line, values(text, hierarchy.value_count)))
}

fn values(row: &str, count: usize) -> Result<Vec<f32>, String> {
    let value = |word| number(word).ok_or_else(|| format!("{} is not a number", excerpt(word)));
    let values = row.split_ascii_whitespace().map(value).collect::<Result<Vec<_>, _>>()?;
    if values.len() != count {
        return Err(format!("the row has {} values, and the hierarchy has {count} channels", values.len()));
    }
    Ok(values)
}

/// If `positions_add`, the position channels below the root add to `OFFSET`, instead of replacing it.
fn push_pose(batch: &mut Batch, joints: &[Joint], row: &[f32], positions_add: bool) -> Result<()> {
    let mut points: Vec<Vec3> = Vec::with_capacity(joints.len());
    // In the world, and relative to the parent.
    let [mut turns, mut rotations] = [(); 2].map(|()| Vec::<Quat>::with_capacity(joints.len()));
    for joint in joints {
        let (mut place, adds) = (joint.offset, positions_add && joint.parent.is_some());
        joint.positions.iter().for_each(|&(axis, at)| place[axis] = row[at] + if adds { place[axis] } else { 0.0 });
        let about = |&(axis, at): &(usize, usize)| Quat::from_axis_angle(Vec3::AXES[axis], row[at].to_radians());
        let turn: Quat = joint.rotations.iter().map(about).product();
        let (origin, basis) = joint.parent.map_or((Vec3::ZERO, Quat::IDENTITY), |up| (points[up], turns[up]));
        points.push(origin + basis * place);
        turns.push(basis * turn);
        rotations.push(turn);
    }
    batch.push(Record::NEXT, &points, &[]).map(|()| batch.set_rotations(&rotations))
}

/// Replacing an offset by a value that is tiny beside it would fold the body up.
fn positions_are_deltas(joints: &[Joint], row: &[f32]) -> bool {
    let (mut values, mut offsets) = (0.0, 0.0);
    for joint in joints.iter().filter(|joint| joint.parent.is_some()) {
        values += joint.positions.iter().map(|&(_, at)| row[at].abs()).sum::<f32>();
        offsets += joint.positions.iter().map(|&(axis, _)| joint.offset[axis].abs()).sum::<f32>();
    }
    values < MAX_DELTA_SHARE * offsets
}
