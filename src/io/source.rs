//! Where a take's bytes come from.

use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, PartialEq)]
pub enum Source {
    File(PathBuf),
    /// A file that is still being written. It never ends.
    Growing(PathBuf),
    Stdin,
    /// The built-in synthetic take.
    Demo,
}

impl Source {
    /// A path from the command line, where `-` is standard input.
    pub fn from_argument(path: &Path) -> Self {
        if path == Path::new("-") { Self::Stdin } else { Self::File(path.to_owned()) }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::Growing(path) => Some(path),
            Self::Stdin | Self::Demo => None,
        }
    }

    /// Whether rows may arrive as they are recorded.
    pub fn is_live(&self) -> bool {
        matches!(self, Self::Growing(_) | Self::Stdin)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) | Self::Growing(path) => path.display().fmt(f),
            Self::Stdin => f.write_str("standard input"),
            Self::Demo => f.write_str("demo (synthetic)"),
        }
    }
}
