//! What `info --json` prints. Scripts rely on these keys: add to them, and rename none.

use serde::Serialize;

use super::places;
use crate::model::{Body, Decision, Recording};

#[derive(Serialize)]
pub struct Info<'a> {
    file: &'a str,
    format: &'a str,
    frames: usize,
    start_s: f64,
    duration_s: f64,
    fps: f64,
    dimensions: usize,
    up: String,
    unit: String,
    bodies: Vec<BodyInfo<'a>>,
    decisions: &'a [Decision],
    warnings: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    pose: Option<Pose>,
}

#[derive(Serialize)]
struct BodyInfo<'a> {
    name: &'a str,
    skeleton: &'a str,
    joints: Vec<&'a str>,
    bones: Vec<[usize; 2]>,
}

#[derive(Serialize)]
struct Pose {
    frame: usize,
    source: Vec<Vec<Option<[f32; 3]>>>,
    world: Vec<Vec<Option<[f32; 3]>>>,
}

impl<'a> Info<'a> {
    pub fn of(take: &'a Recording, frame: Option<usize>) -> Self {
        let reading = &take.reading;
        Self {
            file: &take.name,
            format: reading.format,
            frames: take.frame_count(),
            start_s: take.times()[0],
            duration_s: (take.duration() * 1e6).round() / 1e6,
            fps: reading.fps,
            dimensions: reading.space.dimensions(),
            up: reading.up.to_string(),
            unit: reading.unit.to_string(),
            bodies: take.bodies.iter().map(BodyInfo::of).collect(),
            decisions: &reading.decisions,
            warnings: &take.warnings,
            pose: frame.map(|frame| Pose::of(take, frame)),
        }
    }
}

impl<'a> BodyInfo<'a> {
    fn of(body: &'a Body) -> Self {
        Self {
            name: &body.name,
            skeleton: &body.skeleton.name,
            joints: body.skeleton.joints.iter().map(|joint| joint.name.as_str()).collect(),
            bones: body.skeleton.bones.iter().map(|bone| bone.ends).collect(),
        }
    }
}

impl Pose {
    fn of(take: &Recording, frame: usize) -> Self {
        let [source, world] = [0, 1].map(|space| {
            let points = |body| places(take, body, frame).map(|both| Some(both?[space].to_array())).collect();
            take.bodies.iter().map(points).collect()
        });
        Self { frame, source, world }
    }
}
