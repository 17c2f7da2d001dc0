//! The jobs of `api`, on takes that are in memory. Reports go to Python as the commands' own JSON.

use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use skelplay::Error;
use skelplay::internals::api::angles::AngleOptions;
use skelplay::internals::api::compare::AlignFlags;
use skelplay::internals::api::convert::{ConvertOptions, convert};
use skelplay::internals::api::gait::GaitOptions;
use skelplay::internals::api::open::ReadFlags;
use skelplay::internals::api::recipe::{Recipe, Selection};
use skelplay::internals::api::render::RenderFlags;
use skelplay::internals::api::{self, Notice, Tell};
use skelplay::internals::read::{Moment, Source};

use crate::array::Array;
use crate::errors::{failure, raised};
use crate::keywords::{is_of, options};
use crate::recording::Recording;
use crate::worker;

/// Whole sentences for the user.
type Notes = Vec<String>;
pub type Takes<'py> = Vec<PyRef<'py, Recording>>;
type Columns = Vec<(String, Array)>;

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
pub fn repair(py: Python, take: &Recording, keywords: &str) -> PyResult<(Recording, Notes)> {
    let is_no_repair =
        |keyword: &str| is_of::<ReadFlags>(keyword) || is_of::<Selection>(keyword) || keyword == "resample";
    let (source, recipe) = (take.source(), options::<Recipe>("repair", keywords, is_no_repair)?);
    if !recipe.mends() {
        return Err(PyValueError::new_err("no repair is turned on; give no keyword to mend what check() finds"));
    }
    worker::run(py, move || {
        let prepared = recipe.prepare(&source, |_| Ok(()), None).map_err(raised)?;
        Ok((Recording(prepared.take), prepared.notes))
    })
}

/// The frames from `start` to `end`, both included.
#[pyfunction]
pub fn trim(py: Python, take: &Recording, start: usize, end: usize) -> PyResult<Recording> {
    let reading = ReadFlags { from: Some(Moment::Frame(start)), to: Some(Moment::Frame(end)), ..ReadFlags::default() };
    let (source, recipe) = (take.source(), Recipe { reading, ..Recipe::default() });
    worker::run(py, move || Ok(Recording(recipe.prepare(&source, |_| Ok(()), None).map_err(raised)?.take)))
}

#[pyfunction]
pub fn angles(py: Python, take: &Recording, body: Option<String>, model: &str) -> PyResult<(Columns, Notes)> {
    let model =
        serde_json::from_value(model.into()).map_err(|error| PyValueError::new_err(format!("model: {error}")))?;
    let (source, options) = (take.source(), AngleOptions { body, model, ..AngleOptions::default() });
    let (bodies, warnings) = with_warnings(py, move |tell| api::angles::angles(&source, options, tell))?;
    Ok((api::angles::columns(&bodies).map(|(name, degrees)| (name, Array::of(degrees.to_vec()))).collect(), warnings))
}

/// The take's JSON, and each cycle's values with one stride after another.
#[pyfunction]
pub fn gait(py: Python, take: &Recording, inputs: Vec<PathBuf>, keywords: &str) -> PyResult<(String, Columns, Notes)> {
    let (source, options) = (take.source(), options::<GaitOptions>("gait", keywords, is_of::<ReadFlags>)?);
    let (trials, warnings) = with_warnings(py, move |tell| api::gait::gait(&[source], &options, &inputs, tell))?;
    let columns = api::gait::cycle_columns(&Vec::from_iter(&trials.takes[0].strides));
    let columns = columns.into_iter().map(|(name, cycles)| {
        (name, Array::of(cycles.into_iter().flat_map(|cycle| cycle.copied().unwrap_or([f32::NAN; 101])).collect()))
    });
    Ok((serde_json::to_string(&trials.takes[0]).map_err(failure)?, columns.collect(), warnings))
}

#[pyfunction]
pub fn compare(py: Python, reference: &Recording, take: &Recording, keywords: &str) -> PyResult<String> {
    let aligning = options::<AlignFlags>("compare", keywords, |_| false)?.options(1).map_err(raised)?.remove(0);
    let (reference, take) = (reference.0.clone(), take.0.clone());
    worker::run(py, move || {
        let scored = api::compare::score(&reference, (*take).clone(), &aligning).map_err(failure)?;
        serde_json::to_string(&scored.report).map_err(failure)
    })
}

#[pyfunction]
pub fn save(py: Python, take: &Recording, path: PathBuf, inputs: Vec<PathBuf>, keywords: &str) -> PyResult<Notes> {
    let (source, options) = (take.source(), options::<ConvertOptions>("save", keywords, is_of::<ReadFlags>)?);
    Ok(with_warnings(py, move |tell| convert(&source, &path, &options, &inputs, tell))?.0.notes_and_losses())
}

#[pyfunction]
pub fn render(py: Python, takes: Takes, path: PathBuf, inputs: Vec<PathBuf>, keywords: &str) -> PyResult<Notes> {
    let (sources, flags) = (sources(&takes), options::<RenderFlags>("render", keywords, |_| false)?);
    Ok(with_warnings(py, move |tell| api::render::render(&sources, &path, &flags, &inputs, tell))?.1)
}

/// The bytes of a GIF.
#[pyfunction]
pub fn animate(py: Python, takes: Takes, keywords: &str) -> PyResult<(Vec<u8>, Notes)> {
    let is_for_files = |keyword: &str| ["force", "sheet"].contains(&keyword);
    let (sources, flags) = (sources(&takes), options::<RenderFlags>("animate", keywords, is_for_files)?);
    with_warnings(py, move |tell| api::render::animate(&sources, &flags, tell))
}

pub fn sources(takes: &[PyRef<Recording>]) -> Vec<Source> {
    takes.iter().map(|take| take.source()).collect()
}

/// Runs a job, and collects the warnings that it tells.
fn with_warnings<T: Send + 'static>(
    py: Python,
    job: impl FnOnce(Tell) -> Result<T, Error> + Send + 'static,
) -> PyResult<(T, Notes)> {
    worker::run(py, move || {
        let mut warnings = Vec::new();
        let outcome = job(&mut |notice| {
            if let Notice::Warning(text) = notice {
                warnings.push(text);
            }
        });
        Ok((outcome.map_err(raised)?, warnings))
    })
}
