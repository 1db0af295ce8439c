use anyhow::{Result, ensure};
use dejabug_core::bundle::{Form, Settings};
use dejabug_trainer::upkeep::{self, Changes, News};

use crate::arguments::Update;
use crate::exports::{read, to_remember, with_remembered};
use crate::folder;
use crate::progress::Stages;
use crate::terminal::note;

pub fn update(Update { bundle: path, whole, new_report, exports }: Update) -> Result<()> {
    let (manifest, bundle) = folder::read(&path)?;
    let Settings { form, exports: remembered } = manifest.settings;
    let options = with_remembered((&exports).into(), &remembered);
    let export = read(&exports.paths, &options)?;
    ensure!(
        whole || export.summary.numbered == 0,
        "reports without ids would replace the bundle's first ones; export the ids too, or give the whole tracker with --whole"
    );
    let news =
        News { reports: &export.reports, withheld: &export.withheld, is_whole: whole || export.is_whole };
    let updated = upkeep::update(&bundle, news, &Stages::new())?;
    let form = Form { new_report: new_report.or(form.new_report), ..form };
    folder::write(&path, &updated.bundle, Settings { form, exports: to_remember(&options) })?;

    let Changes { added, edited, triaged, removed, unmentioned } = updated.changes;
    note(format_args!(
        "Updated {}: {added} added, {edited} edited, {triaged} with a new state or link, {removed} removed; {} reports.",
        path.display(),
        updated.reports
    ));
    // So few missing are more likely deleted than left out of the export.
    if (1..updated.reports / 2).contains(&unmentioned) {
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
