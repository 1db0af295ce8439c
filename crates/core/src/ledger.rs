//! What can change about a report after it is filed, kept apart so that segments need not.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Report, Status};

/// The states and links of a bundle's reports, by position.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// One for each report.
    pub statuses: Vec<Option<Status>>,
    /// A duplicate, and what it duplicates.
    pub(crate) links: Vec<(usize, Target)>,
    /// How the reports differ from those that the model was trained on.
    pub drift: Drift,
}

/// The other end of a link. An absent report may be private, so its id is kept only as a hash.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Target {
    Present(usize),
    Absent(u64),
}

/// Counts by which an update tells when training again would help.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drift {
    /// Reports that the model was trained on.
    pub trained_reports: usize,
    /// Their links.
    pub trained_links: usize,
    /// Reports that training left out of the index, for its budget.
    pub left_out: usize,
    /// Reports added since.
    pub added: usize,
    /// Reports removed since, of which the model may keep traces.
    pub removed: usize,
}

/// What triagers made of one report.
#[derive(Clone, Debug, PartialEq)]
pub struct Triage {
    /// Where they left it.
    pub status: Option<Status>,
    /// The hashed ids of the reports that it duplicates.
    duplicate_of: Vec<u64>,
}

impl Triage {
    /// The same links with another status.
    pub fn with_status(&self, status: Option<Status>) -> Self {
        Self { status, ..self.clone() }
    }
}

impl From<&Report> for Triage {
    fn from(report: &Report) -> Self {
        Self { status: report.status, duplicate_of: report.duplicate_of.iter().map(|id| hash(id)).collect() }
    }
}

impl Ledger {
    /// From the id and the triage of each report, oldest first.
    pub fn new(ids: &[&str], triage: &[Triage], drift: Drift) -> Self {
        let position_of: FxHashMap<u64, usize> = ids.iter().map(|id| hash(id)).zip(0..).collect();
        let target = |id: &u64| position_of.get(id).map_or(Target::Absent(*id), |&at| Target::Present(at));
        let links = triage
            .iter()
            .enumerate()
            .flat_map(|(at, it)| it.duplicate_of.iter().map(move |id| (at, target(id))));
        Self { statuses: triage.iter().map(|it| it.status).collect(), links: links.collect(), drift }
    }

    /// The ledger of the reports that a model is trained on.
    pub fn of(reports: &[Report]) -> Self {
        let (ids, triage): (Vec<&str>, Vec<Triage>) =
            reports.iter().map(|it| (it.id.as_str(), it.into())).unzip();
        let trained_links = triage.iter().map(|it| it.duplicate_of.len()).sum();
        Self::new(&ids, &triage, Drift { trained_reports: reports.len(), trained_links, ..Drift::default() })
    }

    /// The reverse of [`Self::new`].
    pub fn triage(&self, ids: &[&str]) -> Vec<Triage> {
        let mut triage: Vec<Triage> =
            self.statuses.iter().map(|&status| Triage { status, duplicate_of: Vec::new() }).collect();
        for &(at, target) in &self.links {
            triage[at].duplicate_of.push(match target {
                Target::Present(other) => hash(ids[other]),
                Target::Absent(id) => id,
            });
        }
        triage
    }

    /// How many links it has.
    pub fn link_count(&self) -> usize {
        self.links.len()
    }

    /// Whether every link is between reports that it has.
    pub(crate) fn is_sound(&self) -> bool {
        let has = |at: usize| at < self.statuses.len();
        self.links
            .iter()
            .all(|&(at, target)| has(at) && !matches!(target, Target::Present(other) if !has(other)))
    }
}

/// What stands for the id of a report that may be private.
pub fn hash(id: &str) -> u64 {
    xxh3_64(id.as_bytes())
}
