//! How a tracker has changed since the model was trained on it.

use serde::{Deserialize, Serialize};

use super::Ledger;

/// The growth in reports from which the vocabulary, the template and the topics are out of date.
const STALE_GROWTH: f64 = 0.25;
/// New links that are worth learning from: this many, and half as many as were known.
const FEWEST_NEW_LINKS: usize = 50;

/// The newest reports, whose links show how common duplicates are at present.
const RECENT: usize = 2000;
/// So many links are added to those found and to those expected, so that a lull decides nothing.
const DOUBT: f32 = 20.0;
/// Fewer links may also be laxer triage, which must not silence the warning.
const LEAST_PREVALENCE: f32 = 0.5;

/// The counts that a ledger is compared with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drift {
    /// Reports that the model was trained on.
    pub trained_reports: usize,
    /// Their links.
    pub trained_links: usize,
    /// The links of the newest of them.
    pub trained_recent_links: usize,
    /// Reports added since.
    pub added: usize,
}

impl Drift {
    /// None yet, from the ledger that a model is trained on.
    pub(super) fn starting_at(ledger: &Ledger) -> Self {
        Self {
            trained_reports: ledger.states.len(),
            trained_links: ledger.links.len(),
            trained_recent_links: ledger.recent_links(),
            added: 0,
        }
    }
}

impl Ledger {
    /// Whether training again would find more duplicates.
    pub fn is_model_stale(&self) -> bool {
        let Drift { trained_reports, trained_links, added, .. } = self.drift;
        added as f64 >= STALE_GROWTH * trained_reports as f64
            || self.links.len() >= trained_links + FEWEST_NEW_LINKS.max(trained_links / 2)
    }

    /// How common duplicates are against when the ranker was fitted, as a factor of a match's odds. It is
    /// at most one, since higher odds would give more false alarms than the thresholds were set for.
    pub(crate) fn prevalence(&self) -> f32 {
        let Drift { trained_reports, trained_recent_links, .. } = self.drift;
        let growth = self.states.len().min(RECENT) as f32 / trained_reports.clamp(1, RECENT) as f32;
        let expected = growth * trained_recent_links as f32;
        ((self.recent_links() as f32 + DOUBT) / (expected + DOUBT)).clamp(LEAST_PREVALENCE, 1.0)
    }

    fn recent_links(&self) -> usize {
        self.links.len() - self.links.partition_point(|it| it.0 + RECENT < self.states.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ledger::{State, Target};

    /// After training on 1,000 reports of which each tenth was a duplicate, and 2,000 more.
    fn prevalence(one_duplicate_in: usize) -> f32 {
        let mut ledger = Ledger::default();
        let add = |ledger: &mut Ledger, count, one_in| {
            let new = ledger.states.len()..ledger.states.len() + count;
            ledger.states.resize(new.end, State::default());
            ledger.links.extend(new.step_by(one_in).map(|at| (at, Target::Absent(0))));
        };
        add(&mut ledger, 1000, 10);
        ledger.drift = Drift::starting_at(&ledger);
        add(&mut ledger, 2000, one_duplicate_in);
        ledger.prevalence()
    }

    #[test]
    fn the_odds_fall_as_duplicates_grow_rarer_but_by_half_at_most_and_never_rise() {
        assert_eq!([5, 10, 16, 1000].map(prevalence), [1.0, 1.0, 145.0 / 220.0, 0.5]);
    }
}
