//! What skelplay writes must open again, so a take is refused if its file would be past the limits of reading.

use glam::DVec3;

use super::{Format, columns};
use crate::error::{Error, Result};
use crate::limits::{MAX_HELD_BYTES, MAX_JOINTS, MAX_SAMPLES, MAX_TREE_BYTES};
use crate::model::Recording;

/// Reading JSON holds up to 58 bytes of text for a point with its confidence, and 32 for their numbers.
const JSON_POINT_BYTES: usize = 90;
/// A point with its confidence in an NPZ file, and the same in map coordinates, which need float64.
const NPZ_POINT_BYTES: usize = 16;
const NPZ_MAP_POINT_BYTES: usize = 28;

/// Every body gets its columns in every frame.
pub fn check(take: &Recording, frames: usize, format: Format) -> Result<()> {
    let joints = columns::count(take);
    // A frame's time counts as one more point.
    let points = (joints + 1).saturating_mul(frames);
    if joints > MAX_JOINTS || points > MAX_SAMPLES {
        return Err(Error::new(format!("{joints} joints in each of {frames} frames are past the limits of a take"))
            .hint("write one person with --body, or a part of the take with --from and --to"));
    }
    let max_points = match format {
        Format::Json => MAX_TREE_BYTES / JSON_POINT_BYTES,
        Format::Npz if take.reading.origin == DVec3::ZERO => MAX_HELD_BYTES / NPZ_POINT_BYTES,
        Format::Npz => MAX_HELD_BYTES / NPZ_MAP_POINT_BYTES,
        _ => MAX_SAMPLES,
    };
    if points > max_points {
        let (extension, max_frames) = (format.extension(), max_points / (joints + 1));
        let cause = format!("the take has {frames} frames, and a .{extension} file holds at most {max_frames} of them");
        return Err(Error::new(cause).hint("write a .csv file, or a part of the take with --from and --to"));
    }
    Ok(())
}
