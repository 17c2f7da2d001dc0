//! A take, as Python holds it.

use std::sync::Arc;

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use skelplay::internals::api::info;
use skelplay::internals::model::{self, Body};
use skelplay::internals::read::Source;

use crate::array::Array;
use crate::errors::failure;
use crate::worker;

/// It never changes, so arrays and jobs can share it.
#[pyclass(frozen, module = "skelplay._native")]
pub struct Recording(pub Arc<model::Recording>);

impl From<model::Recording> for Recording {
    fn from(take: model::Recording) -> Self {
        Self(Arc::new(take))
    }
}

#[pymethods]
impl Recording {
    /// What `info --json` prints.
    fn info(&self) -> String {
        info::json(&self.0, None).to_string()
    }

    #[getter]
    fn origin(&self) -> [f64; 3] {
        self.0.reading.origin.to_array()
    }

    fn times(&self) -> Array {
        Array::within(&self.0, size_of::<f64>(), model::Recording::times)
    }

    fn first_frame(&self, body: usize) -> PyResult<usize> {
        Ok(self.body(body)?.frames().start)
    }

    /// From the body's entry to its exit.
    fn points(&self, body: usize) -> PyResult<Array> {
        self.body(body).map(|_| Array::within(&self.0, size_of::<f32>(), |take| take.bodies[body].points()))
    }

    /// One for each of `points`, if the file has any.
    fn confidences(&self, body: usize) -> PyResult<Option<Array>> {
        let body = self.body(body)?;
        let of_frame =
            |frame| (0..body.joint_count()).map(move |joint| body.confidence(frame, joint).unwrap_or(f32::NAN));
        Ok(body.has_confidences().then(|| Array::of(body.frames().flat_map(of_frame).collect())))
    }

    fn frame_at(&self, elapsed: f64) -> usize {
        self.0.frame_at(elapsed)
    }

    fn renamed(&self, name: String) -> Self {
        let mut take = model::Recording::clone(&self.0);
        take.name = name;
        take.into()
    }

    /// As MessagePack, which keeps every bit of a float and the names of the fields.
    fn pack(&self, py: Python) -> PyResult<Vec<u8>> {
        let take = self.0.clone();
        worker::run(py, move || rmp_serde::to_vec_named(&*take).map_err(failure))
    }

    #[staticmethod]
    fn unpack(py: Python, packed: PyBackedBytes) -> PyResult<Self> {
        let damaged = |error| failure(format_args!("the pickled take is damaged: {error}"));
        worker::run(py, move || rmp_serde::from_slice::<model::Recording>(&packed).map(Self::from).map_err(damaged))
    }
}

impl Recording {
    pub fn source(&self) -> Source {
        Source::Loaded(self.0.clone())
    }

    fn body(&self, index: usize) -> PyResult<&Body> {
        self.0.bodies.get(index).ok_or_else(|| PyIndexError::new_err("there is no such body"))
    }
}
