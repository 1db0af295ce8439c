use anyhow::Result;
use dejabug_store::{Changes, Folder, Writer};

use crate::arguments::Update;
use crate::terminal::{note, note_waiting};
use crate::{exports, site};

pub fn update(Update { bundle: path, whole, publishing, exports }: Update) -> Result<()> {
    let folder = Folder::lock(&path, note_waiting)?;
    folder.ensure_outside(&exports.paths)?;
    let bundle = folder.read()?;
    let reading = publishing.given(&exports).over(&bundle.settings.exports)?;
    let export = exports::read(&exports.paths, &reading.options)?;

    let mut writer = Writer::open(&bundle, reading)?;
    publishing.apply_to(&mut writer.settings);
    let Changes { added, edited, triaged, removed, unmentioned, omitted } = writer.merge(&export, whole)?;
    let bundle = writer.seal();
    folder.commit(&bundle, &site::files(&bundle, &folder.site()))?;

    let ledger = writer.detector().ledger();
    let (reports, links) = (ledger.states.len(), ledger.links.len());
    note(format_args!(
        "Updated {}: {added} added, {edited} edited, {triaged} with a new state or link, {removed} removed; {reports} reports.",
        path.display(),
    ));
    exports::explain(omitted);
    // So few missing are more likely deleted than left out of the export, and a pull leaves none out.
    if unmentioned > 0 && (unmentioned < reports / 2 || !export.pulls.is_empty()) {
        note(format_args!(
            "Kept {unmentioned} that the exports do not have. If they are the whole tracker, add --whole."
        ));
    }
    if ledger.is_model_stale() {
        note(format_args!(
            "Training again would help: the model knows {} reports and {} links, and there are now {reports} and {links}.",
            ledger.drift.trained_reports, ledger.drift.trained_links
        ));
    }
    Ok(())
}
