//! Writes the file that a command's option names, and never over one of another kind.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use crate::Error;

/// Fails, before any work is spent, if `path` has no folder, or is a file whose first line does not show
/// it to be of the output's own kind. `kind` names that, such as "a page that eval wrote".
pub fn ensure_replaceable(
    path: &Path,
    kind: &'static str,
    is_own: impl Fn(&[u8]) -> bool,
) -> Result<(), Error> {
    let file = path.display().to_string();
    match path.metadata() {
        Ok(it) if it.is_dir() => Err(Error::Foreign { file, kind }),
        Ok(it) if it.is_file() && it.len() > 0 => {
            let mut line = Vec::new();
            let read = File::open(path).and_then(|it| BufReader::new(it).read_until(b'\n', &mut line));
            if read.is_ok() && is_own(&line) { Ok(()) } else { Err(Error::Foreign { file, kind }) }
        }
        Ok(_) => Ok(()),
        Err(_) => ensure_folder(path),
    }
}

/// Fails unless a file can be made at `path`.
pub(crate) fn ensure_folder(path: &Path) -> Result<(), Error> {
    let made = tempfile::tempfile_in(folder_of(path));
    made.map(drop).map_err(|cause| Error::Unwritable { file: path.display().to_string(), cause })
}

/// Writes a file in one step, so that a failure leaves an earlier one whole. It keeps that one's mode.
pub fn replace(path: &Path, write: impl FnOnce(&File) -> io::Result<()>) -> Result<(), Error> {
    let replace = || {
        // Renaming over a device, a pipe or a link would put a file in its place.
        if path.metadata().is_ok_and(|it| !it.is_file()) {
            return write(&File::create(path)?);
        }
        let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let draft = tempfile::Builder::new().make_in(folder_of(path), |it| File::create_new(it))?;
        share_mode(path, draft.as_file())?;
        write(draft.as_file())?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    replace().map_err(|cause| Error::Unwritable { file: path.display().to_string(), cause })
}

/// Gives `file` the permissions of the one at `path`, if there is one.
pub(crate) fn share_mode(path: &Path, file: &File) -> io::Result<()> {
    fs::metadata(path).map_or(Ok(()), |it| file.set_permissions(it.permissions()))
}

/// The folder that a file's path leads into.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|it| !it.is_empty()).unwrap_or(Path::new("."))
}
