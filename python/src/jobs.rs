//! What the commands do, to takes that are in memory. Reports go to Python as the commands' own JSON.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use skelplay::internals::api::convert::{Selection, convert};
use skelplay::internals::api::open::require_sure;
use skelplay::internals::api::render::{RenderOptions, Rendering};
use skelplay::internals::api::save::Destination;
use skelplay::internals::cli::aligning::AligningArgs;
use skelplay::internals::cli::repairing::RepairArgs;
use skelplay::internals::read::Source;
use skelplay::internals::{api, cli, interrupt, model};

use crate::array::Array;
use crate::errors::{failure, refusal};
use crate::keywords::{Function, Keywords, flag_word};
use crate::recording::Recording;
use crate::worker;

const REPAIR: Function = Function { name: "repair", without: &[] };
const COMPARE: Function = Function { name: "compare", without: &[] };
const SAVE: Function = Function { name: "save", without: &["Reading", "Repair", "output", "review"] };
const RENDER: Function = Function { name: "render", without: &["Reading", "output"] };
const ANIMATE: Function = Function { name: "animate", without: &["Reading", "output", "force", "sheet"] };

/// Whole sentences for the user.
type Notes = Vec<String>;

#[pyfunction]
pub fn check(py: Python, take: &Recording, ignore: Vec<String>) -> PyResult<String> {
    let ignored =
        ignore.iter().map(|kind| kind.parse().map_err(PyValueError::new_err)).collect::<PyResult<Vec<_>>>()?;
    let take = take.0.clone();
    worker::run(py, move || {
        let report = api::check::check(&take, &ignored);
        serde_json::to_string(&api::check::TakeReport::of(&take, &report)).map_err(failure)
    })
}

#[pyfunction]
pub fn repair(py: Python, take: &Recording, keywords: Keywords) -> PyResult<(Recording, Notes)> {
    let (take, flags) = (take.0.clone(), REPAIR.parse::<RepairArgs>(&[], &keywords)?.flags());
    if flags.is_empty() {
        return Err(PyValueError::new_err("no repair is turned on; give no keyword to mend what check() finds"));
    }
    worker::run(py, move || {
        let repaired = api::repair::repair(&take, &flags).map_err(refusal)?;
        let notes = repaired.notes.iter().map(|note| note.text.clone()).chain([repaired.verdicts()]).collect();
        Ok((repaired.take.into(), notes))
    })
}

#[pyfunction]
pub fn angles(py: Python, take: &Recording, body: Option<String>) -> PyResult<(Vec<(String, Array)>, Notes)> {
    let take = take.0.clone();
    worker::run(py, move || {
        require_sure(&take).map_err(failure)?;
        let mut take = Arc::unwrap_or_clone(take);
        Selection { body, ..Selection::default() }.resolve(&take).map_err(refusal)?.apply(&mut take);
        let angles = api::angles::measure(&take).map_err(failure)?;
        let columns = angles.columns().map(|(name, degrees)| (name, Array::of(degrees.to_vec())));
        Ok((columns.collect(), angles.warnings.iter().map(|text| format!("{}: {text}", take.name)).collect()))
    })
}

#[pyfunction]
pub fn compare(py: Python, reference: &Recording, take: &Recording, keywords: Keywords) -> PyResult<String> {
    let args: AligningArgs = COMPARE.parse(&["reference".as_ref(), "take".as_ref()], &keywords)?;
    let options = args.options().map_err(refusal)?.remove(0);
    let (reference, take) = (reference.0.clone(), take.0.clone());
    worker::run(py, move || {
        let compared = api::compare::compare(&reference, Arc::unwrap_or_clone(take), &options).map_err(failure)?;
        serde_json::to_string(&compared.report).map_err(failure)
    })
}

#[pyfunction]
pub fn save(py: Python, take: &Recording, path: PathBuf, inputs: Vec<PathBuf>, keywords: Keywords) -> PyResult<Notes> {
    let options = SAVE.parse::<cli::convert::Args>(&[&flag_word("output", &path)], &keywords)?.options();
    let take = take.0.clone();
    worker::run(py, move || {
        let destination = Destination::open(&path, &options.save, &inputs).map_err(refusal)?;
        require_sure(&take).map_err(failure)?;
        options.selection.resolve(&take).map_err(refusal)?;
        Ok(convert(Arc::unwrap_or_clone(take), destination, &options, None).map_err(failure)?.notes_and_losses())
    })
}

#[pyfunction]
pub fn render(
    py: Python,
    takes: Vec<PyRef<Recording>>,
    path: PathBuf,
    inputs: Vec<PathBuf>,
    keywords: Keywords,
) -> PyResult<Notes> {
    let (args, takes) = (render_args(&RENDER, &path, &keywords)?, shared(&takes));
    worker::run(py, move || {
        let options = render_options(&args, &takes)?;
        let target = args.target(&options, &inputs).map_err(refusal)?;
        let rendering = rendering(takes, options)?;
        let warnings = rendering.warnings();
        rendering.save(target, until_cancelled).map(|()| warnings).map_err(failure)
    })
}

/// The bytes of a GIF.
#[pyfunction]
pub fn animate(py: Python, takes: Vec<PyRef<Recording>>, keywords: Keywords) -> PyResult<(Vec<u8>, Notes)> {
    let (args, takes) = (render_args(&ANIMATE, Path::new("unused.gif"), &keywords)?, shared(&takes));
    worker::run(py, move || {
        let options = render_options(&args, &takes)?;
        let rendering = rendering(takes, options)?;
        let warnings = rendering.warnings();
        Ok((rendering.into_gif(until_cancelled).map_err(failure)?, warnings))
    })
}

fn render_args(function: &Function, path: &Path, keywords: &Keywords) -> PyResult<cli::render::Args> {
    function.parse(&[&flag_word("output", path)], keywords)
}

fn render_options(args: &cli::render::Args, takes: &[Arc<model::Recording>]) -> PyResult<RenderOptions> {
    let sources: Vec<_> = takes.iter().cloned().map(Source::Loaded).collect();
    Ok(args.options(&sources).map_err(failure)?.0)
}

fn shared(takes: &[PyRef<Recording>]) -> Vec<Arc<model::Recording>> {
    takes.iter().map(|take| take.0.clone()).collect()
}

fn rendering(takes: Vec<Arc<model::Recording>>, options: RenderOptions) -> PyResult<Rendering> {
    Rendering::of(takes.into_iter().map(Arc::unwrap_or_clone).collect(), options).map_err(refusal)
}

fn until_cancelled(_done: usize, _total: usize) -> ControlFlow<()> {
    if interrupt::stop_if_cancelled().is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}
