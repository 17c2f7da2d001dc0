//! Files that are written whole or not at all, and never over an input.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::interrupt::{self, Guard};

/// A hidden file beside the destination, which takes its place on `commit` and is removed otherwise.
pub struct Output {
    draft: NamedTempFile,
    destination: PathBuf,
    replace: bool,
    _guard: Guard,
}

impl Output {
    /// Call this before the long work, so that a refusal comes at once.
    pub fn create(path: &Path, replace: bool, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        Self::draft(path, replace, inputs).map_err(|error| error.in_file(path.display()))
    }

    fn draft(path: &Path, replace: bool, inputs: &[impl AsRef<Path>]) -> Result<Self> {
        if let Ok(existing) = fs::metadata(path) {
            if !existing.is_file() {
                return Err(Error::new("this is not a regular file").hint("give the name of a file to write"));
            }
            if is_input(path, inputs) {
                return Err(Error::new("this is an input, and is never replaced").hint("choose another output name"));
            }
            if !replace {
                return Err(Error::new("the file exists").hint("add --force to replace it"));
            }
        }
        // Writing through a link replaces what it points to, as a shell's `>` does.
        let destination = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = destination.parent().filter(|folder| folder.is_dir());
        let folder = folder.ok_or_else(|| Error::new("its folder does not exist"))?;
        // A plain create gives the user's usual permissions, where tempfile's own are private.
        let draft = tempfile::Builder::new().prefix(".skelplay-").make_in(folder, |path| fs::File::create_new(path))?;
        let draft_path = draft.path().to_owned();
        let _guard = interrupt::on_interrupt(move || _ = fs::remove_file(draft_path));
        Ok(Self { draft, destination, replace, _guard })
    }

    /// The absolute path of the draft, for another program to fill before `commit`.
    pub fn draft_path(&self) -> &Path {
        self.draft.path()
    }

    /// Fills the file and commits it.
    pub fn write(self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let mut writer = BufWriter::with_capacity(1 << 16, self.draft.as_file());
        let filled = fill(&mut writer).and_then(|()| Ok(writer.flush()?));
        drop(writer);
        filled.map_err(|error| error.in_file(self.destination.display()))?;
        self.commit()
    }

    pub fn commit(self) -> Result<()> {
        let Self { draft, destination, replace, _guard } = self;
        let moved = if replace { draft.persist(&destination) } else { draft.persist_noclobber(&destination) };
        moved.map(drop).map_err(|failure| Error::from(failure.error).in_file(destination.display()))
    }
}

/// Compares the files themselves, so that links, other spellings and a redirected standard input count.
fn is_input(path: &Path, inputs: &[impl AsRef<Path>]) -> bool {
    let Ok(output) = same_file::Handle::from_path(path) else { return false };
    let files = inputs.iter().map(AsRef::as_ref).filter(|input| input.is_file()).map(same_file::Handle::from_path);
    files.chain([same_file::Handle::stdin()]).flatten().any(|input| input == output)
}
