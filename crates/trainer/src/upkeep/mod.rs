//! What is done with a bundle between trainings: [`update`] and [`scan`].

mod scan;
mod shelf;

use dejabug_core::Report;
use dejabug_core::bundle::Bundle;
use dejabug_core::ledger::Drift;

use crate::{Progress, Result};
pub use scan::{Suspect, scan};
use shelf::Shelf;

/// The growth in reports from which the vocabulary, the template and the topics are out of date.
const STALE_GROWTH: f64 = 0.25;
/// New links that are worth learning from: this many, and half as many as were known.
const FEWEST_NEW_LINKS: usize = 50;

/// What an export says of a tracker now.
#[derive(Clone, Copy, Debug)]
pub struct News<'a> {
    /// Public reports, oldest first. Each replaces the report with its id.
    pub reports: &'a [Report],
    /// The hashed ids of reports that are private.
    pub withheld: &'a [u64],
    /// Whether any other report is gone from the tracker.
    pub is_whole: bool,
}

/// How many reports an update touched.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Changes {
    /// New ones.
    pub added: usize,
    /// Those with another text.
    pub edited: usize,
    /// Those with another state or other links.
    pub triaged: usize,
    /// Those that are private or gone.
    pub removed: usize,
    /// Those that the news did not mention, and that stay.
    pub unmentioned: usize,
}

/// A bundle after an update.
#[derive(Debug)]
pub struct Updated {
    /// The result. Its model, and every segment without a change, are the files that they were.
    pub bundle: Bundle,
    /// What changed.
    pub changes: Changes,
    /// The reports that it now has.
    pub reports: usize,
    /// Its links.
    pub links: usize,
    /// How far it has moved since training.
    pub drift: Drift,
}

impl Updated {
    /// Whether training again would find more duplicates.
    pub fn is_stale(&self) -> bool {
        let Drift { trained_reports, trained_links, added, .. } = self.drift;
        added as f64 >= STALE_GROWTH * trained_reports as f64
            || self.links >= trained_links + FEWEST_NEW_LINKS.max(trained_links / 2)
    }
}

/// Brings a bundle's index and ledger up to date, with the model that it has.
pub fn update(bundle: &Bundle, news: News, progress: &dyn Progress) -> Result<Updated> {
    let mut shelf = Shelf::open(bundle)?;
    let changes = shelf.apply(news, progress)?;
    let ledger = shelf.ledger();
    Ok(Updated {
        bundle: Bundle {
            opinion: bundle.opinion.clone(),
            ..Bundle::new(bundle.model.clone(), &ledger, shelf.into_files())
        },
        changes,
        reports: ledger.statuses.len(),
        links: ledger.link_count(),
        drift: ledger.drift,
    })
}
