//! The gait of one or many trials, as numbers, a table of cycles or a report.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::output::{Outputs, extension};
use super::recipe::Recipe;
use super::relative::RelativeNames;
use super::{Notice, Tell, dataset, require};
use crate::analysis::angles::{Model, Movement, requirements};
use crate::analysis::gait::{Cycle, FORCE_NAMES, Stride, by_measure};
pub use crate::analysis::gait::{Gait, MEASURES, Sides};
use crate::error::{Error, Kind, Result};
use crate::flags::{self, Flags};
use crate::model::Recording;
use crate::read::Source;
use crate::report::{gait_page, gait_warnings};
use crate::write::{seconds, spreadsheet_text, table};

/// How a table of cycles begins. Its version follows.
pub(super) const SIGNATURE: &str = "# skelplay gait";
const JOB: &str = "measuring strides";

#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub struct GaitOptions {
    /// Write each stride's angles and forces from 0 to 100%
    #[arg(short, long, value_name = "CYCLES.csv")]
    pub output: Option<PathBuf>,
    /// Write a page to print, with the strides' values and their mean curves
    #[arg(long, value_name = "OUT.html")]
    pub report: Option<PathBuf>,
    /// Other people's trials, which give the report a band to compare with
    #[arg(long, value_name = "FOLDER")]
    pub reference: Option<PathBuf>,
    /// The model of the angles [default: conventional where the trial allows it]
    #[arg(long, value_enum)]
    pub model: Option<Model>,
    /// Replace outputs that exist
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub recipe: Recipe,
}

impl Flags for GaitOptions {
    fn validate(&self) -> Result<()> {
        flags::require_with(("--reference", self.reference.is_some()), ("--report", self.report.is_some()))?;
        self.recipe.validate()
    }
}

#[derive(Debug, Serialize)]
pub struct Trials {
    /// At least one.
    pub takes: Vec<Gait>,
    /// Over the strides of all takes.
    #[serde(serialize_with = "by_measure")]
    pub summary: [Sides; MEASURES.len()],
    /// The files that gave no stride, each with the cause.
    pub not_used: Vec<String>,
}

/// Analyses takes and folders of them on all cores, and writes what `options` ask for. Among several takes, one that
/// fails does not stop the others. No input is replaced, nor any of `protected`.
pub fn gait(sources: &[Source], options: &GaitOptions, protected: &[PathBuf], tell: Tell) -> Result<Trials> {
    options.validate()?;
    let sources = sources.iter().flat_map(takes_in).collect_vec();
    let reference = options.reference.iter().flat_map(|folder| takes_in(&Source::File(folder.clone()))).collect_vec();
    let settings = options.recipe.reading.files();
    let outputs = Outputs::new(options.force, &[&sources[..], &reference].concat(), [&settings, protected].concat());
    let cycles = outputs.create_as("the table of cycles", &["csv"], options.output.as_deref())?;
    let report = outputs.create_as("the report", &["html"], options.report.as_deref())?;

    let is_in_memory = matches!(sources[..], [Source::Loaded(_)]);
    let trials = analyse_all(&sources, options, cycles.is_some() || report.is_some() || is_in_memory, tell)?;
    let names = RelativeNames::of(sources.iter().map(Source::to_string)).and(&settings);
    if let Some(file) = report {
        // A cut or a body that was chosen for the patient's trials does not hold for other people's.
        let for_reference = GaitOptions { model: Some(trials.takes[0].model), ..GaitOptions::default() };
        let others = (!reference.is_empty()).then(|| analyse_all(&reference, &for_reference, true, tell));
        let others = others.transpose()?.map_or(Vec::new(), |others| others.takes);
        let page = names.apply_to_page(&gait_page(&trials.takes, &others, &trials.not_used));
        file.write(|out| Ok(out.write_all(page.as_bytes())?))?;
    }
    cycles.map(|file| file.write(|out| write_cycles(&trials.takes, &names, out))).transpose()?;
    Ok(trials)
}

fn takes_in(source: &Source) -> Vec<Source> {
    let Some(folder) = source.path().filter(|path| dataset::is_data_set(path)) else { return vec![source.clone()] };
    let files: Vec<PathBuf> = dataset::find(&[folder.into()]).into_iter().map(|found| found.path).collect();
    // A lab exports `walk.c3d` as `walk.trc` or `walk.csv`, and its strides must not count twice.
    let is_c3d = |file: &&PathBuf| extension(file) == "c3d";
    let stems: BTreeSet<PathBuf> = files.iter().filter(is_c3d).map(|file| file.with_extension("")).collect();
    let originals = files.iter().filter(|file| is_c3d(file) || !stems.contains(&file.with_extension("")));
    originals.cloned().map(Source::File).collect()
}

fn analyse_all(sources: &[Source], options: &GaitOptions, wants_cycles: bool, tell: Tell) -> Result<Trials> {
    let (mut takes, mut not_used) = (Vec::new(), Vec::new());
    let work = |source: &Source, _: Tell| analyse(source, options, wants_cycles).map_err(|error| error.in_file(source));
    dataset::map_in_order(sources, tell, work, |_, outcome, tell| {
        match outcome {
            Ok(gait) => {
                gait_warnings(&gait).for_each(|text| tell(Notice::Warning(text)));
                takes.push(gait);
            }
            Err(error) if sources.len() == 1 => return Err(error),
            Err(error) => {
                let cause = error.to_string().lines().next().unwrap_or_default().to_owned();
                // Every session has a standing trial among its walks.
                let is_standing = error.kind() == Kind::NoSteps;
                tell(if is_standing { Notice::Warning(cause.clone()) } else { Notice::Failure(error) });
                not_used.push(cause);
            }
        }
        Ok(())
    })?;
    if takes.is_empty() {
        return Err(Error::new(format!("none of the {} takes has a whole stride", sources.len())));
    }
    Ok(Trials { summary: Sides::of(takes.iter().flat_map(|take| &take.strides)), takes, not_used })
}

fn analyse(source: &Source, options: &GaitOptions, wants_cycles: bool) -> Result<Gait> {
    let admit = |take: &Recording| {
        require::sure_reading(take)?;
        requirements::require_depth(take, JOB)?;
        require::metres(take, JOB)?;
        require::known_rate(take, JOB)?;
        require::true_sides(take)
    };
    let take = options.recipe.prepare(source, admit, None)?.take;
    // The person before the props, so that the error is the person's.
    let bodies = take.bodies.iter().sorted_by_key(|body| std::cmp::Reverse(body.sample_count()));
    let mut outcomes = bodies.map(|body| Gait::of(&take, body, options.model, wants_cycles));
    let first = outcomes.next().unwrap_or_else(|| Err(Error::new("the take has no body")));
    let mut walkers = outcomes.flatten();
    let mut gait = first.or_else(|error| walkers.next().ok_or(error))?;
    if let Some(other) = walkers.next() {
        let hint = format!("choose one with --body, such as {} or {}", gait.body, other.body);
        return Err(Error::new("more than one person takes strides").hint(hint));
    }
    gait.warnings.splice(..0, take.warnings.iter().cloned());
    Ok(gait)
}

/// The angles and forces that any of the strides has, each with the name of its column and a cycle for every stride.
pub fn cycle_columns<'a>(strides: &[&'a Stride]) -> Vec<(String, Vec<Option<&'a Cycle>>)> {
    let movements: BTreeSet<Movement> = strides.iter().flat_map(|own| &own.cycles.angles).map(|own| own.0).collect();
    let main = [Movement::HipFlexion, Movement::KneeFlexion, Movement::AnkleDorsiflexion];
    let movements = main.into_iter().chain(movements.into_iter().filter(|movement| !main.contains(movement)));
    let angles = movements.map(|own| (own.key(), strides.iter().map(|stride| stride.cycles.angle(own)).collect()));
    let force = |axis: usize| strides.iter().map(|stride| Some(&stride.cycles.forces.as_ref()?[axis])).collect();
    let forces = (0..FORCE_NAMES.len()).map(|axis| (format!("force_{}_n", FORCE_NAMES[axis]), force(axis)));
    angles.chain(forces.filter(|_| strides.iter().any(|stride| stride.cycles.forces.is_some()))).collect()
}

fn write_cycles(takes: &[Gait], names: &RelativeNames, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "{SIGNATURE} 1")?;
    let columns = cycle_columns(&Vec::from_iter(takes.iter().flat_map(|take| &take.strides)));
    let mut table = table(out);
    let keys = ["file", "side", "stride", "percent", "time"].into_iter().chain(columns.iter().map(|own| &*own.0));
    table.write_record(keys.chain(["model"]))?;
    let strides = takes.iter().flat_map(|take| take.strides.iter().zip(1..).map(move |own| (take, own)));
    for (index, (take, (stride, number))) in strides.enumerate() {
        let file = spreadsheet_text(&names.apply(&take.file));
        for percent in 0..=100 {
            let values = columns.iter().map(|(_, cycles)| cycles[index].map_or(f32::NAN, |cycle| cycle[percent]));
            let time = seconds(stride.time_at(percent));
            let keys = [file.clone(), stride.side.name().into(), format!("{number}"), percent.to_string(), time];
            let row = keys.into_iter().chain(values.map(super::angles::cell)).chain([take.model.key().into()]);
            table.write_record(row)?;
        }
    }
    Ok(table.flush()?)
}
