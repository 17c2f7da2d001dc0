//! A take at another frame rate.

use glam::Vec3;

use crate::body::sampling::{FramePosition, Sampling};
use crate::error::{Error, Result};
use crate::limits::MAX_SAMPLES;
use crate::model::{Body, Recording};

/// The take on an even clock from its first frame to its last, interpolated linearly and never across a gap.
pub fn resample(take: &Recording, fps: f64) -> Result<Recording> {
    if !(fps.is_finite() && fps > 0.0) {
        return Err(Error::new(format!("{fps} is not a frame rate")).hint("give a number above 0"));
    }
    let (Some(&first), Some(&last)) = (take.elapsed().first(), take.elapsed().last()) else { return Ok(take.clone()) };
    // Timestamps are rounded, so the last frame may fall a hair short of its place.
    let frames = ((last - first) * fps + 1e-3).floor() + 1.0;
    let stored: usize = take.bodies.iter().map(Body::sample_count).sum();
    let samples = frames * (stored as f64 / take.frame_count() as f64).max(1.0);
    if samples > MAX_SAMPLES as f64 {
        let cause = format!("at {fps} frames a second the take would hold more than {MAX_SAMPLES} points");
        return Err(Error::new(cause).in_file(&take.name).hint("choose a lower rate, or a part with --from and --to"));
    }

    let mut even = take.emptied();
    even.events.clone_from(&take.events);
    even.lab.clone_from(&take.lab);
    even.reading.fps = fps;
    even.reading.sample_frames = (take.sample().end as f64 * take.period() * fps).ceil().max(1.0) as usize;
    (0..frames as usize).for_each(|frame| _ = even.push_frame(take.times()[0] + frame as f64 / fps));
    let sampling = Sampling::of(take);
    for (body, resampled) in take.bodies.iter().zip(&mut even.bodies) {
        let held = body.frames();
        let Some(last_held) = held.clone().last() else { continue };
        let [start, end] = [held.start, last_held].map(|frame| ((take.elapsed()[frame] - first) * fps) as usize);
        let moments = (start..(end + 2).min(frames as usize))
            .filter_map(|frame| Some((frame, sampling.moment((first + frame as f64 / fps).min(last))?)));
        copy_poses(body, moments, resampled);
    }
    Ok(even)
}

/// Gives each frame of `into` the pose that `body` has at a moment.
pub(super) fn copy_poses(body: &Body, moments: impl Iterator<Item = (usize, FramePosition)>, into: &mut Body) {
    let joints = 0..body.joint_count();
    for (frame, moment) in moments {
        let points: Vec<_> = joints.clone().map(|joint| moment.point(body, joint).unwrap_or(Vec3::NAN)).collect();
        if points.iter().any(|point| point.is_finite()) {
            let confidences: Vec<_> = joints.clone().map_while(|joint| moment.confidence(body, joint)).collect();
            into.set_pose(frame, &points, &confidences);
            if let Some((before, after)) = body.rotations(moment.frame).zip(body.rotations(moment.frames().end - 1)) {
                let turned = before.iter().zip(after).map(|(before, after)| before.slerp(*after, moment.onward));
                into.set_rotations(frame, &turned.collect::<Vec<_>>());
            }
        }
    }
}
