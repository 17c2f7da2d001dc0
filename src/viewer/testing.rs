//! What the tests of the viewer and the scene share.

use glam::{Vec2, Vec3};
use proptest::prelude::*;

use super::{Room, ViewOptions, Viewer};
use crate::demo;
use crate::model::{Body, Finding, Kind, Recording, Report, Severity, Verdict};

pub fn point_within(reach: f32) -> impl Strategy<Value = Vec3> {
    [-reach..reach, -reach..reach, -reach..reach].prop_map(Vec3::from)
}

/// The demo, ready to play.
pub fn demo_viewer() -> Viewer {
    viewer_of(vec![demo::recording()])
}

pub fn viewer_of(recordings: Vec<Recording>) -> Viewer {
    Viewer::new(recordings, ViewOptions::default()).unwrap()
}

/// The demo, with a change to its one body.
pub fn demo_with(change: impl FnOnce(&mut Body)) -> Recording {
    let mut recording = demo::recording();
    change(&mut recording.bodies[0]);
    recording
}

pub fn joint_named(viewer: &Viewer, name: &str) -> usize {
    viewer.takes[0].recording.bodies[0].skeleton.joints.iter().position(|joint| joint.name == name).unwrap()
}

/// Where a joint of the first body is in the picture.
pub fn place_of(viewer: &Viewer, name: &str) -> Vec2 {
    let actor = viewer.actors().next().unwrap();
    viewer.lens().point(actor.body.point(actor.frame, joint_named(viewer, name)).unwrap()).unwrap().at
}

pub fn frame_of(viewer: &Viewer) -> usize {
    viewer.takes[0].frame_at(viewer.clock.time).unwrap()
}

/// A report of a spike of `joint` in each of `frames`.
pub fn spikes(joint: usize, frames: impl IntoIterator<Item = usize>) -> Report {
    let spike = |frame| Finding {
        kind: Kind::Spike,
        severity: Severity::Warning,
        body: 0,
        joints: vec![joint],
        frames: Some(frame..=frame),
        value: 0.3,
        limit: 0.2,
        fix: None,
        message: format!("spike at {frame}"),
    };
    Report { verdict: Verdict::Warn, findings: frames.into_iter().map(spike).collect(), ..Report::default() }
}

/// Walls all round, with eight cells of floor between them.
pub fn closed_room() -> Room {
    let rows = ["W".repeat(10), format!("W{}W\n", ".".repeat(8)).repeat(8) + &"W".repeat(10)];
    Room::parse(&rows.join("\n")).unwrap()
}
