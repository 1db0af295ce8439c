//! Takes in new, changed and removed reports. The store saves the outcome, and a replay checks against it.

use dejabug_report::{Draft, Part, Report, Status, id_hash};
use rustc_hash::FxHashSet;

use super::Detector;
use crate::index::{Entry, Index};
use crate::{Groups, Result, topics};

/// What a report changes, worked out and not yet applied.
pub struct Change {
    id: u64,
    /// None if the index already has what the report says.
    entry: Option<Entry>,
    /// Like the links, None where the report does not tell.
    status: Option<Status>,
    links: Option<Vec<u64>>,
}

/// What [`Detector::apply`] did.
#[derive(Debug, Default)]
pub struct Applied {
    /// How many reports are new.
    pub added: usize,
    /// How many have another text, date or address.
    pub edited: usize,
    /// How many have another state or other links.
    pub triaged: usize,
    /// The entries that were replaced or removed, for [`Detector::prune`].
    pub outdated: Vec<Entry>,
}

impl Detector {
    /// Encodes a report, if its text is new. What it does not know stays as the index has it.
    ///
    /// Each report is encoded alone, since a batch's rounding would make it depend on the others.
    pub async fn prepare(&self, report: &Report) -> Result<Change> {
        let encoder = &self.model.encoder;
        let old = self.position(&report.id).map(|at| self.index.entry(at));
        let keeps_body = old.filter(|_| !report.knows(Part::Body));
        let text = encoder.clean(&report.into());

        let mut entry = match old {
            Some(old) if old.has_text(&text, keeps_body.is_none()) => old.clone(),
            _ => {
                let mut query = encoder.query(&Draft::from(report)).await?;
                if let Some(old) = keeps_body {
                    old.lend_body(&mut query);
                }
                let topic = topics::assign(&self.model.topics, &query).map(|(number, _)| number);
                Entry { topic, ..Entry::new(report, &query) }
            }
        };
        entry.locate(report, old);
        Ok(Change {
            id: id_hash(&report.id),
            entry: (old != Some(&entry)).then_some(entry),
            status: report.status,
            links: report.knows_links().then(|| report.duplicate_of.iter().map(|id| id_hash(id)).collect()),
        })
    }

    /// Applies the changes of distinct reports, and removes those with these hashed ids. All segments
    /// must have arrived.
    pub fn apply(&mut self, changes: Vec<Change>, removed: &[u64]) -> Applied {
        let mut applied = Applied::default();
        let (mut is_in_order, mut are_groups_outdated) = (true, false);
        let mut triage = Vec::with_capacity(changes.len());
        for Change { id, entry, status, links } in changes {
            let known = self.position_of_hash(id);
            let at = known.unwrap_or(self.index.positions().end);
            match (known, entry) {
                (Some(_), None) => {}
                (Some(_), Some(entry)) => {
                    is_in_order &= entry.created == self.index.entry(at).created;
                    applied.outdated.push(self.index.replace(at, entry));
                    applied.edited += 1;
                }
                (None, Some(entry)) => {
                    is_in_order &= entry.created.is_none() || entry.created >= self.index.newest();
                    self.index.push(entry);
                    self.ledger.statuses.push(None);
                    self.positions.get_mut().into_iter().for_each(|it| _ = it.insert(id, at));
                    applied.added += 1;
                }
                (None, None) => continue,
            }
            triage.push((at, known.is_some(), status, links));
        }

        // Links come second, since one may lead to a report that has only just been added.
        let mut ledger = std::mem::take(&mut self.ledger);
        if applied.added > 0 {
            are_groups_outdated |= ledger.resolve_links(|id| self.position_of_hash(id));
        }
        for (at, is_known, status, links) in triage {
            let is_relinked =
                links.is_some_and(|ids| ledger.set_links(at, &ids, |id| self.position_of_hash(id)));
            let is_restated =
                status.is_some() && std::mem::replace(&mut ledger.statuses[at], status) != status;
            applied.triaged += usize::from(is_known && (is_relinked || is_restated));
            are_groups_outdated |= is_relinked || (is_restated && self.groups.members(&at).len() > 1);
        }
        ledger.drift.added += applied.added;
        self.ledger = ledger;

        let removed: FxHashSet<usize> = removed.iter().filter_map(|&id| self.position_of_hash(id)).collect();
        if !is_in_order || !removed.is_empty() {
            applied.outdated.extend(self.rebuild(&removed));
            are_groups_outdated = true;
        }
        if are_groups_outdated {
            self.groups = Groups::new(&self.ledger).into();
        }
        applied
    }

    /// Indexes all reports again in the order of their dates, less the `removed`, which it returns. One
    /// without a date stays behind those that were before it.
    fn rebuild(&mut self, removed: &FxHashSet<usize>) -> Vec<Entry> {
        let entries = std::mem::take(&mut self.index).into_entries();
        let ids: Vec<u64> = entries.iter().map(|entry| id_hash(&entry.id)).collect();
        let mut latest = None;
        let timed = entries.into_iter().enumerate().map(|(at, entry)| {
            latest = latest.max(entry.created);
            (entry.created.or(latest), at, entry)
        });
        let (gone, mut kept): (Vec<_>, Vec<_>) = timed.partition(|(_, at, _)| removed.contains(at));
        kept.sort_by_key(|&(time, ..)| time);

        self.ledger.reorder(&kept.iter().map(|&(_, at, _)| at).collect::<Vec<_>>(), &ids);
        self.index = Index::after(kept.len());
        self.index.prepend(kept.into_iter().map(|(.., entry)| entry).collect());
        self.positions.take();
        gone.into_iter().map(|(.., entry)| entry).collect()
    }
}
