use super::overlap::Profile;
use crate::index::QueryVector;
use crate::ledger::State;
use crate::rank::retrieval::Retrieval;

/// The best candidates, which say what kind of report the draft is.
const NEIGHBOURS: usize = 10;

/// What the features of all a draft's candidates share.
pub(super) struct Context<'a> {
    pub retrieval: &'a Retrieval<'a>,
    /// The closest report of each group.
    pub shortlist: &'a [usize],
    pub neighbours: &'a [usize],
    pub profile: Profile,
    pub title_vector: QueryVector,
    pub whole_vector: QueryVector,
    /// The mean vector of the neighbours: the draft in the tracker's own words.
    pub consensus: QueryVector,
}

impl<'a> Context<'a> {
    pub fn new(retrieval: &'a Retrieval, closest: &'a [usize]) -> Self {
        let Retrieval { index, query, .. } = retrieval;
        let neighbours = &closest[..closest.len().min(NEIGHBOURS)];
        Self {
            retrieval,
            shortlist: closest,
            neighbours,
            profile: Profile::new(index, &query.text.title, &query.terms),
            title_vector: QueryVector::new(&query.title_vector),
            whole_vector: QueryVector::new(&query.whole_vector),
            consensus: QueryVector::mean(neighbours.iter().map(|&at| index.entry(at).whole_vector())),
        }
    }

    /// The logarithm of the number of reports since. The offset keeps the very newest from standing
    /// out, since in a bundle that is updated nightly they are not the newest at all.
    pub fn age(&self, position: usize) -> f32 {
        ((self.retrieval.index.positions().end - position + 10) as f32).ln() / 2.5 - 2.5
    }

    /// The state of the original of a report's group.
    pub fn state_of_group(&self, position: usize) -> State {
        self.retrieval.state(self.retrieval.groups.original(position))
    }

    pub fn hours_since(&self, position: usize) -> Option<f32> {
        let seconds =
            self.retrieval.now?.as_second() - self.retrieval.index.entry(position).created?.as_second();
        Some(seconds.max(0) as f32 / 3600.0)
    }
}
