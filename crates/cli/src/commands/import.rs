use std::io::stdout;
use std::path::Path;

use anyhow::{Result, ensure};
use dejabug_trackers::{Options, output, report_file};

use super::ensure_unpublished;
use crate::arguments::Exports;
use crate::exports::read_history;

pub fn import(exports: &Exports, out: Option<&Path>) -> Result<()> {
    let output = out.and_then(|out| out.canonicalize().ok());
    if let Some(out) = out {
        let is_read = exports.paths.iter().any(|path| output.is_some() && path.canonicalize().ok() == output);
        ensure!(!is_read, "{} is one of the exports, and would be lost; name another file", out.display());
        ensure_unpublished(out)?;
        output::ensure_replaceable(out, "a report file that import wrote", report_file::is_imported)?;
    }
    let options = Options { output, ..exports.options() };
    let (reports, notes) = report_file::imported(read_history(&exports.paths, &options)?, &options);
    match out {
        Some(path) => Ok(output::replace(path, |file| report_file::write(file, &reports, notes))?),
        None => Ok(report_file::write(stdout().lock(), &reports, notes)?),
    }
}
