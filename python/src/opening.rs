//! Finding takes, and making one from a file or from an array.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use skelplay::internals::analysis::words::doubt;
use skelplay::internals::api::dataset;
use skelplay::internals::api::open::{self as api, Metadata, ReadFlags, Stamps, Tensor, Values};
use skelplay::internals::model::{self, Body};
use skelplay::internals::read::{ReadOptions, Source, load_tensor};

use crate::errors::{failure, refusal};
use crate::keywords;
use crate::recording::Recording;
use crate::worker;

/// A take, the files that its keywords named, and its warnings.
type Opened = (Recording, Vec<PathBuf>, Vec<String>);

/// The `RawArray` of `_opening.py`.
#[derive(FromPyObject)]
pub struct RawArray {
    shape: Vec<usize>,
    /// Floats of the machine's byte order, with the last axis running fastest.
    data: PyBackedBytes,
    is_double: bool,
    /// The names of a data frame's columns, which count only where there are no `joints`.
    header: Vec<String>,
    joints: Vec<String>,
    bones: Vec<[usize; 2]>,
    times: Vec<f64>,
}

/// The takes in a folder, and why any part of it could not be searched.
#[pyfunction]
pub fn find(py: Python, folder: PathBuf) -> PyResult<(Vec<PathBuf>, Vec<String>)> {
    worker::run(py, move || {
        let found = dataset::find(&[folder]);
        let failures = Vec::from_iter(found.iter().filter_map(|found| Some(found.error.as_ref()?.to_string())));
        let takes = Vec::from_iter(found.into_iter().filter(|found| found.error.is_none()).map(|found| found.path));
        if takes.is_empty() { Err(failure(failures.join("\n"))) } else { Ok((takes, failures)) }
    })
}

#[pyfunction]
pub fn open(py: Python, path: PathBuf, keywords: &str) -> PyResult<Opened> {
    let flags = keywords::options("open", keywords, |_| false)?;
    worker::run(py, move || {
        let take = api::open(&Source::File(path), &options(&flags)?).map_err(failure)?;
        Ok(opened(take, &flags))
    })
}

#[pyfunction]
pub fn open_array(py: Python, name: String, array: RawArray, keywords: &str) -> PyResult<Opened> {
    let flags =
        keywords::options("from_array", keywords, |keyword| ["delimiter", "encoding", "select"].contains(&keyword))?;
    worker::run(py, move || {
        let (joints, bones) = (array.joints.clone(), array.bones.clone());
        let mut take = load_tensor(&name, array.into_tensor()?, &options(&flags)?).map_err(refusal)?;
        take.bodies.iter_mut().try_for_each(|body| insist_on(&joints, &bones, body))?;
        Ok(opened(take, &flags))
    })
}

/// The warnings are given once, and not again by each job.
fn opened(mut take: model::Recording, flags: &ReadFlags) -> Opened {
    let warnings = std::mem::take(&mut take.warnings).into_iter().chain(take.reading.doubts().map(doubt));
    let warnings = warnings.map(|text| format!("{}: {text}", take.name)).collect();
    (take.into(), flags.files(), warnings)
}

/// Detection weighs the names and bones in a file, and may drop them. The caller's own must all be used.
fn insist_on(names: &[String], bones: &[[usize; 2]], body: &mut Body) -> PyResult<()> {
    let count = body.joint_count();
    if ![0, count].contains(&names.len()) {
        let complaint = format!("joints has {} names, but the array has {count} joints", names.len());
        return Err(PyValueError::new_err(complaint));
    }
    if let Some(end) = bones.as_flattened().iter().find(|&&end| end >= count) {
        return Err(PyValueError::new_err(format!("bones names joint {end}, but the joints are 0 to {}", count - 1)));
    }
    let joints = &mut Arc::make_mut(&mut body.skeleton).joints;
    joints.iter_mut().zip(names).for_each(|(joint, name)| joint.name.clone_from(name));
    Ok(())
}

/// A skeleton file may be a bad file. Whatever else fails here is a wrong keyword.
fn options(flags: &ReadFlags) -> PyResult<ReadOptions> {
    flags.options().map_err(|error| match flags.files().iter().any(|file| file.is_file()) {
        true => refusal(error),
        false => PyValueError::new_err(error.to_string()),
    })
}

impl RawArray {
    fn into_tensor(self) -> PyResult<Tensor> {
        let Self { shape, data, is_double, header, joints, bones, times } = self;
        let names = if joints.is_empty() { header } else { joints };
        let values = match is_double {
            true => Values::F64(numbers(&data, f64::from_ne_bytes)?),
            false => Values::F32(numbers(&data, f32::from_ne_bytes)?),
        };
        let stamps_are = if times.is_empty() { Stamps::Absent } else { Stamps::Times(Some(1.0)) };
        let metadata = Metadata { names, bones, stamps: times, stamps_are, ..Metadata::default() };
        Ok(Tensor { shape, values, metadata, ..Tensor::default() })
    }
}

/// Rust ends the process where a plain allocation fails, and the caller chooses the size of this one.
fn numbers<T, const BYTES: usize>(data: &[u8], number: impl Fn([u8; BYTES]) -> T) -> PyResult<Vec<T>> {
    let (chunks, mut numbers) = (data.as_chunks().0, Vec::new());
    let no_room = |_| PyMemoryError::new_err("there is no room to copy the array");
    numbers.try_reserve_exact(chunks.len()).map_err(no_room)?;
    numbers.extend(chunks.iter().copied().map(number));
    Ok(numbers)
}
