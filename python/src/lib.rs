//! The native half of the Python package, `skelplay._native`. It only passes calls on to skelplay's `api`.

mod array;
mod errors;
mod jobs;
mod keywords;
mod opening;
mod program;
mod recording;
mod worker;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::array::Array;
    #[pymodule_export]
    use crate::jobs::{angles, animate, check, compare, gait, render, repair, save, trim};
    #[pymodule_export]
    use crate::opening::{find, open, open_array};
    #[pymodule_export]
    use crate::program::{check_play_keywords, has_display, play, run};
    #[pymodule_export]
    use crate::recording::Recording;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
