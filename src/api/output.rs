//! Where a job's results go: files that replace no input, or standard output.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::analysis::words::joined;
use crate::error::{Error, Result};
use crate::read::Source;
use crate::write::Output;

/// Creates a job's files. Do that before the long work, so that a refusal comes at once.
pub struct Outputs {
    force: bool,
    inputs: Vec<PathBuf>,
}

impl Outputs {
    /// With `force` a file that exists is replaced, but never one of the `sources` or the `other_inputs`.
    pub fn new(force: bool, sources: &[Source], other_inputs: Vec<PathBuf>) -> Self {
        Self { force, inputs: sources.iter().filter_map(Source::path).map(PathBuf::from).chain(other_inputs).collect() }
    }

    pub fn create(&self, path: &Path) -> Result<Output> {
        Output::create(path, self.force, &self.inputs)
    }

    /// The file for `what`, if one is wanted. Its name must have one of the `extensions`.
    pub fn create_as(&self, what: &str, extensions: &[&str], path: Option<&Path>) -> Result<Option<Output>> {
        path.map(|path| require_extension(what, extensions, path).and_then(|()| self.create(path))).transpose()
    }
}

/// Without this, a forgotten name, as in `--report *.csv`, would make a take the report.
pub fn require_extension(what: &str, extensions: &[&str], path: &Path) -> Result<()> {
    let known = joined(&Vec::from_iter(extensions.iter().map(|extension| format!(".{extension}"))), "or");
    let error = Error::new(format!("{what} can only be a {known} file")).hint(format!("end its name with {known}"));
    if extensions.contains(&&*extension(path)) { Ok(()) } else { Err(error.in_file(path.display())) }
}

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-")
}

/// Fills the file, or standard output if there is none.
pub fn write_or_print<T>(file: Option<Output>, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let Some(file) = file else {
        let mut out = BufWriter::new(io::stdout().lock());
        return fill(&mut out).and_then(|answer| Ok(out.flush().map(|()| answer)?));
    };
    file.write(fill)
}

/// Does `work` whether or not there is a table for it to add rows to. The file appears only if the work succeeds.
pub fn write_table<T>(
    file: Option<Output>,
    header: &str,
    work: impl FnOnce(Option<&mut dyn Write>) -> Result<T>,
) -> Result<T> {
    let Some(file) = file else { return work(None) };
    file.write(|out| writeln!(out, "{header}").map_err(Error::from).and_then(|()| work(Some(out))))
}
