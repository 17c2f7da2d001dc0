//! Numbers that NumPy reads where they lie, through its array interface.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;

/// NumPy keeps this object, and so its numbers, for as long as an array looks at them.
#[pyclass(frozen, module = "skelplay._native")]
pub struct Array {
    _owner: Arc<dyn Send + Sync>,
    address: usize,
    bytes: usize,
    float_bytes: usize,
}

impl Array {
    /// A part of `owner`, with no copy. Its values are made of floats of `float_bytes` each, and of nothing else.
    pub fn within<O: Send + Sync + 'static, T>(owner: &Arc<O>, float_bytes: usize, part: impl Fn(&O) -> &[T]) -> Self {
        let values = part(owner);
        let (address, bytes) = (values.as_ptr().expose_provenance(), size_of_val(values));
        Self { _owner: owner.clone(), address, bytes, float_bytes }
    }

    pub fn of(values: Vec<f32>) -> Self {
        Self::within(&Arc::new(values), size_of::<f32>(), Vec::as_slice)
    }
}

#[pymethods]
impl Array {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (interface, is_read_only) = (PyDict::new(py), true);
        interface.set_item("version", 3)?;
        interface.set_item("shape", (self.bytes / self.float_bytes,))?;
        interface.set_item("typestr", format!("=f{}", self.float_bytes))?;
        interface.set_item("data", (self.address, is_read_only))?;
        Ok(interface)
    }
}
