//! Keeps a changing index within its budget.

use std::collections::HashSet;

use dejabug_core::ledger::Target;
use dejabug_report::id_hash;

use super::Writer;
use crate::admission::Admitted;
use crate::budget::{self, Claim};

impl Writer {
    /// Drops the `new` reports that do not fit, and unregisters the held ones that must give way, whose
    /// hashed ids it returns. Only what fits is ever encoded.
    pub(super) fn make_room(&mut self, mentioned: &[Admitted], new: &mut Vec<&Admitted>) -> Vec<u64> {
        let bytes = budget::of(&self.settings);
        let wanted = |it: &Admitted| Claim::from(it.report).cost;
        // An edit is counted as a whole report, which spares a replay a recount at each event.
        self.spent += mentioned.iter().map(wanted).sum::<usize>();
        if self.spent > bytes {
            self.spent = self.registry.spent(&self.detector) + new.iter().map(|it| wanted(it)).sum::<usize>();
        }
        if self.spent <= bytes {
            return Vec::new();
        }

        let claims = self.claims(mentioned);
        let refused = claims.iter().zip(budget::grant(bytes, &claims)).filter(|(_, is_granted)| !is_granted);
        let refused: HashSet<u64> = refused.map(|(claim, _)| claim.id).collect();
        self.spent = claims.iter().filter(|it| !refused.contains(&it.id)).map(|it| it.cost).sum();
        new.retain(|it| !refused.contains(&it.id));
        refused.into_iter().filter(|id| self.registry.records.remove(id).is_some()).collect()
    }

    /// Of the reports that the export lacks, and then of its own in its order: without dates, that alone
    /// tells an old report that was left out from a new one.
    fn claims(&self, mentioned: &[Admitted]) -> Vec<Claim> {
        let (index, ledger) = (self.detector.index(), self.detector.ledger());
        let of_held = |at: usize| {
            let (entry, id) = (index.entry(at), id_hash(&index.entry(at).id));
            let hashed = |target| match target {
                Target::Present(other) => id_hash(&index.entry(other).id),
                Target::Absent(id) => id,
            };
            Claim {
                active: entry.created.max(self.registry.record(entry).and_then(|it| it.updated)),
                status: ledger.states[at].status,
                links: ledger.links_of(at).map(hashed).collect(),
                cost: self.registry.cost(entry),
                id,
            }
        };
        let of_new = |it: &Admitted| {
            let claim = Claim::from(it.report);
            Claim { active: if it.has_returned { None } else { claim.active }, ..claim }
        };
        let ids: HashSet<u64> = mentioned.iter().map(|it| it.id).collect();
        let unmentioned = index.positions().filter(|&at| !ids.contains(&id_hash(&index.entry(at).id)));
        // One that has just turned public goes last and without a time, and so counts as the latest.
        let (returned, others): (Vec<_>, Vec<_>) = mentioned.iter().partition(|it| it.has_returned);
        let of_mentioned =
            |it: &Admitted| self.detector.position_of_hash(it.id).map_or_else(|| of_new(it), of_held);
        unmentioned.map(of_held).chain(others.into_iter().chain(returned).map(of_mentioned)).collect()
    }
}
