//! skelplay's errors as Python's exceptions.

use std::any::Any;

use pyo3::PyErr;

pyo3::import_exception!(skelplay._errors, Error);
pyo3::import_exception!(skelplay._errors, ArgumentError);

pub fn failure(error: impl ToString) -> PyErr {
    Error::new_err(error.to_string())
}

/// For an argument that skelplay itself refuses, such as an array or the name of an output.
pub fn refusal(error: impl ToString) -> PyErr {
    ArgumentError::new_err(error.to_string())
}

/// For a job on a take in memory, where all but the system's failures come from the arguments.
pub fn raised(error: skelplay::Error) -> PyErr {
    if error.is_of_the_system() { failure(error) } else { refusal(error) }
}

/// PyO3's own exception for a panic would get past `except Exception`, and end a loop over a data set.
pub fn bug(panic: Box<dyn Any + Send>) -> PyErr {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    failure(format_args!("skelplay met a bug of its own: {}", message.unwrap_or("it gave no reason")))
}
