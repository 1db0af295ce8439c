//! From paths to exports.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::collector::Collector;
use crate::dialect::Dialects;
use crate::limits::LARGEST_FILE;
use crate::syntax::Source;
use crate::{Error, Export, Options};

/// The files that are taken from a folder.
const EXTENSIONS: [&str; 6] = ["json", "jsonl", "ndjson", "csv", "tsv", "xml"];

/// Reads files, and the exports within folders, as one tracker. The reports are in the files' order.
pub fn read(paths: &[impl AsRef<Path>], options: &Options) -> Result<Export, Error> {
    let dialects = Dialects::new(&options.mappings);
    let mut collector = Collector::new(options, &dialects);
    for path in paths.iter().map(AsRef::as_ref) {
        for path in if path.is_dir() { exports_in(path, options)? } else { vec![path.to_owned()] } {
            collector.add(source(&path)?)?;
        }
    }
    collector.finish()
}

/// Reads the bytes of one export. Errors call it `file`.
pub fn parse(file: &str, bytes: &[u8], options: &Options) -> Result<Export, Error> {
    let dialects = Dialects::new(&options.mappings);
    let mut collector = Collector::new(options, &dialects);
    collector.add(Source::new(file, bytes.to_vec())?)?;
    collector.finish()
}

pub fn source(path: &Path) -> Result<Source, Error> {
    let file = path.display().to_string();
    if path.metadata().is_ok_and(|it| it.len() > LARGEST_FILE) {
        return Err(Error::TooLarge { file });
    }
    let bytes = std::fs::read(path).map_err(|cause| Error::Unreadable { file: file.clone(), cause })?;
    Source::new(&file, bytes)
}

fn exports_in(folder: &Path, options: &Options) -> Result<Vec<PathBuf>, Error> {
    let file = folder.display().to_string();
    let is_visible =
        |it: &walkdir::DirEntry| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".");
    let mut exports = Vec::new();
    for entry in
        WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible)
    {
        let path =
            entry.map_err(|cause| Error::Unreadable { file: file.clone(), cause: cause.into() })?.into_path();
        let is_output = options.output.is_some() && path.canonicalize().ok() == options.output;
        if path.is_file()
            && !is_output
            && path
                .extension()
                .is_some_and(|it| EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)))
        {
            exports.push(path);
        }
    }
    if exports.is_empty() { Err(Error::NoExports { file }) } else { Ok(exports) }
}
