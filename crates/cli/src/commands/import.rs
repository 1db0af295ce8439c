use std::io::stdout;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use dejabug_trackers::Options;
use dejabug_trackers::report_file::{self, Notes};

use crate::arguments::Exports;
use crate::exports::read_history;

pub fn import(exports: &Exports, out: Option<&Path>) -> Result<()> {
    let output = out.and_then(|out| out.canonicalize().ok());
    if let Some(out) = &output {
        let is_read = exports.paths.iter().any(|path| path.canonicalize().is_ok_and(|path| path == *out));
        ensure!(
            !is_read && !is_export(out),
            "{} is an export, and would be lost; give --out another file",
            out.display()
        );
    }
    let export = read_history(&exports.paths, &Options { output, ..exports.into() })?;
    let notes = Notes::new(None, export.withheld);
    match out {
        Some(path) => report_file::replace(path, |file| report_file::write(file, &export.reports, notes))
            .with_context(|| format!("cannot write {}", path.display())),
        None => Ok(report_file::write(stdout().lock(), &export.reports, notes)?),
    }
}

/// As the first file is in `import --out *.csv`.
fn is_export(path: &Path) -> bool {
    let is_table = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv"));
    let is_trackers = || {
        dejabug_trackers::read(&[path], &Options::default()).is_ok_and(|it| !it.summary.trackers.is_empty())
    };
    path.is_file() && (is_table || is_trackers())
}
