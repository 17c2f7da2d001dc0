//! Python's keywords as skelplay's typed options.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use serde_json::{Map, Value};
use skelplay::internals::flags::{Flags, keywords};

/// The options of `function`, from the JSON object that `_keywords.py` makes of its keywords. It does not take those
/// that `is_left_out`.
pub fn options<T: Flags>(function: &str, json: &str, is_left_out: impl Fn(&str) -> bool) -> PyResult<T> {
    let mut given: Map<String, Value> =
        serde_json::from_str(json).map_err(|error| PyValueError::new_err(error.to_string()))?;
    let mut defaults = keywords(&T::default());
    defaults.retain(|keyword, _| !is_left_out(keyword));
    for (keyword, value) in &mut given {
        let Some(default) = defaults.get(keyword) else {
            let known = defaults.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            let complaint = format!("{function}() got an unexpected keyword argument '{keyword}'; it takes {known}");
            return Err(PyTypeError::new_err(complaint));
        };
        if default.is_array() && !value.is_array() {
            *value = items(value.take());
        }
        // Each is tried alone, so that the error can name it.
        typed::<T>(Map::from_iter([(keyword.clone(), value.clone())])).map_err(|cause| {
            match cause.starts_with("invalid type") {
                true => PyTypeError::new_err(format!("{keyword}: {cause}")),
                false => PyValueError::new_err(format!("{keyword}: {cause}")),
            }
        })?;
    }
    let options: T = typed(given).map_err(PyValueError::new_err)?;
    options.validate().map_err(|error| PyValueError::new_err(error.to_string()))?;
    Ok(options)
}

/// Whether `T` has this keyword.
pub fn is_of<T: Flags>(keyword: &str) -> bool {
    keywords(&T::default()).contains_key(keyword)
}

fn typed<T: Flags>(keywords: Map<String, Value>) -> Result<T, String> {
    serde_json::from_value(Value::Object(keywords)).map_err(|error| error.to_string())
}

/// One value stands for a list of one, and text is split at commas as a flag's is. An edit has commas of its own.
fn items(value: Value) -> Value {
    match value {
        Value::String(text) if !text.contains('@') => text.split(',').collect(),
        value => Value::Array(vec![value]),
    }
}
