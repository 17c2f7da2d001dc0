//! Biovision hierarchy: joint angles, turned into positions by forward kinematics.

mod hierarchy;

use glam::{Quat, Vec3};

use super::text::{Block, LineParser, Text};
use super::{Batch, Content, Head, Input, Metadata, Probe, Record, excerpt};
use crate::error::Result;
use crate::model::RestJoint;
use hierarchy::{Channel, Hierarchy, Joint, number};

/// Position channels below this share of the offsets are changes to them.
const MAX_DELTA_SHARE: f32 = 0.3;
const KEYWORD: &str = "HIERARCHY";

pub fn probe(head: &Head) -> Probe {
    match head.text.split_whitespace().next().unwrap_or_default().to_uppercase() {
        word if word.len() == head.text.len() && KEYWORD.starts_with(&word) => Probe::NeedMore,
        word => Probe::from(word == KEYWORD),
    }
}

pub fn open(input: Input) -> Result<Content> {
    let mut text = Text::new(input);
    let frames = text.sample(|block| {
        let hierarchy = Hierarchy::parse(block)?;
        let mut rows = block.lines().filter(|line| line.number > hierarchy.last_line);
        let first_row = rows.find_map(|line| values(line.text, hierarchy.value_count()).ok());
        let positions_add = first_row.is_some_and(|row| positions_are_deltas(&hierarchy.joints, &row));
        Ok(Frames { hierarchy, positions_add })
    })?;
    let Hierarchy { joints, frame_time, frames: count, .. } = &frames.hierarchy;
    let metadata = Metadata {
        names: joints.iter().map(|joint| joint.name.clone()).collect(),
        bones: joints.iter().enumerate().filter_map(|(child, joint)| Some([joint.parent?, child])).collect(),
        rest_pose: joints.iter().map(|joint| RestJoint { parent: joint.parent, offset: joint.offset }).collect(),
        fps: frame_time.map(|seconds| (1e3 / seconds).round() / 1e3),
        frames: *count,
        ..Metadata::default()
    };
    Ok(text.tracks(metadata, format!("the hierarchy has {} channels", frames.hierarchy.value_count()), frames))
}

struct Frames {
    hierarchy: Hierarchy,
    /// Whether position channels below the root add to `OFFSET`, instead of replacing it.
    positions_add: bool,
}

impl LineParser for Frames {
    fn parse(&mut self, block: &Block) -> Result<Batch> {
        let mut batch = Batch::new(self.hierarchy.joints.len());
        let count = self.hierarchy.value_count();
        let rows = block.lines().filter(|line| line.number > self.hierarchy.last_line && !line.text.trim().is_empty());
        for line in rows {
            match values(line.text, count) {
                Ok(row) => {
                    let (points, rotations) = self.pose(&row);
                    batch.push(Record::NEXT, &points, &[])?;
                    batch.set_rotations(&rotations);
                }
                Err(cause) => {
                    batch.fault(line.number, cause);
                    if block.unterminated_line() != Some(line.number) {
                        batch.push_gap()?;
                    }
                }
            }
        }
        Ok(batch)
    }
}

impl Frames {
    /// Each joint's place, and its rotation relative to its parent.
    fn pose(&self, row: &[f32]) -> (Vec<Vec3>, Vec<Quat>) {
        let mut points: Vec<Vec3> = Vec::with_capacity(self.hierarchy.joints.len());
        let mut turns: Vec<Quat> = Vec::with_capacity(points.capacity());
        let mut rotations = Vec::with_capacity(points.capacity());
        for joint in &self.hierarchy.joints {
            let (mut place, mut turn) = (joint.offset, Quat::IDENTITY);
            for (channel, &value) in joint.channels.iter().zip(&row[joint.first_value..]) {
                match *channel {
                    Channel::Position(axis) if self.positions_add && joint.parent.is_some() => place[axis] += value,
                    Channel::Position(axis) => place[axis] = value,
                    Channel::Rotation(axis) => turn *= Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians()),
                    Channel::Scale => {}
                }
            }
            let (origin, basis) = joint.parent.map_or((Vec3::ZERO, Quat::IDENTITY), |up| (points[up], turns[up]));
            points.push(origin + basis * place);
            turns.push(basis * turn);
            rotations.push(turn);
        }
        (points, rotations)
    }
}

fn values(row: &str, count: usize) -> Result<Vec<f32>, String> {
    let value = |word| number(word).ok_or_else(|| format!("{} is not a number", excerpt(word)));
    let values = row.split_ascii_whitespace().map(value).collect::<Result<Vec<_>, _>>()?;
    if values.len() != count {
        return Err(format!("the row has {} values, and the hierarchy has {count} channels", values.len()));
    }
    Ok(values)
}

/// Replacing an offset by a value that is tiny beside it would fold the body up.
fn positions_are_deltas(joints: &[Joint], row: &[f32]) -> bool {
    let (mut values, mut offsets) = (0.0, 0.0);
    for joint in joints.iter().filter(|joint| joint.parent.is_some()) {
        for (channel, value) in joint.channels.iter().zip(&row[joint.first_value..]) {
            if let Channel::Position(axis) = *channel {
                values += value.abs();
                offsets += joint.offset[axis].abs();
            }
        }
    }
    values < MAX_DELTA_SHARE * offsets
}
