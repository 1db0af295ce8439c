//! Keeps a report file in step with a live tracker.
//!
//! A pull lists the tracker's reports, drops those that are no longer public, and fetches those that have
//! changed. Each API hands its pages to the reader of exports, so a report is the same whichever way it came.
//!
//! No reply is taken on trust. `paging` holds the pages to their cursors, `listing` holds the list to the
//! tracker's count and to a second list, and `fetching` holds what was fetched to the list. The file is
//! written only when all three agree.

mod address;
mod api;
mod client;
mod error;
mod fetching;
mod forms;
mod graphql;
mod journal;
mod listing;
mod mirror;
mod paging;
mod reply;
mod services;

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use dejabug_report::{Report, id_hash};

use crate::report_file::{self, Notes, Pulled};
use crate::{Export, Options, Pull, output};
pub use address::{Address, Kind};
use client::Client;
pub use error::Error;
use error::Result;
use fetching::Fetching;
use journal::Journal;
use listing::Listing;
use mirror::Mirror;

/// Hears how a pull goes, and does its waiting.
pub trait Host {
    /// The value of an environment variable.
    fn variable(&self, name: &str) -> Option<String>;

    /// So many reports have been fetched so far.
    fn fetched(&self, count: usize);

    /// Returns once the time has passed.
    fn wait(&self, time: Duration, reason: &str);
}

/// What a pull found.
#[derive(Debug)]
pub struct Outcome {
    /// All public reports, oldest first.
    pub reports: Vec<Report>,
    /// What their file says of itself.
    pub notes: Notes,
    /// The address of the tracker's own form, with `{title}` and `{body}` in it.
    pub new_report: Option<String>,
    /// How many of the reports were fetched.
    pub fetched: usize,
    /// How many reports of the earlier pull are now private or gone.
    pub removed: usize,
    /// Whether it differs from the earlier pull in more than its time.
    pub is_news: bool,
    /// The ids of the reports that do.
    changed: HashSet<String>,
    revisions: HashMap<String, u64>,
}

impl Outcome {
    /// Writes its report file.
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        let Self { reports, notes, new_report, revisions, .. } = self;
        report_file::write_pulled(out, reports, notes.clone(), new_report.as_deref(), revisions)
    }

    /// What reading its file would give, less the reports that are as the earlier pull had them.
    pub fn changes(&self, options: &Options) -> Result<Export> {
        let changed = Vec::from_iter(self.reports.iter().filter(|it| self.changed.contains(&it.id)).cloned());
        let mut bytes = Vec::new();
        report_file::write(&mut bytes, &changed, Notes { pulled: None, ..self.notes.clone() })
            .expect("a report is only strings and numbers");
        let export =
            if bytes.is_empty() { Export::default() } else { crate::parse("the pull", &bytes, options)? };
        let ids = self.reports.iter().map(|it| id_hash(&it.id)).collect();
        let pull = self.notes.pulled.clone().map(|Pulled { from, at, .. }| Pull { from, at, ids });
        Ok(Export { pulls: Vec::from_iter(pull), ..export })
    }
}

/// Pulls a tracker. With a `file`, it goes on from what that holds, and writes it.
pub fn pull(address: &Address, file: Option<&Path>, options: &Options, host: &dyn Host) -> Result<Outcome> {
    run(address, file, options, host, |_| true)
}

/// The same, except that the file stays as it is unless there is news.
pub fn pull_news(address: &Address, file: &Path, options: &Options, host: &dyn Host) -> Result<Outcome> {
    run(address, Some(file), options, host, |outcome| outcome.is_news)
}

fn run(
    address: &Address,
    file: Option<&Path>,
    options: &Options,
    host: &dyn Host,
    is_written: impl Fn(&Outcome) -> bool,
) -> Result<Outcome> {
    let mut mirror = file.map(|file| Mirror::of_file(file, address)).transpose()?.unwrap_or_default();
    let earlier_ids = mirror.ids();
    let client = &Client::new(address, host)?;
    let api = &*services::connect(address, client)?;
    let is_private = api.is_private()?;
    if is_private && !options.private_repository {
        return Err(Error::Private(address.to_string()));
    }
    mirror.set_private(is_private);

    let (mut journal, steps) = Journal::open(file, address, mirror.since, mirror.time_after(client.time()));
    steps.into_iter().for_each(|step| mirror.apply(step));
    // Listed first, so that a report filed meanwhile is among the changes and not taken for gone.
    let listing = Listing::confirmed(api, client, &mirror.ids())?;
    mirror.keep_only(&listing);
    let fetched = Fetching { api, client, options, listing: &listing, mirror: &mut mirror, count: 0 }
        .run(&mut journal)?;

    // A token may read the issues and not the templates.
    let new_report = match api.forms() {
        Ok(forms) => forms.address(address),
        Err(_) => mirror.new_report.clone().or_else(|| address.new_report("")),
    };
    let removed = earlier_ids.iter().filter(|id| !mirror.has(id)).count();
    let outcome = Outcome { fetched, removed, ..mirror.finish(address, journal.began(), new_report) };
    if let Some(file) = file.filter(|_| is_written(&outcome)) {
        output::replace(file, |out| outcome.write(out))?;
    }
    journal.remove();
    Ok(outcome)
}
