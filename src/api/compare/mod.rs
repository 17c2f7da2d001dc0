//! Measuring takes against a reference.

mod pairing;
mod per_frame;
mod report;

pub use pairing::{Pairing, pair};
pub use per_frame::PerFrameTable;
pub use report::{Figures, FolderReport, Report, TakeReport};

use std::path::Path;

use super::dataset;
use super::open::open;
pub use crate::analysis::align::AlignOptions;
use crate::analysis::align::{Alignment, align, share_reading};
use crate::analysis::compare::Comparison;
use crate::analysis::words::{self, Ruler, percent};
use crate::error::{Error, Result};
use crate::model::Recording;
use crate::read::{ReadOptions, Source};

/// A take that has less than this share of the reference's points has been spared a part of the test.
const FULL_COVERAGE: f32 = 0.9;

/// One take against its reference, with no need for either's points any more.
pub struct Compared {
    pub report: TakeReport,
    /// Words lengths in the reference's world.
    pub ruler: Ruler,
    comparison: Comparison,
    /// For each of the comparison's frames, the time on the reference's own clock and on the take's.
    times: Vec<[f64; 2]>,
}

/// Aligns a take. Where it is in the reference's space, it is first given the reference's reading.
pub fn align_take(reference: &Recording, take: &mut Recording, options: &AlignOptions) -> Result<Alignment> {
    let overruled = if options.same_space { share_reading(reference, take) } else { Vec::new() };
    let mut alignment = align(reference, take, options)?;
    alignment.warnings.splice(..0, overruled);
    Ok(alignment)
}

pub fn compare(reference: &Recording, mut take: Recording, options: &AlignOptions) -> Result<Compared> {
    let mut alignment = align_take(reference, &mut take, options)?;
    let comparison = crate::analysis::compare::compare(reference, &take, &alignment)?;
    if comparison.coverage < FULL_COVERAGE {
        let covered = percent(comparison.coverage);
        alignment.warnings.push(format!(
            "this take has only {covered} of the reference's points, and the errors are measured on those alone"
        ));
    }
    for doubted in [reference, &take] {
        alignment
            .warnings
            .extend(doubted.reading.doubts().map(|doubt| format!("{}: {}", doubted.name, words::doubt(doubt))));
    }
    let own_time = |frame: usize| take.times()[0] + alignment.time_map.take_time(reference.elapsed()[frame]);
    let times =
        comparison.frames.iter().map(|errors| [reference.times()[errors.frame], own_time(errors.frame)]).collect();
    let ruler = Ruler::of(reference, &reference.bodies[alignment.bodies[0]]);
    Ok(Compared {
        report: TakeReport::of([reference, &take], alignment, &comparison, options),
        ruler,
        comparison,
        times,
    })
}

/// What came of one pair of files.
pub struct Outcome {
    /// The place of the take's path among those that the user gave.
    pub argument: usize,
    /// What was wrong with the files, each with its file's name.
    pub warnings: Vec<String>,
    pub compared: Result<Compared>,
}

/// Compares every pair on all cores, and hands on the outcomes in order. `options` has one entry for each argument.
pub fn compare_all(
    pairing: &Pairing,
    reading: &ReadOptions,
    options: &[AlignOptions],
    mut receive: impl FnMut(Outcome) -> Result<()>,
) -> Result<()> {
    let load = |path: &Path, warnings: &mut Vec<String>| {
        let take = open(&Source::from_argument(path), reading)?;
        warnings.extend(take.warnings.iter().map(|text| format!("{}: {text}", take.name)));
        Ok::<_, Error>(take)
    };
    let mut first_warnings = Vec::new();
    let common = pairing.common_reference.as_deref().map(|path| load(path, &mut first_warnings)).transpose()?;
    let work = |pair: &pairing::Pair| {
        let mut warnings = Vec::new();
        let compared = pair.reference.clone().and_then(|path| {
            let own = if common.is_none() { Some(load(&path, &mut warnings)?) } else { None };
            let reference = own.iter().chain(&common).next().expect("one of the two was loaded");
            compare(reference, load(&pair.take, &mut warnings)?, &options[pair.argument])
        });
        Outcome { argument: pair.argument, warnings, compared }
    };
    dataset::map_in_order(&pairing.pairs, work, |mut outcome| {
        outcome.warnings.splice(..0, first_warnings.drain(..));
        receive(outcome)
    })
}
