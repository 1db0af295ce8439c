use std::path::Path;

use anyhow::Result;
use dejabug_store::{Changes, Folder, Writer};
use dejabug_trackers::Export;

use super::pull::{found_form, plain_form};
use crate::arguments::Update;
use crate::terminal::{note, note_waiting};
use crate::{exports, site};

pub fn update(Update { bundle: path, whole, publishing, exports }: Update) -> Result<()> {
    let folder = Folder::lock(&path, note_waiting)?;
    folder.ensure_outside(&exports.paths)?;
    let bundle = folder.read()?;
    let reading = publishing.given(exports.options()).over(&bundle.settings.exports)?;
    let export = exports::read(&exports.paths, &reading.options)?;

    let mut writer = Writer::open(&bundle, reading)?;
    let form = &mut writer.settings.form.new_report;
    if form.is_none() || *form == plain_form(&export) {
        *form = found_form(&exports.paths, &export).or(form.take());
    }
    publishing.apply_to(&mut writer.settings);
    let changes = writer.merge(&export, whole)?;
    let bundle = writer.seal();
    folder.commit(&bundle, &site::files(&bundle, &folder.site()))?;

    describe(&path, changes, &writer, &export);
    let ledger = writer.detector().ledger();
    if ledger.is_model_stale() {
        note(format_args!(
            "Training again would help: the model knows {} reports and {} links, and there are now {} and {}.",
            ledger.drift.trained_reports,
            ledger.drift.trained_links,
            ledger.states.len(),
            ledger.links.len()
        ));
    }
    Ok(())
}

/// Says what an export changed in the bundle at `path`.
pub fn describe(path: &Path, changes: Changes, writer: &Writer, export: &Export) {
    let Changes { added, edited, triaged, removed, unmentioned, omitted } = changes;
    let reports = writer.detector().ledger().states.len();
    note(format_args!(
        "Updated {}: {added} added, {edited} edited, {triaged} with a new state or link, {removed} removed; {reports} reports.",
        path.display(),
    ));
    exports::explain(omitted);
    // So few missing are more likely deleted than left out of the export, and a pull leaves none out.
    if unmentioned > 0 && (unmentioned < reports / 2 || !export.pulls.is_empty()) {
        note(format_args!(
            "Kept {unmentioned} that the exports do not have. If they are the whole tracker, add --whole to update."
        ));
    }
}
