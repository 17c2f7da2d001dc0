//! A NumPy array of float32, with NaN for a missing point. It has no place for names or times.

use std::io::Write;

use glam::Vec3;
use npyz::WriterBuilder;

use super::points;
use crate::error::Result;
use crate::model::{Body, Recording};

/// The shape is (frames, joints, 3), or (frames, bodies, joints, 3) for several bodies of one size.
pub fn write(take: &Recording, out: &mut dyn Write) -> Result<()> {
    let counts: Vec<usize> = take.bodies.iter().map(Body::joint_count).collect();
    let shape = match counts[..] {
        [joints, _, ..] if counts.iter().all(|count| *count == joints) => {
            vec![take.frame_count(), counts.len(), joints, 3]
        }
        _ => vec![take.frame_count(), counts.iter().sum(), 3],
    };
    let shape: Vec<u64> = shape.into_iter().map(|length| length as u64).collect();
    let mut array = npyz::WriteOptions::new().default_dtype().shape(&shape).writer(out).begin_nd()?;
    let all = (0..take.frame_count()).flat_map(|frame| points(take, frame));
    array.extend(all.flat_map(|point| point.unwrap_or(Vec3::NAN).to_array()))?;
    Ok(array.finish()?)
}
