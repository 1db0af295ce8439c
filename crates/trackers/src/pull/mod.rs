//! Keeps a report file in step with a live tracker.
//!
//! A pull lists the ids of the tracker's public reports, fetches the reports that changed since the
//! last pull, and drops those that are no longer listed. Each API hands its pages to the reader of
//! exports, so a report is the same whichever way it came.

mod address;
mod bugzilla;
mod client;
mod github;
mod gitlab;
mod jira;
mod journal;
mod mirror;

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use dejabug_report::{Part, Report};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use crate::report_file::{self, Notes};
use crate::{Options, output};
pub use address::{Address, Kind};
use journal::{Journal, Step};
use mirror::Mirror;

/// How long before the last pull changes are asked for: search indexes lag behind their trackers.
const OVERLAP: SignedDuration = SignedDuration::from_mins(10);

/// Why a pull failed. No message holds a token.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error("{0}")]
    Address(String),

    #[error("{host} refused the request ({cause}); {advice}")]
    Refused { host: String, cause: String, advice: String },

    #[error(
        "{host} sends the request on to {other}, another host; if the tracker has moved there, pull that address"
    )]
    Redirected { host: String, other: String },

    #[error("{host} does not answer ({cause}); pull again later, which goes on where this stopped")]
    Unavailable { host: String, cause: String },

    #[error(
        "{host} sent an answer that its API does not describe ({cause}); check the address, and --tracker"
    )]
    Unexpected { host: String, cause: String },

    #[error(
        "{0} is private, and a bundle shows every title to whoever can fetch it; \
         if it will be served only to people who may read them, add --private-repository"
    )]
    Private(String),

    #[error("{file} was not pulled from {from}, and would be lost; give --out another file")]
    Foreign { file: String, from: String },

    #[error(transparent)]
    Export(#[from] crate::Error),
}

type Result<T> = std::result::Result<T, Error>;

/// Hears how a pull goes, and does its waiting.
pub trait Host {
    /// The value of an environment variable.
    fn variable(&self, name: &str) -> Option<String>;

    /// So many reports have been fetched so far.
    fn fetched(&self, count: usize);

    /// Returns once the time has passed.
    fn wait(&self, time: Duration, reason: &str);
}

/// Some items, and the cursor of the next ones if there are more.
struct Page<T> {
    items: Vec<T>,
    next: Option<String>,
}

impl Page<Value> {
    /// The ids, which each item has under `name` as a string or a number.
    fn ids(self, name: &str) -> Page<String> {
        let id = |item: &Value| item[name].as_str().map_or_else(|| item[name].to_string(), str::to_owned);
        Page { items: self.items.iter().map(id).collect(), next: self.next }
    }
}

/// One kind of tracker.
trait Api {
    /// Whether the project is hidden from the public as a whole.
    fn is_private(&self) -> Result<bool>;

    /// The ids of the reports that are not confidential.
    fn ids(&self, cursor: Option<&str>) -> Result<Page<String>>;

    /// The reports that changed since a time, oldest first, as an export would have them.
    fn changed(&self, since: Option<Timestamp>, cursor: Option<&str>) -> Result<Page<Value>>;
}

/// What a pull found.
#[derive(Debug)]
pub struct Outcome {
    /// All public reports, oldest first.
    pub reports: Vec<Report>,
    /// What their file says of itself.
    pub notes: Notes,
    /// How many of them were fetched.
    pub fetched: usize,
    /// How many reports of the earlier pull are now private or gone.
    pub removed: usize,
}

/// Pulls a tracker. With a `file`, it goes on from what that holds, and writes it.
pub fn pull(address: &Address, file: Option<&Path>, options: &Options, host: &dyn Host) -> Result<Outcome> {
    let (since, mut mirror) =
        file.map(|file| Mirror::of_file(file, address)).transpose()?.unwrap_or_default();
    let earlier_ids = mirror.ids();
    let client = client::Client::new(address, host)?;
    let api = address.api(&client)?;
    let is_private = api.is_private()?;
    if is_private && !options.private_repository {
        return Err(Error::Private(address.to_string()));
    }

    // Listed first, so that a report filed meanwhile is among the changes and not taken for gone.
    let now = client.time();
    let listed = all_ids(&*api)?;
    let (mut journal, steps) = Journal::open(file, address, since, now)?;
    steps.into_iter().for_each(|step| mirror.apply(step));
    mirror.keep_only(&listed);

    let mut fetched = 0;
    let mut fetch = |since: Option<Timestamp>, journal: &mut Journal, mirror: &mut Mirror| -> Result<()> {
        while let Some(cursor) = journal.next_page() {
            let Page { items, next } = api.changed(since.map(|it| it - OVERLAP), cursor.as_deref())?;
            let mut page =
                crate::parse(&address.to_string(), Value::from(items).to_string().as_bytes(), options)?;
            // The list of ids tells what is private, whether or not a page does.
            page.reports.iter_mut().for_each(|it| it.unknown.retain(|&part| part != Part::Private));
            let step = Step { reports: page.reports, withheld: page.withheld, next };
            journal.record(&step)?;
            fetched += step.reports.len();
            host.fetched(fetched);
            mirror.apply(step);
        }
        Ok(())
    };
    fetch(since, &mut journal, &mut mirror)?;
    // A report can appear without having changed, as when a permission does.
    if since.is_some() && listed.iter().any(|id| !mirror.knows(id)) {
        fetch(None, &mut Journal::open(None, address, None, now)?.0, &mut mirror)?;
    }

    let removed = earlier_ids.difference(&mirror.ids()).count();
    let (reports, notes) = mirror.finish(&listed, address, journal.began, is_private);
    if let Some(file) = file {
        output::replace(file, |out| report_file::write(out, &reports, notes.clone()))?;
    }
    journal.remove();
    Ok(Outcome { reports, notes, fetched, removed })
}

fn all_ids(api: &dyn Api) -> Result<HashSet<String>> {
    let (mut ids, mut cursor) = (HashSet::new(), None);
    loop {
        let Page { items, next } = api.ids(cursor.as_deref())?;
        ids.extend(items);
        if next.is_none() {
            return Ok(ids);
        }
        cursor = next;
    }
}

fn unwritable(file: &Path) -> impl FnOnce(std::io::Error) -> Error {
    move |cause| crate::Error::Unwritable { file: file.display().to_string(), cause }.into()
}
