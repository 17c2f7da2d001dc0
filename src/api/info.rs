//! What is in a file, and how it was read.

use glam::{DVec3, Vec3};
use serde::Serialize;

use super::open::open;
use crate::error::{Error, Result};
use crate::model::{Body, Decision, LeftOut, LostRole, Recording, Role};
use crate::read::{ReadOptions, Source};

/// What `info --json` prints. Scripts rely on these keys: add to them, and rename none.
#[derive(Serialize)]
pub struct Info {
    pub file: String,
    pub format: &'static str,
    pub frames: usize,
    pub start_s: f64,
    pub duration_s: f64,
    pub fps: f64,
    pub dimensions: usize,
    pub up: String,
    pub unit: String,
    #[serde(skip)]
    pub has_timestamps: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture_size: Option<[u32; 2]>,
    pub bodies: Vec<BodyInfo>,
    pub events: Vec<EventInfo>,
    pub decisions: Vec<Decision>,
    pub left_out: Vec<LeftOut>,
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pose: Option<PoseInfo>,
}

#[derive(Serialize)]
pub struct BodyInfo {
    pub name: String,
    pub skeleton: String,
    pub joints: Vec<String>,
    pub bones: Vec<[usize; 2]>,
    /// For each joint, the part of the body that it is taken for.
    pub roles: Vec<Option<Role>>,
    pub lost_roles: Vec<LostRole>,
}

#[derive(Serialize)]
pub struct EventInfo {
    pub name: String,
    pub context: String,
    pub time_s: f64,
}

/// For each body, each joint: in the file's own numbers, and in the world.
#[derive(Serialize)]
pub struct PoseInfo {
    pub frame: usize,
    pub source: Vec<Vec<Option<[f64; 3]>>>,
    pub world: Vec<Vec<Option<[f64; 3]>>>,
}

/// With a `frame`, the joints' positions in it are included.
pub fn info(source: &Source, options: &ReadOptions, frame: Option<usize>) -> Result<Info> {
    let take = open(source, &ReadOptions { untransformed: true, ..options.clone() })?;
    if let Some(frame) = frame.filter(|frame| *frame >= take.frame_count()) {
        let last = take.frame_count() - 1;
        return Err(Error::new(format!("there is no frame {frame}; the frames are 0 to {last}")).in_file(&take.name));
    }
    let reading = &take.reading;
    Ok(Info {
        format: reading.format,
        frames: take.frame_count(),
        start_s: take.times()[0],
        duration_s: to_microseconds(take.duration()),
        fps: reading.fps,
        dimensions: reading.space.dimensions(),
        up: reading.up.to_string(),
        unit: reading.unit.to_string(),
        has_timestamps: reading.has_timestamps,
        picture_size: reading.picture_size,
        bodies: take.bodies.iter().map(BodyInfo::of).collect(),
        pose: frame.map(|frame| PoseInfo::of(&take, frame)),
        events: (take.events.into_iter())
            .map(|event| EventInfo { name: event.name, context: event.context, time_s: to_microseconds(event.time) })
            .collect(),
        decisions: take.reading.decisions,
        left_out: take.reading.left_out,
        warnings: take.warnings,
        file: take.name,
    })
}

fn to_microseconds(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}

impl BodyInfo {
    fn of(body: &Body) -> Self {
        Self {
            name: body.name.clone(),
            skeleton: body.skeleton.name.clone(),
            joints: body.skeleton.joints.iter().map(|joint| joint.name.clone()).collect(),
            bones: body.skeleton.bones.iter().map(|bone| bone.ends).collect(),
            roles: body.skeleton.joints.iter().map(|joint| joint.role).collect(),
            lost_roles: body.skeleton.lost_roles.clone(),
        }
    }
}

impl PoseInfo {
    /// `take` is in the file's own numbers.
    fn of(take: &Recording, frame: usize) -> Self {
        let (world_from_source, origin) = (take.reading.world_from_source, take.reading.origin);
        let source_origin = world_from_source.as_dmat3().inverse() * origin;
        let places = |place: &dyn Fn(Vec3) -> DVec3| {
            let joints = |body: &Body| {
                (0..body.joint_count()).map(|joint| Some(place(body.point(frame, joint)?).to_array())).collect()
            };
            take.bodies.iter().map(joints).collect()
        };
        Self {
            frame,
            source: places(&|point| source_origin + as_written(point)),
            world: places(&|point| origin + as_written(world_from_source * point)),
        }
    }
}

/// Widens by the shortest decimal, so that 0.1 does not become 0.10000000149.
fn as_written(point: Vec3) -> DVec3 {
    DVec3::from_array(point.to_array().map(|value| value.to_string().parse().unwrap_or(f64::NAN)))
}
