//! What a take shows of a person's movement: the rig of their own joints, and where those joints were.

use glam::Vec3;

use super::Rig;
use crate::analysis::curves::typical;
use crate::model::{Role, Side};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Origin {
    /// This joint of the body.
    Recorded(usize),
    /// A joint centre that markers show.
    Estimated,
    /// Placed between other joints.
    Derived,
}

pub struct Performance {
    /// Until it is solved, its joints have only parents.
    pub rig: Rig,
    /// For each joint, its recorded path. In a gap that is NaN, until the rig is solved and carries it across.
    pub paths: Vec<Vec<Vec3>>,
    pub origins: Vec<Origin>,
    /// Whether the rig is the one that the file came with.
    pub is_from_file: bool,
    pub fps: f32,
}

impl Performance {
    /// From one joint to another.
    pub fn bone(&self, [from, to]: [usize; 2], frame: usize) -> Vec3 {
        self.paths[to][frame] - self.paths[from][frame]
    }

    /// The same in each frame.
    pub fn line(&self, from: usize, to: usize) -> Vec<Vec3> {
        self.rig.curve(|frame| self.bone([from, to], frame))
    }

    pub fn middle(&self, joints: &[usize], frame: usize) -> Vec3 {
        joints.iter().map(|&joint| self.paths[joint][frame]).sum::<Vec3>() / joints.len() as f32
    }

    /// The median distance, if the two are ever seen together.
    pub fn distance(&self, ends: [usize; 2]) -> Option<f32> {
        self.typical(|frame| self.bone(ends, frame).length())
    }

    pub fn typical(&self, value: impl Fn(usize) -> f32) -> Option<f32> {
        typical(self.rig.times.len(), value)
    }

    pub fn has_role(&self, joint: usize, roles: &[Role]) -> bool {
        self.rig.skeleton.joints[joint].role.is_some_and(|role| roles.contains(&role))
    }

    pub fn find(&self, role: Role, side: Side) -> Option<usize> {
        self.rig.skeleton.find(role, side)
    }

    pub fn pair(&self, role: Role) -> Option<[usize; 2]> {
        Some([self.find(role, Side::Left)?, self.find(role, Side::Right)?])
    }

    /// The ears, or else the eyes.
    pub fn face_pair(&self) -> Option<[usize; 2]> {
        self.pair(Role::Ear).or(self.pair(Role::Eye))
    }
}
