//! Averaging several takes of one performance into one.

use std::path::{Path, PathBuf};

use super::compare::{AlignFlags, align_take};
use super::convert::save_take;
use super::open::{self, ReadFlags};
use super::recipe::Recipe;
use super::require;
use super::save::{Destination, SaveOptions};
use crate::analysis::align::{AlignOptions, Alignment};
use crate::analysis::fuse::{self, Agreement, Fusion, Span};
use crate::analysis::words::{Ruler, count, percent};
use crate::error::{Error, Result};
use crate::model::Recording;
use crate::read::Source;
use crate::write::Output;

/// Disputes that no majority settled are worth a warning from this share of the points on.
const MANY_TIES: f32 = 0.05;
/// So are bones that averaging changed by this share.
const BONE_CHANGE: f32 = 0.02;

#[derive(Debug, clap::Args)]
pub struct FuseOptions {
    /// Replace the output if it exists
    #[arg(long)]
    pub force: bool,
    /// The time that the result covers
    #[arg(long, default_value = "reference", ignore_case = true)]
    pub span: Span,
    #[command(flatten)]
    pub aligning: AlignFlags,
    #[command(flatten)]
    pub reading: ReadFlags,
}

pub struct Fused {
    /// The reference first.
    pub sources: Vec<FusedSource>,
    pub frames: usize,
    /// The share of the points on which the sources disagreed with no majority.
    pub tied: f32,
    /// Words lengths in the reference's world.
    pub ruler: Ruler,
    /// About the file, in whole sentences.
    pub notes: Vec<String>,
}

pub struct FusedSource {
    pub name: String,
    /// None for the reference.
    pub offset_s: Option<f64>,
    pub agreement: Agreement,
}

/// Aligns `files` with the reference, averages them all, and saves the result. `warn` hears each reason to doubt it.
pub fn fuse(
    reference: &Path,
    files: &[PathBuf],
    output: &Path,
    options: &FuseOptions,
    mut warn: impl FnMut(String),
) -> Result<Fused> {
    let (aligning, reading) = (options.aligning.options(files.len())?, options.reading.options()?);
    let inputs = [&[reference.to_owned()], files, &options.reading.files()].concat();
    let claim = |path: &Path| Output::create(path, options.force, &inputs);
    let destination = Destination::open(output, &SaveOptions::default(), claim)?;
    let load = |path: &Path, warn: &mut dyn FnMut(String)| {
        let take = open::open(&Source::from_argument(path), &reading)?;
        open::warnings(&take).for_each(warn);
        require::sure_reading(&take).map(|()| take)
    };
    let reference = load(reference, &mut warn)?;
    let mut others = Vec::new();
    for (path, options) in files.iter().zip(&aligning) {
        let mut take = load(path, &mut warn)?;
        let alignment = align_source(&reference, &mut take, options, &mut warn)?;
        others.push((take, alignment));
    }
    let fusion = fuse::fuse(&reference, &others, options.span);
    doubts(&fusion).into_iter().for_each(&mut warn);

    let Fusion { take, sources, tied, .. } = fusion;
    let frames = take.frame_count();
    let saved = save_take(&Source::Loaded(take.into()), &Recipe::default(), destination, None, warn)?;
    let names = others.iter().map(|(take, alignment)| (&take.name, Some(alignment.offset_s)));
    let sources = [(&reference.name, None)].into_iter().chain(names).zip(sources);
    Ok(Fused {
        sources: sources
            .map(|((name, offset_s), agreement)| FusedSource { name: name.clone(), offset_s, agreement })
            .collect(),
        frames,
        tied,
        ruler: Ruler::of(&reference, &reference.bodies[others[0].1.bodies[0]]),
        notes: saved.notes_and_losses(),
    })
}

/// Aligns a take, tells `warn` of the doubts about that, and refuses one that would spoil the average.
fn align_source(
    reference: &Recording,
    take: &mut Recording,
    options: &AlignOptions,
    warn: impl FnMut(String),
) -> Result<Alignment> {
    let alignment = align_take(reference, take, options)?;
    alignment.warnings.iter().map(|text| format!("{}: {text}", take.name)).for_each(warn);
    let hint = match alignment.mirrored {
        _ if alignment.fits() => return Ok(alignment),
        true => "if its axes are left-handed, correct them first with `skelplay convert --mirror`",
        false => "look at both takes with `skelplay --align`, and then try --scale, --offset or --warp",
    };
    let cause = format!("this take does not fit {} well enough to be averaged with it", reference.name);
    Err(Error::new(cause).in_file(&take.name).hint(hint))
}

/// Reasons to look at the result before using it, a sentence each.
fn doubts(fusion: &Fusion) -> Vec<String> {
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
