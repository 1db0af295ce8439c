use std::path::Path;

use anyhow::{Result, ensure};
use dejabug_trainer::upkeep::{self, Changes, News};

use super::import;
use crate::arguments::Exports;
use crate::folder;
use crate::progress::Stages;
use crate::terminal::note;

pub fn update(path: &Path, exports: &Exports, whole: bool) -> Result<()> {
    let (manifest, bundle) = folder::read(path)?;
    let export = import::read(exports)?;
    let news =
        News { reports: &export.reports, withheld: &export.withheld, is_whole: whole || export.is_whole };
    let updated = upkeep::update(&bundle, news, &Stages::new())?;
    let Changes { added, edited, triaged, removed, unmentioned } = updated.changes;
    ensure!(
        whole || !export.is_whole || removed <= updated.reports - added,
        "the pulled file lacks most of the bundle's reports, so it may be of another tracker; \
         nothing was changed, and --whole removes them all the same"
    );
    folder::write(path, &updated.bundle, manifest.form)?;

    note(format_args!(
        "Updated {}: {added} added, {edited} edited, {triaged} with a new state or link, {removed} removed; {} reports.",
        path.display(),
        updated.reports
    ));
    if unmentioned > 0 {
        note(format_args!(
            "Kept {unmentioned} that the exports do not have. If they are the whole tracker, add --whole."
        ));
    }
    if updated.drift.removed > 0 {
        note(format_args!(
            "Reports removed since training: {}. They are out of the index, but the model and the topics' names \
             may keep traces of their words until the next `dejabug train`.",
            updated.drift.removed
        ));
    }
    if updated.is_stale() {
        note(format_args!(
            "Training again would help: the model knows {} reports and {} links, and there are now {} and {}.",
            updated.drift.trained_reports, updated.drift.trained_links, updated.reports, updated.links
        ));
    }
    Ok(())
}
