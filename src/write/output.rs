//! Files that are written whole or not at all, and never over an input.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::interrupt;
use crate::read::frame_files;

/// A file with no name beside the destination, which takes its place once it is whole. However the program ends
/// before that, the system frees it.
pub struct Output {
    draft: File,
    /// The path as the user gave it, for messages.
    name: PathBuf,
    destination: PathBuf,
    replace: bool,
    /// Why the file that exists may not change, if it may not.
    refusal: Option<Error>,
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
        Ok(Self { draft: tempfile::tempfile_in(folder)?, name: path.to_owned(), destination, replace, refusal: None })
    }

    /// Leaves the file that exists alone. Writing then fails with `refusal`, unless it gives the very same bytes.
    pub fn keeping_existing(self, refusal: Error) -> Self {
        Self { refusal: Some(refusal), ..self }
    }

    /// Fills the file and puts it in place.
    pub fn write<T>(self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let mut writer = BufWriter::with_capacity(1 << 16, Cancellable(&self.draft));
        let filled = fill(&mut writer).and_then(|answer| Ok(writer.flush().map(|()| answer)?));
        drop(writer);
        filled.and_then(|answer| self.commit().map(|()| answer)).map_err(|error| error.in_file(self.name.display()))
    }

    fn commit(&self) -> Result<()> {
        interrupt::checkpoint();
        (&self.draft).rewind()?;
        if let Some(refusal) = &self.refusal {
            let is_unchanged = have_same_bytes(&self.draft, &File::open(&self.destination)?)?;
            return if is_unchanged { Ok(()) } else { Err(refusal.clone()) };
        }
        let (folder, existing) = (self.destination.with_file_name(""), fs::metadata(&self.destination).ok());
        let named = tempfile::Builder::new()
            .prefix(".skelplay-")
            .make_in(folder, |path| give_name(&self.draft, path, existing.as_ref()))?;
        let moved =
            if self.replace { named.persist(&self.destination) } else { named.persist_noclobber(&self.destination) };
        moved.map_err(|failure| {
            let error = Error::from(failure.error);
            // Windows does not replace a file that Excel or OpenSim holds open.
            if cfg!(windows) { error.hint("if another program has the file open, close it there") } else { error }
        })
    }
}

/// Only Linux can name a file that has no name. Elsewhere it is copied.
fn give_name(mut draft: &File, path: &Path, replaced: Option<&fs::Metadata>) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, linkat};
        let link = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(draft));
        if inherit_access(draft, replaced).is_ok() && linkat(CWD, link, CWD, path, AtFlags::SYMLINK_FOLLOW).is_ok() {
            return Ok(());
        }
    }
    let mut copy = File::create_new(path)?;
    let copied_path = path.to_owned();
    let _guard = interrupt::on_interrupt(move || _ = fs::remove_file(copied_path));
    // A disk that has no permissions, such as a memory stick, refuses to set them.
    _ = inherit_access(&copy, replaced);
    io::copy(&mut draft, &mut copy).map(drop).inspect_err(|_| _ = fs::remove_file(path))
}

/// A private file stays private, and one that a group shares stays shared.
fn inherit_access(file: &File, replaced: Option<&fs::Metadata>) -> io::Result<()> {
    let Some(replaced) = replaced else { return Ok(()) };
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, but its owner may choose among their groups.
        _ = fchown(file, Some(replaced.uid()), None);
        _ = fchown(file, None, Some(replaced.gid()));
    }
    file.set_permissions(replaced.permissions())
}

fn have_same_bytes(first: &File, second: &File) -> io::Result<bool> {
    let bytes = |file| io::Read::bytes(io::BufReader::new(file)).map(std::result::Result::ok);
    Ok(first.metadata()?.len() == second.metadata()?.len() && bytes(first).eq(bytes(second)))
}

/// Ends the work that fills it, once the job is cancelled.
struct Cancellable<'a>(&'a File);

impl Write for Cancellable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        interrupt::checkpoint();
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
