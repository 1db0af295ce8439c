//! Pulls, and then updates or trains. A run that finds the pulled file and the bundle as the last one left them
//! merges only what has changed. Any other merges the whole file, and so makes up for one that failed.

mod refresh;
mod work;

use std::path::Path;

use anyhow::{Result, anyhow};
use dejabug_core::bundle::Settings;
use dejabug_store::Folder;
use dejabug_trackers::Options;
use dejabug_trackers::pull::{self, Address, Outcome};
use dejabug_trainer::PairModel;

use super::pull::watched;
use super::train::train_into;
use crate::arguments::Sync;
use crate::terminal::note_waiting;
use refresh::Refresh;
use work::{Memory, Work};

pub fn sync(Sync { project, out, work, tagging, publishing, training, reading }: Sync) -> Result<()> {
    let work = Work::of(work, &out)?;
    let tracker = project.tracker.or_else(|| work.memory()?.tracker);
    let (address, file) = (Address::parse(&project.url, tracker)?, work.reports());
    let _lock = work.lock()?;

    let mut given = publishing.given(reading.options());
    let kept = dejabug_store::manifest(&out).map(|it| it.settings.exports).unwrap_or_default();
    given.options = given.over(&kept)?.options;
    let found = work.state(&out);
    let pulled = pull_into(&file, &address, given.options.private_repository)?;

    let remembered = work.memory();
    let last = remembered.clone().unwrap_or_default();
    let memory = Memory {
        tracker,
        topics: tagging.topics.or(last.topics),
        training: training.or(last.training.clone()),
        found_form: pulled.new_report.clone(),
        state: None,
    };

    // Locked only now, so that a long pull does not hold up an update that withholds a report.
    let folder = Folder::lock_or_make(&out, note_waiting)?;
    folder.ensure_outside(&[work.reports()])?;
    let (earlier, labels) = (folder.read().ok(), tagging.component_labels);
    let mut settings = Settings::default();
    publishing.apply_to(&mut settings);
    let due = match &earlier {
        None => Some(settings),
        Some(earlier) => Refresh {
            folder: (&folder, &out),
            earlier,
            given: &given,
            publishing: &publishing,
            file: &file,
            pulled: &pulled,
            last_form: last.found_form.clone(),
            // An update may have come in during the pull.
            is_in_step: found == last.state && found.is_some_and(|it| it.is_of(&out)),
            has_new_options: remembered.as_ref().is_some_and(|it| !it.trains_as(&memory))
                || (!labels.is_empty() && labels != earlier.settings.component_labels),
        }
        .update_unless_due()?,
    };

    if let Some(settings) = due {
        let mut options = memory.training.clone().options()?;
        options.topics = memory.topics.map(usize::from);
        // A second opinion that was trained by hand is not dropped.
        if options.pair_model == PairModel::Inherited && options.earlier.is_none() {
            options.earlier = earlier.filter(|it| !it.opinion.is_empty());
        }
        let settings = Settings { component_labels: labels, ..settings };
        train_into((&folder, &out), &[file], &given, settings, &options)?;
    }
    let memory = Memory { state: work.state(&out), ..memory };
    if remembered.as_ref() == Some(&memory) { Ok(()) } else { work.remember(&memory) }
}

fn pull_into(file: &Path, address: &Address, private_repository: bool) -> Result<Outcome> {
    let options = Options { private_repository, ..Options::default() };
    watched(address, |host| pull::pull_news(address, file, &options, host)).map_err(|error| match error {
        pull::Error::Foreign { file, from } => anyhow!(
            "{file} was not pulled from {from}; give --out another folder, or delete that file if the tracker has moved"
        ),
        other => other.into(),
    })
}
