//! From paths to exports.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::collector::{Collector, Folder};
use crate::dialect::Dialects;
use crate::limits::LARGEST_FILE;
use crate::unpack::{self, Origin};
use crate::{Error, Export, Options};

/// Reads files, and the exports within folders and archives, as one tracker. The reports are in the
/// files' order.
pub fn read(paths: &[impl AsRef<Path>], options: &Options) -> Result<Export, Error> {
    let dialects = Dialects::new(&options.mappings);
    let mut collector = Collector::new(options, &dialects);
    for path in paths.iter().map(AsRef::as_ref) {
        let (files, origin) = match path.is_dir() {
            true => (exports_in(path, options)?, Origin::Found),
            false => (vec![path.to_owned()], Origin::Named),
        };
        let files = files.iter().map(|file| Ok((file.display().to_string(), bytes_of(file)?)));
        add(&mut collector, &path.display().to_string(), files, origin)?;
    }
    collector.finish()
}

/// Reads the bytes of one export. Errors call it `file`.
pub fn parse(file: &str, bytes: &[u8], options: &Options) -> Result<Export, Error> {
    let dialects = Dialects::new(&options.mappings);
    let mut collector = Collector::new(options, &dialects);
    add(&mut collector, file, [Ok((file.to_owned(), bytes.to_vec()))], Origin::Named)?;
    collector.finish()
}

/// Adds the files that one path stands for, each with its name.
fn add(
    collector: &mut Collector,
    path: &str,
    files: impl IntoIterator<Item = Result<(String, Vec<u8>), Error>>,
    origin: Origin,
) -> Result<(), Error> {
    let (mut folder, mut is_folder) = (Folder::default(), true);
    for file in files {
        let (name, bytes) = file?;
        unpack::each_source(&name, bytes, origin, &mut |source, origin| {
            is_folder = origin == Origin::Found;
            if is_folder { collector.offer(&mut folder, source) } else { collector.add(source?) }
        })?;
    }
    if is_folder { collector.end_folder(folder, path) } else { Ok(()) }
}

pub fn bytes_of(path: &Path) -> Result<Vec<u8>, Error> {
    let file = path.display().to_string();
    if path.metadata().is_ok_and(|it| it.len() > LARGEST_FILE) {
        return Err(Error::TooLarge { file });
    }
    std::fs::read(path).map_err(|cause| Error::Unreadable { file, cause })
}

fn exports_in(folder: &Path, options: &Options) -> Result<Vec<PathBuf>, Error> {
    let is_searched =
        |it: &walkdir::DirEntry| it.depth() == 0 || unpack::is_searched(&it.file_name().to_string_lossy());
    let mut exports = Vec::new();
    for entry in
        WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_searched)
    {
        let unreadable = |cause: walkdir::Error| Error::Unreadable {
            file: folder.display().to_string(),
            cause: cause.into(),
        };
        let path = entry.map_err(unreadable)?.into_path();
        let is_output = options.output.is_some() && path.canonicalize().ok() == options.output;
        if path.is_file() && !is_output && unpack::may_be_export(&path) {
            exports.push(path);
        }
    }
    Ok(exports)
}
