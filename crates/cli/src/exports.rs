//! Reading exports by the command line's options.

use std::path::PathBuf;

use anyhow::Result;
use dejabug_store::Omitted;
use dejabug_trackers::{Export, Options, oldest_first};

use crate::terminal::note;

/// Reads exports, with their reports oldest first, and says what they held.
pub fn read(paths: &[PathBuf], options: &Options) -> Result<Export> {
    let export = dejabug_trackers::read(paths, options)?;
    note(&export.summary);
    Ok(Export { reports: oldest_first(export.reports), ..export })
}

/// [`read`], for exports that are meant to be a tracker's history, and so should have links.
pub fn read_history(paths: &[PathBuf], options: &Options) -> Result<Export> {
    read(paths, options).inspect(|export| export.summary.advice().into_iter().for_each(note))
}

/// Says which of their reports the bundle did not take.
pub fn explain(Omitted { outdated, still_withheld, over_budget }: Omitted) {
    if outdated > 0 {
        note(format_args!("Ignored {outdated} of which the bundle knows something newer."));
    }
    if still_withheld > 0 {
        note(format_args!(
            "Still withheld: {still_withheld}. A report that was private or gone comes back only from a newer \
             export that shows it as public, by the field that withheld it."
        ));
    }
    if over_budget > 0 {
        note(format_args!(
            "Left out {over_budget} older reports, so that the index fits its budget. It favours the open, \
             the lately active and the often duplicated; --budget makes more room."
        ));
    }
}
