use jiff::{SignedDuration, Timestamp};

use super::overlap::Profile;
use crate::index::QueryVector;
use crate::rank::retrieval::Retrieval;

/// The best candidates, which say what kind of report the draft is.
const NEIGHBOURS: usize = 10;
/// The most time that is taken to have passed since the newest report. Any more is likelier the
/// bundle's age than a lull, and an old bundle should rank as a fresh one does.
const LONGEST_LULL: SignedDuration = SignedDuration::from_hours(12);

/// What the features of all a draft's candidates share.
pub(super) struct Context<'a> {
    pub retrieval: &'a Retrieval<'a>,
    pub neighbours: &'a [usize],
    pub profile: Profile,
    pub title_vector: QueryVector,
    pub whole_vector: QueryVector,
    /// The mean vector of the neighbours: the draft in the tracker's own words.
    pub consensus: QueryVector,
    now: Option<Timestamp>,
}

impl<'a> Context<'a> {
    pub fn new(retrieval: &'a Retrieval, closest: &'a [usize]) -> Self {
        let Retrieval { index, query, .. } = retrieval;
        let neighbours = &closest[..closest.len().min(NEIGHBOURS)];
        let now = index.newest().and_then(|newest| {
            let latest = newest.checked_add(LONGEST_LULL).ok()?;
            // Where dates have no time of day, each draft would look like a second submission.
            Some(query.created.filter(|&now| now != newest).map_or(latest, |now| now.min(latest)))
        });
        Self {
            retrieval,
            neighbours,
            profile: Profile::new(index, &query.text.title, &query.terms),
            title_vector: QueryVector::new(&query.title_vector),
            whole_vector: QueryVector::new(&query.whole_vector),
            consensus: QueryVector::mean(neighbours.iter().map(|&at| index.entry(at).whole_vector())),
            now,
        }
    }

    /// The logarithm of the number of reports since. The offset keeps the very newest from standing
    /// out, since in a bundle that is updated nightly they are not the newest at all.
    pub fn age(&self, position: usize) -> f32 {
        ((self.retrieval.index.positions().end - position + 10) as f32).ln() / 2.5 - 2.5
    }

    pub fn hours_since(&self, position: usize) -> Option<f32> {
        let seconds = self.now?.as_second() - self.retrieval.index.entry(position).created?.as_second();
        Some(seconds.max(0) as f32 / 3600.0)
    }
}
