//! What is in a file, and how it was read.

use glam::{DVec3, Vec3};
use serde_json::{Value, json};

use super::Tell;
use super::open::{ReadFlags, open_and_warn};
use crate::error::{Error, Result};
use crate::model::{Body, Event, Recording};
use crate::read::{ReadOptions, Source};

/// Reads a take in the file's own numbers. It has to have `frame`, if there is one.
pub fn open(source: &Source, flags: &ReadFlags, frame: Option<usize>, tell: Tell) -> Result<Recording> {
    let take = open_and_warn(source, &ReadOptions { untransformed: true, ..flags.options()? }, tell)?;
    if let Some(frame) = frame.filter(|frame| *frame >= take.frame_count()) {
        let last = take.frame_count() - 1;
        return Err(Error::new(format!("there is no frame {frame}; the frames are 0 to {last}")).in_file(&take.name));
    }
    Ok(take)
}

/// What `info --json` prints. Scripts and the Python package rely on these keys: add to them, and rename none. With a
/// `frame`, the take has to be from `open`.
pub fn json(take: &Recording, frame: Option<usize>) -> Value {
    let event = |Event { name, context, time }: &Event| json!({ "name": name, "context": context, "time_s": to_microseconds(*time) });
    let pose = |frame: usize| {
        let bodies = take.bodies.iter().map(|body| positions(take, body, frame).into());
        let (source, world): (Vec<_>, Vec<_>) = bodies.unzip();
        json!({ "frame": frame, "source": source, "world": world })
    };
    let mut info = json!({
        "file": take.name,
        "format": take.reading.format,
        "frames": take.frame_count(),
        "start_s": take.times()[0],
        "duration_s": to_microseconds(take.duration()),
        "fps": take.reading.fps,
        "dimensions": take.reading.space.dimensions(),
        "up": take.reading.up.to_string(),
        "unit": take.reading.unit.to_string(),
        "picture_size": take.reading.picture_size,
        "bodies": Value::from_iter(take.bodies.iter().map(body_json)),
        "events": Value::from_iter(take.events.iter().map(event)),
        "decisions": take.reading.decisions,
        "left_out": take.reading.left_out,
        "warnings": take.warnings,
        "pose": frame.map(pose),
    });
    info.as_object_mut().expect("it is an object").retain(|_, value| !value.is_null());
    info
}

fn body_json(Body { name, skeleton, .. }: &Body) -> Value {
    json!({
        "name": name,
        "skeleton": skeleton.name,
        "joints": Vec::from_iter(skeleton.joints.iter().map(|joint| &joint.name)),
        "bones": Vec::from_iter(skeleton.bones.iter().map(|bone| bone.ends)),
        "roles": Vec::from_iter(skeleton.joints.iter().map(|joint| joint.role)),
        "lost_roles": skeleton.lost_roles,
    })
}

/// Hides the rounding of a time that was counted, or stored as `f32`.
pub fn to_microseconds(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}

/// Each joint of a body of a take from `open`: in the file's own numbers, and in the world.
pub fn positions(take: &Recording, body: &Body, frame: usize) -> [Vec<Option<[f64; 3]>>; 2] {
    let (world_from_source, origin) = (take.reading.world_from_source, take.reading.origin);
    let source_origin = world_from_source.as_dmat3().inverse() * origin;
    let places = |place: &dyn Fn(Vec3) -> DVec3| {
        (0..body.joint_count()).map(|joint| Some(place(body.point(frame, joint)?).to_array())).collect()
    };
    [
        places(&|point| source_origin + as_written(point)),
        places(&|point| origin + as_written(world_from_source * point)),
    ]
}

/// Widens by the shortest decimal, so that 0.1 does not become 0.10000000149.
fn as_written(point: Vec3) -> DVec3 {
    DVec3::from_array(point.to_array().map(|value| value.to_string().parse().unwrap_or(f64::NAN)))
}
