//! Files that are written whole or not at all, and never over an input.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};
use crate::interrupt::{self, Guard};
use crate::read::frame_files;

/// A hidden file beside the destination, which takes its place on `commit` and is removed otherwise.
pub struct Output {
    draft: NamedTempFile,
    /// The path as the user gave it, for messages.
    name: PathBuf,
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
                return Err(Error::new("the output is a folder or a device").hint("give the name of a file to write"));
            }
            if is_input(path, inputs) {
                return Err(Error::new("this file is an input, and skelplay never replaces an input")
                    .hint("choose another output name"));
            }
            if !replace {
                return Err(Error::new("the file exists").hint("add --force to replace it"));
            }
        }
        // Writing through a link replaces what it points to, as a shell's `>` does.
        let destination = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = destination.parent().filter(|folder| folder.is_dir());
        let folder =
            folder.ok_or_else(|| Error::new("the folder of this file does not exist").hint("create it first"))?;
        // A plain create gives the user's usual permissions, where tempfile's own are private.
        let draft = tempfile::Builder::new().prefix(".skelplay-").make_in(folder, |path| fs::File::create_new(path))?;
        let draft_path = draft.path().to_owned();
        let _guard = interrupt::on_interrupt(move || _ = fs::remove_file(draft_path));
        Ok(Self { draft, name: path.to_owned(), destination, replace, _guard })
    }

    /// The absolute path of the draft, for another program to fill before `commit`.
    pub fn draft_path(&self) -> &Path {
        self.draft.path()
    }

    /// Fills the file and commits it.
    pub fn write<T>(self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let mut writer = BufWriter::with_capacity(1 << 16, Cancellable(self.draft.as_file()));
        let filled = fill(&mut writer).and_then(|answer| Ok(writer.flush().map(|()| answer)?));
        drop(writer);
        let answer = filled.map_err(|error| error.in_file(self.name.display()))?;
        self.commit().map(|()| answer)
    }

    pub fn commit(self) -> Result<()> {
        interrupt::stop_if_cancelled()?;
        let Self { draft, name, destination, replace, _guard } = self;
        let moved = if replace { draft.persist(&destination) } else { draft.persist_noclobber(&destination) };
        moved.map(drop).map_err(|failure| {
            let error = Error::from(failure.error).in_file(name.display());
            // Windows does not replace a file that Excel or OpenSim holds open.
            if cfg!(windows) { error.hint("if another program has the file open, close it there") } else { error }
        })
    }
}

/// Fails once the job is cancelled, which ends the work that fills it.
struct Cancellable<'a>(&'a fs::File);

impl Write for Cancellable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        interrupt::stop_if_cancelled().map_err(io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Compares the files themselves, so that links, other spellings and a redirected standard input count.
fn is_input(path: &Path, inputs: &[impl AsRef<Path>]) -> bool {
    let Ok(output) = same_file::Handle::from_path(path) else { return false };
    let files_of = |input: &Path| if input.is_dir() { frame_files(input) } else { vec![input.to_owned()] };
    let files = inputs.iter().flat_map(|input| files_of(input.as_ref())).filter(|input| input.is_file());
    let files = files.map(same_file::Handle::from_path);
    files.chain([same_file::Handle::stdin()]).flatten().any(|input| input == output)
}
