use std::io::stdout;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use dejabug_trackers::{Export, Options, oldest_first, report_file};

use crate::arguments::Exports;
use crate::terminal::note;

pub fn import(exports: &Exports, out: Option<&Path>) -> Result<()> {
    if let Some(out) = out.and_then(|out| out.canonicalize().ok()) {
        let is_read = exports.paths.iter().any(|path| path.canonicalize().is_ok_and(|path| path == out));
        ensure!(
            !is_read,
            "{} is one of the exports, and would be lost; give --out another file",
            out.display()
        );
    }
    let Export { reports, .. } = read_history(exports)?;
    match out {
        Some(path) => report_file::replace(path, |file| report_file::write(file, &reports, None))
            .with_context(|| format!("cannot write {}", path.display())),
        None => Ok(report_file::write(stdout().lock(), &reports, None)?),
    }
}

/// Reads exports, with their reports oldest first, and says what they held.
pub fn read(Exports { paths, map, url, dates, private_repository }: &Exports) -> Result<Export> {
    let options = Options {
        mappings: map.clone(),
        url: url.clone(),
        dates: *dates,
        private_repository: *private_repository,
    };
    let export = dejabug_trackers::read(paths, &options)?;
    note(&export.summary);
    Ok(Export { reports: oldest_first(export.reports), ..export })
}

/// [`read`], for exports that are meant to be a tracker's history, and so should have links.
pub fn read_history(exports: &Exports) -> Result<Export> {
    read(exports).inspect(|export| export.summary.advice().into_iter().for_each(note))
}
