//! The flags that say how to read a file, which every command takes.

use std::path::{Path, PathBuf};

use super::print;
use crate::error::{Error, Result};
use crate::io::{self, ReadOptions, Source};
use crate::model::Recording;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct ReadingArgs {}

impl ReadingArgs {
    pub fn options(&self) -> Result<ReadOptions> {
        Ok(ReadOptions::default())
    }

    /// The flags that were given, quoted for a shell, so that a suggested command reads the file the same way.
    pub fn words(&self) -> Vec<String> {
        Vec::new()
    }

    /// The files that these flags name, which are inputs too.
    pub fn files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Reads a whole take and prints its warnings.
    pub fn load(&self, path: &Path) -> Result<Recording> {
        let take = io::load(&Source::from_argument(path), &self.options()?)?;
        print::warnings_of(&take);
        Ok(take)
    }

    /// As `load`, for commands that would make a doubtful reading permanent.
    pub fn load_sure(&self, path: &Path) -> Result<Recording> {
        let take = self.load(path)?;
        if let Some(doubt) = take.reading.doubts().next() {
            let topic = doubt.topic.name();
            return Err(Error::new(format!("unsure of the {topic}: {}", doubt.evidence)).in_file(&take.name).hint(
                format!("settle it with --{topic}; the best guess is --{topic} {}", print::shell_word(&doubt.value)),
            ));
        }
        Ok(take)
    }
}
