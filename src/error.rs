//! The one error type: where, why, and what to do about it.

use std::fmt;

use itertools::Itertools;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read or a job could not be done, worded for a person.
#[derive(Debug, Clone)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone, Default)]
struct Details {
    file: Option<String>,
    line: Option<u64>,
    column: Option<usize>,
    cause: String,
    hint: Option<String>,
    kind: Kind,
    /// For `Kind::LateJoints`.
    joints: Vec<String>,
}

/// The errors on which a caller acts, instead of only showing them.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) enum Kind {
    #[default]
    Other,
    /// Whoever read the output has gone.
    ClosedPipe,
    /// The system failed, as when a disk is full.
    System,
    /// There is no pose so far, and more input may bring one.
    NoData,
    /// Nobody walks in the take, as in a standing trial.
    NoSteps,
    /// A file that was being followed has been rewritten.
    Truncated,
    /// The rows have to be read again, and sorted by time.
    Unsorted,
    /// The rows have to be read again, with joints that the first of them lacked.
    LateJoints,
}

impl Error {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self::of_kind(Kind::Other, cause)
    }

    pub(crate) fn of_kind(kind: Kind, cause: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, cause: cause.into(), ..Details::default() }))
    }

    pub(crate) fn late_joints(joints: Vec<String>) -> Self {
        let cause = "new joints appear late in the file".into();
        Self(Box::new(Details { kind: Kind::LateJoints, cause, joints, ..Details::default() }))
    }

    pub(crate) fn joints(&self) -> &[String] {
        &self.0.joints
    }

    /// Names the file, unless code nearer to the fault already has.
    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| file.to_string());
        self
    }

    pub(crate) fn at_line(mut self, line: u64) -> Self {
        self.0.line = Some(line);
        self
    }

    pub(crate) fn at_column(mut self, column: usize) -> Self {
        self.0.column = Some(column);
        self
    }

    /// Adds what the user can do, shown on a line of its own.
    pub(crate) fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    pub(crate) fn kind(&self) -> Kind {
        self.0.kind
    }

    /// Whether the system failed, and not what the user gave it.
    #[cfg(feature = "internals")]
    #[doc(hidden)]
    pub fn is_of_the_system(&self) -> bool {
        self.kind() == Kind::System
    }

    pub(crate) fn is_closed_pipe(&self) -> bool {
        self.kind() == Kind::ClosedPipe
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { file, line, column, cause, hint, .. } = &*self.0;
        let place = [file.clone(), line.map(|n| format!("line {n}")), column.map(|n| format!("column {n}"))];
        if place.iter().any(Option::is_some) {
            write!(f, "{}: ", place.iter().flatten().format(", "))?;
        }
        f.write_str(cause)?;
        hint.iter().try_for_each(|hint| write!(f, "\n  {hint}"))
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        // Our own errors travel through `Read` adapters wrapped in this type.
        error.downcast::<Self>().unwrap_or_else(|error| {
            let kind = if error.kind() == std::io::ErrorKind::BrokenPipe { Kind::ClosedPipe } else { Kind::System };
            Self::of_kind(kind, error.to_string().split(" (os error").next().unwrap_or_default())
        })
    }
}

impl From<csv::Error> for Error {
    fn from(error: csv::Error) -> Self {
        // The crate's own conversion to `io::Error` would hide that a pipe was closed.
        let cause = error.to_string();
        if let csv::ErrorKind::Io(error) = error.into_kind() { error.into() } else { Self::new(cause) }
    }
}
