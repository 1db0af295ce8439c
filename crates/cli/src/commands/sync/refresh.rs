//! Merges a pull into the bundle that is there, which also shows whether training is due.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use dejabug_core::bundle::Settings;
use dejabug_store::{Bundle, Changes, Folder, Given, Writer};
use dejabug_trackers::pull::Outcome;
use dejabug_trackers::{Export, Options, oldest_first};

use crate::arguments::Publishing;
use crate::commands::pull::plain_form;
use crate::commands::update::describe;
use crate::site;
use crate::terminal::note;

pub struct Refresh<'a> {
    pub folder: (&'a Folder, &'a Path),
    pub earlier: &'a Bundle,
    pub given: &'a Given,
    pub publishing: &'a Publishing,
    /// The report file, and the pull that it is as true as.
    pub file: &'a Path,
    pub pulled: &'a Outcome,
    /// The form that the last pull found. A bundle that has another was given that, and keeps it.
    pub last_form: Option<String>,
    /// Whether the bundle has all that the file said before this pull.
    pub is_in_step: bool,
    /// Whether an option of training has changed.
    pub has_new_options: bool,
}

impl Refresh<'_> {
    /// If training is due, it returns the settings for that.
    pub fn update_unless_due(&self) -> Result<Option<Settings>> {
        let reading = self.given.over(&self.earlier.settings.exports)?;
        let export = self.read(&reading.options)?;
        let settings = self.settings(&export);
        let mut writer = match Writer::open(self.earlier, reading) {
            // Training replaces a damaged bundle.
            Err(dejabug_store::Error::Core(_)) => return Ok(Some(settings)),
            writer => writer?,
        };
        writer.settings = settings;
        // The pull has listed every report, so none that is left unmentioned is in doubt.
        let changes = Changes { unmentioned: 0, ..writer.merge(&export, false)? };
        let is_due = self.has_new_options || writer.detector().ledger().is_model_stale();

        // What has turned private goes at once, since training takes a while and may fail.
        if !is_due || changes.removed > 0 {
            self.commit(&writer, changes, &export)?;
        }
        Ok(is_due.then_some(writer.settings))
    }

    fn read(&self, options: &Options) -> Result<Export> {
        let before = Given::default().over(&self.earlier.settings.exports)?.options;
        let gist =
            |it: &Options| (BTreeSet::from_iter(it.mappings.iter().map(ToString::to_string)), it.url.clone());
        let has_same_budget = self.settings(&Export::default()).budget == self.earlier.settings.budget;
        if self.is_in_step && gist(options) == gist(&before) && has_same_budget {
            return Ok(self.pulled.changes(&before)?);
        }
        let mut export = dejabug_trackers::read(&[self.file], options)?;
        // Without news the file has the time of an earlier pull.
        for (read, pulled) in export.pulls.iter_mut().zip(&self.pulled.notes.pulled) {
            read.at = pulled.at;
        }
        Ok(Export { reports: oldest_first(export.reports), ..export })
    }

    fn settings(&self, export: &Export) -> Settings {
        let mut settings = self.earlier.settings.clone();
        let form = &mut settings.form.new_report;
        if [None, self.last_form.clone(), plain_form(export)].contains(form) {
            *form = self.pulled.new_report.clone().or(form.take());
        }
        self.publishing.apply_to(&mut settings);
        settings
    }

    /// Writes nothing if only the time of the last pull would change.
    fn commit(&self, writer: &Writer, changes: Changes, export: &Export) -> Result<()> {
        let (folder, out) = self.folder;
        let (bundle, earlier_site) = (writer.seal(), folder.site());
        let site = site::files(&bundle, &earlier_site);
        let is_same = self.is_in_step
            && !self.pulled.is_news
            && changes.added + changes.edited + changes.triaged + changes.removed == 0
            && bundle.settings == self.earlier.settings
            && site.iter().all(|file| earlier_site.contains(&file.name));
        if is_same {
            note(format_args!("{} is up to date.", out.display()));
        } else {
            folder.commit(&bundle, &site)?;
            describe(out, changes, writer, export);
        }
        Ok(())
    }
}
