//! What a bundle knows only so that it can be kept up. No page fetches it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use dejabug_core::Detector;
use dejabug_core::bundle::{File, envelope};
use dejabug_core::index::Entry;
use dejabug_core::text::Text;
use dejabug_report::{Part, Report, id_hash};
use dejabug_trackers::Rule;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::budget::{self, COSTLIEST_BODY};
use crate::clearance::Clearance;

/// Reports are named by their hashed ids.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    /// Each address that was pulled, with the time of its newest pull.
    pub sources: Vec<(String, Timestamp)>,
    /// Of the reports in the index.
    pub records: HashMap<u64, Record>,
    /// Of those that were taken out of it, or kept out.
    pub withheld: BTreeMap<u64, Tombstone>,
}

/// What is known of a report in the index, beside its entry.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// When it last changed or turned public.
    pub updated: Option<Timestamp>,
    /// The latest time at which the entry is known to have been true.
    pub as_of: Option<Timestamp>,
    /// The latest time at which it was shown to be public, and how.
    pub cleared: Option<(Timestamp, Clearance)>,
    /// Which of the sources last listed it.
    pub source: Option<usize>,
    /// Hashed, like the labels. They are kept since they may name a topic.
    pub component: Option<u32>,
    pub labels: Vec<u32>,
    /// Hashed too. It tells whether a pull of one Bugzilla product speaks for the report.
    pub product: Option<u32>,
    /// The bytes of its body, by which its share of the budget is reckoned.
    pub body_length: u16,
}

/// That an id is kept out. It holds nothing of the report.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tombstone {
    /// What withheld it. Without any, it was only missing from a whole export.
    pub rules: BTreeSet<Rule>,
    /// Only an export that is newer than this lets it back in...
    pub as_of: Option<Timestamp>,
    /// ...or one without times, if that which withheld it had none either.
    pub is_dated: bool,
}

impl Record {
    /// Takes what a report knows, and says whether that cost it a label.
    pub fn follow(&mut self, report: &Report) -> bool {
        let before: Vec<u32> = self.tags().collect();
        if report.knows(Part::Component) {
            self.component = report.component.as_deref().map(tag_hash);
        }
        if report.knows(Part::Labels) {
            self.labels = report.labels.iter().map(|label| tag_hash(label)).collect();
        }
        if report.knows(Part::Body) {
            self.body_length = report.body.len().min(COSTLIEST_BODY) as u16;
        }
        self.product = report.product.as_deref().map(product_hash).or(self.product);
        self.updated = self.updated.max(report.updated);
        before.into_iter().any(|old| self.tags().all(|tag| tag != old))
    }

    pub fn tags(&self) -> impl Iterator<Item = u32> {
        self.component.into_iter().chain(self.labels.iter().copied())
    }
}

/// Of a label or a component as a topic's name would have it.
pub fn tag_hash(tag: &str) -> u32 {
    id_hash(&Text::title(tag)) as u32
}

/// Bugzilla takes a product's name in any letter case.
pub fn product_hash(name: &str) -> u32 {
    id_hash(&name.to_lowercase()) as u32
}

impl Registry {
    /// Reads its file, which has the records in the order of the `entries`.
    pub fn open<'a>(file: &File, entries: impl Iterator<Item = &'a Entry>) -> Result<Self> {
        let (sources, withheld, records): (_, _, Vec<Record>) = envelope::open(&file.name, &file.bytes)?;
        Ok(Self {
            sources,
            withheld,
            records: entries.map(|entry| id_hash(&entry.id)).zip(records).collect(),
        })
    }

    pub fn seal<'a>(&self, entries: impl Iterator<Item = &'a Entry>) -> File {
        let unknown = Record::default();
        let records: Vec<&Record> = entries.map(|it| self.record(it).unwrap_or(&unknown)).collect();
        envelope::seal("registry", &(&self.sources, &self.withheld, records))
    }

    /// Has a detector drop the words that only `outdated` entries had, and the labels that no report has.
    pub fn prune(&self, detector: &mut Detector, outdated: &[Entry]) -> Result<()> {
        let label = |name: &str| {
            let tag = tag_hash(name);
            move |entry: &Entry| self.record(entry).is_some_and(|record| record.tags().any(|it| it == tag))
        };
        Ok(detector.prune(outdated, label)?)
    }

    pub fn record(&self, entry: &Entry) -> Option<&Record> {
        self.records.get(&id_hash(&entry.id))
    }

    /// What a report in the index takes of the budget.
    pub fn cost(&self, entry: &Entry) -> usize {
        budget::cost(
            &entry.title,
            self.record(entry).map_or(0, |it| it.body_length.into()),
            !entry.comment_terms.is_empty(),
        )
    }

    /// What all of them take.
    pub fn spent(&self, detector: &Detector) -> usize {
        detector.index().entries().map(|entry| self.cost(entry)).sum()
    }

    /// The number of the source with this address.
    pub fn source(&self, address: &str) -> Option<usize> {
        self.sources.iter().position(|source| source.0 == address)
    }

    /// Takes back the privacy rules that the bundle no longer has.
    pub fn keep_mapped_rules(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.withheld.retain(|_, Tombstone { rules, .. }| {
            let had_any = !rules.is_empty();
            rules.retain(|rule| !matches!(rule, Rule::Mapped(name) if !is_kept(name)));
            !had_any || !rules.is_empty()
        });
    }
}
