//! Reads a tracker's history as dejabug reports: [`read`] from exports, and [`pull`] from its API.
//!
//! An export passes through the modules in this order:
//!
//! 1. `syntax` parses JSON, CSV or XML into one kind of tree, a `node` for each record.
//! 2. `dialect` holds the tables that tell the trackers apart and name their fields.
//! 3. `record` makes a report of a node, with `dates`, `markup`, `status` and `links`.
//! 4. `collector` joins the records of all files, and keeps the [`Summary`].

mod collector;
mod dates;
mod dialect;
mod error;
mod links;
mod markup;
mod new_report;
mod node;
mod options;
pub mod pull;
mod record;
pub mod report_file;
mod status;
mod summary;
mod syntax;

use std::path::{Path, PathBuf};

use dejabug_core::Report;
use walkdir::WalkDir;

use collector::Collector;
pub use error::{Error, Place};
pub use new_report::new_report;
pub use options::{DateOrder, Mapping, Options};
pub use record::LONGEST_BODY;
pub use summary::{Dropped, Summary};

/// A file is read whole, and its tree can take three times as much again.
const LARGEST_FILE: u64 = 4 << 30;
/// The files that are taken from a folder.
const EXTENSIONS: [&str; 6] = ["json", "jsonl", "ndjson", "csv", "tsv", "xml"];

/// What exports hold.
#[derive(Debug)]
pub struct Export {
    /// The public reports, in the order of the files.
    pub reports: Vec<Report>,
    /// The [hashed](dejabug_core::ledger::hash) ids of the private ones.
    pub withheld: Vec<u64>,
    /// Whether they are known to be all that the tracker has.
    pub is_whole: bool,
    /// What was read, and what was dropped.
    pub summary: Summary,
}

/// Reads files, and the exports within folders, as one tracker.
pub fn read(paths: &[impl AsRef<Path>], options: &Options) -> Result<Export, Error> {
    let mut collector = Collector::new(options);
    for path in paths.iter().map(AsRef::as_ref) {
        for path in if path.is_dir() { exports_in(path, options)? } else { vec![path.to_owned()] } {
            let file = path.display().to_string();
            if path.metadata().is_ok_and(|it| it.len() > LARGEST_FILE) {
                return Err(Error::TooLarge { file });
            }
            let bytes =
                std::fs::read(path).map_err(|cause| Error::Unreadable { file: file.clone(), cause })?;
            collector.add(&file, bytes)?;
        }
    }
    collector.finish()
}

/// Reads the bytes of one export. Errors call it `file`.
pub fn parse(file: &str, bytes: &[u8], options: &Options) -> Result<Export, Error> {
    let mut collector = Collector::new(options);
    collector.add(file, bytes.to_vec())?;
    collector.finish()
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

/// Puts reports in the order in which they were filed. One without a date stays right behind the
/// report before it.
pub fn oldest_first(reports: Vec<Report>) -> Vec<Report> {
    let mut time = None;
    let mut timed: Vec<_> = (reports.into_iter())
        .map(|report| {
            time = report.created.or(time);
            (time, report)
        })
        .collect();
    timed.sort_by_key(|&(time, _)| time);
    timed.into_iter().map(|(_, report)| report).collect()
}
