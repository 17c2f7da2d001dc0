//! Averaging several takes of one performance into one.

use super::compare::{AlignOptions, align_take};
use crate::analysis::align::Alignment;
pub use crate::analysis::fuse::{Fusion, Span, fuse};
use crate::analysis::words::{count, percent};
use crate::error::{Error, Result};
use crate::model::Recording;

/// Disputes that no majority settled are worth a warning from this share of the points on.
const MANY_TIES: f32 = 0.05;
/// So are bones that averaging changed by this share.
const BONE_CHANGE: f32 = 0.02;

/// Aligns a take, tells `warn` of the doubts about that, and refuses one that would spoil the average.
pub fn align_source(
    reference: &Recording,
    take: &mut Recording,
    options: &AlignOptions,
    warn: impl Fn(String),
) -> Result<Alignment> {
    let alignment = align_take(reference, take, options)?;
    alignment.warnings.iter().for_each(|text| warn(format!("{}: {text}", take.name)));
    let hint = match alignment.mirrored {
        _ if alignment.fits() => return Ok(alignment),
        true => "if its axes are left-handed, correct them first with `skelplay convert --mirror`",
        false => "look at both takes with `skelplay --align`, and then try --scale, --offset or --warp",
    };
    let cause = format!("this take does not fit {} well enough to be averaged with it", reference.name);
    Err(Error::new(cause).in_file(&take.name).hint(hint))
}

/// Reasons to look at the result before using it, a sentence each.
pub fn doubts(fusion: &Fusion) -> Vec<String> {
    let mut doubts = Vec::new();
    if fusion.tied > MANY_TIES {
        doubts.push(
            "the sources often disagree with no majority; there the result follows the one that moves most smoothly"
                .into(),
        );
    }
    if fusion.dropped > 0 {
        let points = count(fusion.dropped, "point");
        doubts.push(format!(
            "the result lacks {points} that only one source saw, during a fault; fill short gaps with `skelplay convert --fill-gaps`"
        ));
    }
    if let Some(change) = fusion.bone_ratio.map(|ratio| ratio - 1.0).filter(|change| change.abs() > BONE_CHANGE) {
        let way = if change < 0.0 { "shorter" } else { "longer" };
        doubts.push(format!("the fused bones are {} {way} than the reference's", percent(change.abs())));
    }
    doubts
}
