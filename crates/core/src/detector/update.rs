//! Takes in new, changed and removed reports. The store saves the outcome, and a replay checks against it.

use dejabug_report::{Draft, Part, Report, id_hash};
use rustc_hash::FxHashSet;

use super::Detector;
use crate::index::{Entry, Index};
use crate::ledger::{State, StateChange};
use crate::{Result, topics};

/// What a report changes, worked out and not yet applied.
pub struct Change {
    id: u64,
    entry: Entry,
    state: StateChange,
    /// None where the report does not tell.
    links: Option<Vec<u64>>,
}

/// What [`Detector::apply`] did.
#[derive(Debug, Default)]
pub struct Applied {
    /// How many reports are new.
    pub added: usize,
    /// How many have another text, date or address, or more words from comments.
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
        entry.read_comments(report, old, &encoder.template);
        Ok(Change {
            id: id_hash(&report.id),
            entry,
            state: StateChange::new(report, &self.model.filing),
            links: report.knows_links().then(|| report.duplicate_of.iter().map(|id| id_hash(id)).collect()),
        })
    }

    /// Applies the changes of distinct reports, and removes those with these hashed ids. All segments
    /// must have arrived.
    pub fn apply(&mut self, changes: Vec<Change>, removed: &[u64]) -> Applied {
        let mut applied = Applied::default();
        let (mut is_in_order, mut are_groups_outdated) = (true, false);
        let mut triage = Vec::with_capacity(changes.len());
        for Change { id, entry, state, links } in changes {
            let known = self.position_of_hash(id);
            let at = known.unwrap_or(self.index.positions().end);
            match known {
                Some(_) if entry == *self.index.entry(at) => {}
                Some(_) => {
                    is_in_order &= entry.created == self.index.entry(at).created;
                    applied.outdated.push(self.index.replace(at, entry));
                    applied.edited += 1;
                }
                None => {
                    is_in_order &= entry.created.is_none() || entry.created >= self.index.newest();
                    self.index.push(entry);
                    self.ledger.states.push(State::default());
                    self.positions.get_mut().into_iter().for_each(|it| _ = it.insert(id, at));
                    applied.added += 1;
                }
            }
            triage.push((at, known.is_some(), state, links));
        }

        // Links come second, since one may lead to a report that has only just been added.
        let (mut ledger, mut is_refiled) = (std::mem::take(&mut self.ledger), false);
        if applied.added > 0 {
            are_groups_outdated |= ledger.resolve_links(|id| self.position_of_hash(id));
        }
        for (at, is_known, state, links) in triage {
            let is_relinked =
                links.is_some_and(|ids| ledger.set_links(at, &ids, |id| self.position_of_hash(id)));
            let old = ledger.states[at];
            ledger.set_state(at, state);
            let is_restated = ledger.states[at].status != old.status;
            is_refiled |= old.component.is_some_and(|it| Some(it) != ledger.states[at].component);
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
        if is_refiled || !removed.is_empty() {
            self.ledger.prune_names();
        }
        self.regroup(are_groups_outdated);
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
