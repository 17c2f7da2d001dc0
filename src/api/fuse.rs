//! Averaging several takes of one performance into one.

use std::path::PathBuf;

use super::compare::{AlignFlags, align_take};
use super::open::{ReadFlags, open_and_warn};
use super::output::Outputs;
use super::recipe::Recipe;
use super::save::{Destination, SaveOptions};
use super::{Notice, Tell, require, warn};
use crate::analysis::align::Alignment;
use crate::analysis::fuse::{self, Agreement, Fusion, Span};
use crate::analysis::words::{Ruler, count, percent};
use crate::error::{Error, Result};
use crate::model::Recording;
use crate::read::Source;

/// Disputes that no majority settled are worth a warning from this share of the points on.
const MANY_TIES: f32 = 0.05;
/// So are bones that averaging changed by this share.
const BONE_CHANGE: f32 = 0.02;

#[derive(Debug, clap::Args)]
pub struct FuseOptions {
    /// The take whose clock, joints and coordinates the result gets
    pub reference: PathBuf,
    /// The takes to align with the reference
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// The file to write, in any format of convert; - is CSV on standard output
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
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
    /// Each one's name and its offset in seconds. The reference is the first, and has none.
    pub sources: Vec<(String, Option<f64>)>,
    /// One for each source.
    pub agreements: Vec<Agreement>,
    pub frames: usize,
    /// The share of the points on which the sources disagreed with no majority.
    pub tied: f32,
    /// Words lengths in the reference's world.
    pub ruler: Ruler,
}

/// Aligns the takes with the reference, averages them all, and saves the result. It tells each reason to doubt it.
pub fn fuse(options: &FuseOptions, tell: Tell) -> Result<Fused> {
    let FuseOptions { reference, files, output, .. } = options;
    let (aligning, reading) = (options.aligning.options(files.len())?, options.reading.options()?);
    let inputs = [std::slice::from_ref(reference), files, &options.reading.files()].concat();
    let (outputs, save) = (Outputs::new(options.force, &[], inputs), SaveOptions::default());
    let destination = Destination::open(output, &save, |path| outputs.create(path))?;
    let load = |path, tell: Tell| {
        let take = open_and_warn(&Source::from_argument(path), &reading, tell)?;
        require::sure_reading(&take).map(|()| take)
    };
    let reference = load(reference, tell)?;
    let (mut others, mut sources) = (Vec::new(), vec![(reference.name.clone(), None)]);
    for (path, options) in files.iter().zip(&aligning) {
        let mut take = load(path, tell)?;
        let alignment = align_take(&reference, &mut take, options)?;
        warn(&take.name, &alignment.warnings, tell);
        require_fit(&reference, &alignment).map_err(|error| error.in_file(&take.name))?;
        sources.push((take.name.clone(), Some(alignment.offset_s)));
        others.push((take, alignment));
    }
    let fusion = fuse::fuse(&reference, &others, options.span);
    doubts(&fusion).into_iter().flatten().for_each(|text| tell(Notice::Warning(text)));

    let Fusion { take, sources: agreements, tied, .. } = fusion;
    let (frames, ruler) = (take.frame_count(), Ruler::of(&reference, &reference.bodies[others[0].1.bodies[0]]));
    let saved = destination.save(&Source::Loaded(take.into()), Recipe::default(), None, tell)?;
    saved.notes_and_losses().into_iter().map(Notice::Note).for_each(tell);
    Ok(Fused { sources, agreements, frames, tied, ruler })
}

/// Refuses a take that would spoil the average.
fn require_fit(reference: &Recording, alignment: &Alignment) -> Result<()> {
    let hint = match alignment.mirrored {
        _ if alignment.fits() => return Ok(()),
        true => "if its axes are left-handed, correct them first with `skelplay convert --mirror`",
        false => "look at both takes with `skelplay --align`, and then try --scale, --offset or --warp",
    };
    Err(Error::new(format!("this take does not fit {} well enough to be averaged with it", reference.name)).hint(hint))
}

/// Reasons to look at the result before using it, a sentence each.
fn doubts(fusion: &Fusion) -> [Option<String>; 3] {
    let ties = "the sources often disagree with no majority; there the result follows the one that moves most smoothly";
    let dropped = (fusion.dropped > 0).then(|| {
        let (points, remedy) = (count(fusion.dropped, "point"), "fill short gaps with `skelplay convert --fill-gaps`");
        format!("the result lacks {points} that only one source saw, during a fault; {remedy}")
    });
    let bones = fusion.bone_ratio.map(|ratio| ratio - 1.0).filter(|change| change.abs() > BONE_CHANGE).map(|change| {
        let way = if change < 0.0 { "shorter" } else { "longer" };
        format!("the fused bones are {} {way} than the reference's", percent(change.abs()))
    });
    [(fusion.tied > MANY_TIES).then(|| ties.into()), dropped, bones]
}
