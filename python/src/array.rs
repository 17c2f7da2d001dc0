//! Numbers that NumPy reads where they lie, through its array interface.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;

/// NumPy keeps this object, and so its numbers, for as long as an array looks at them.
#[pyclass(frozen, module = "skelplay._native")]
pub struct Array {
    _owner: Arc<dyn Send + Sync>,
    address: usize,
    length: usize,
    type_code: &'static str,
}

/// A value that is `LENGTH` numbers of NumPy's `TYPE_CODE` and nothing else.
pub trait Numbers {
    const TYPE_CODE: &'static str;
    const LENGTH: usize = 1;
}

impl Numbers for f32 {
    const TYPE_CODE: &'static str = "=f4";
}

impl Numbers for f64 {
    const TYPE_CODE: &'static str = "=f8";
}

impl Numbers for glam::Vec3 {
    const TYPE_CODE: &'static str = f32::TYPE_CODE;
    const LENGTH: usize = 3;
}

impl Array {
    /// A part of `owner`, with no copy.
    pub fn within<O: Send + Sync + 'static, T: Numbers>(owner: &Arc<O>, part: impl FnOnce(&O) -> &[T]) -> Self {
        let values = part(owner);
        let (address, length) = (values.as_ptr().expose_provenance(), values.len() * T::LENGTH);
        Self { _owner: owner.clone(), address, length, type_code: T::TYPE_CODE }
    }

    pub fn of<T: Numbers + Send + Sync + 'static>(values: Vec<T>) -> Self {
        Self::within(&Arc::new(values), Vec::as_slice)
    }
}

#[pymethods]
impl Array {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (interface, is_read_only) = (PyDict::new(py), true);
        interface.set_item("version", 3)?;
        interface.set_item("shape", (self.length,))?;
        interface.set_item("typestr", self.type_code)?;
        interface.set_item("data", (self.address, is_read_only))?;
        Ok(interface)
    }
}
