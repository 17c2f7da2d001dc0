//! Biovision hierarchy: joint angles, turned into positions by forward kinematics.

mod hierarchy;

use glam::{Quat, Vec3};

use super::{Parser, fixed_layout};
use crate::detect::Declared;
use crate::error::Result;
use crate::io::batch::{Batch, Record, excerpt};
use crate::io::text::Block;
use hierarchy::{Channel, Hierarchy, Joint, number};

/// Position channels below this share of the offsets are changes to them.
const MAX_DELTA_SHARE: f32 = 0.3;

pub fn starts_with(first_line: &str) -> bool {
    first_line.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("HIERARCHY"))
}

pub fn open(sample: &Block) -> Result<(Declared, Box<dyn Parser>)> {
    let hierarchy = Hierarchy::parse(sample)?;
    let rows = sample.lines().filter(|line| line.number > hierarchy.last_line);
    let first_row = rows.filter_map(|line| values(line.text, hierarchy.value_count()).ok()).next();
    let positions_add = first_row.is_some_and(|row| positions_are_deltas(&hierarchy.joints, &row));
    let names = hierarchy.joints.iter().map(|joint| joint.name.clone()).collect();
    let parents = hierarchy.joints.iter().enumerate().filter_map(|(child, joint)| Some([child, joint.parent?]));
    let evidence = format!("the hierarchy has {} channels", hierarchy.value_count());
    let declared = Declared {
        hierarchy: parents.collect(),
        fps: hierarchy.frame_time.map(|seconds| (1e3 / seconds).round() / 1e3),
        frames: hierarchy.frames,
        origin_is_a_place: true,
        may_be_image: false,
        ..Declared::new("bvh", fixed_layout(evidence), names)
    };
    Ok((declared, Box::new(Motion { hierarchy, positions_add })))
}

struct Motion {
    hierarchy: Hierarchy,
    /// Whether position channels below the root add to `OFFSET`, instead of replacing it.
    positions_add: bool,
}

impl Parser for Motion {
    fn parse(&mut self, block: &Block) -> Result<Batch> {
        let mut batch = Batch::new(self.hierarchy.joints.len());
        let count = self.hierarchy.value_count();
        let rows = block.lines().filter(|line| line.number > self.hierarchy.last_line && !line.text.trim().is_empty());
        for line in rows {
            match values(line.text, count) {
                Ok(row) => batch.push(Record::NEXT, &self.pose(&row), &[])?,
                Err(cause) => {
                    batch.fault(line.number, cause);
                    if block.unterminated_line() != Some(line.number) {
                        batch.push_gap()?;
                    }
                }
            }
        }
        batch.is_last = block.is_last;
        Ok(batch)
    }
}

impl Motion {
    fn pose(&self, row: &[f32]) -> Vec<Vec3> {
        let mut points: Vec<Vec3> = Vec::with_capacity(self.hierarchy.joints.len());
        let mut turns: Vec<Quat> = Vec::with_capacity(points.capacity());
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
        }
        points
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
