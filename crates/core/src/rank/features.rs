use jiff::Timestamp;

use super::overlap::{Profile, ratio};
use crate::Groups;
use crate::index::{Index, QueryVector, Scores};
use crate::model::Query;

/// Measures of how like the draft a group is.
const LIKENESS: usize = 20;
/// Measures of a group that do not depend on the draft's words: its age, size and length.
const STANDING: usize = 8;
/// Measures of the draft alone.
const DRAFT: usize = 5;

/// What the ranker is told about a candidate, each value roughly within -1 and 1: its likeness,
/// how far that is behind the shortlist's best, its standing, and what kind of draft it is.
#[derive(Clone, Debug)]
pub struct Features(pub [f32; Self::COUNT]);

impl Features {
    /// How many there are.
    pub const COUNT: usize = 2 * LIKENESS + STANDING + DRAFT;
}

/// What the features of all of a draft's candidates are computed from.
pub(super) struct Context<'a> {
    index: &'a Index,
    groups: &'a Groups,
    query: &'a Query,
    scores: &'a [Scores],
    profile: Profile,
    title_vector: QueryVector,
    whole_vector: QueryVector,
}

impl<'a> Context<'a> {
    pub fn new(index: &'a Index, groups: &'a Groups, query: &'a Query, scores: &'a [Scores]) -> Self {
        Self {
            index,
            groups,
            query,
            scores,
            profile: Profile::new(index, &query.text.title, &query.terms),
            title_vector: QueryVector::new(&query.title_vector),
            whole_vector: QueryVector::new(&query.whole_vector),
        }
    }

    /// The features of each group, given the position of its closest report.
    pub fn describe(&self, closest: &[usize]) -> Vec<Features> {
        let likeness: Vec<[f32; LIKENESS]> = closest.iter().map(|&at| self.likeness(at)).collect();
        let best: [f32; LIKENESS] =
            std::array::from_fn(|measure| likeness.iter().map(|it| it[measure]).fold(f32::MIN, f32::max));
        let draft = self.draft();
        let features = |(&at, likeness): (&usize, &[f32; LIKENESS])| {
            let behind = likeness.iter().zip(best).map(|(value, best)| value - best);
            let mut values = likeness.iter().copied().chain(behind).chain(self.standing(at)).chain(draft);
            Features(std::array::from_fn(|_| values.next().unwrap_or_default()))
        };
        closest.iter().zip(&likeness).map(features).collect()
    }

    fn likeness(&self, closest: usize) -> [f32; LIKENESS] {
        let entry = self.index.entry(closest);
        let overlap = self.profile.overlap(&Profile::new(self.index, &entry.title, &entry.terms), self.index);
        let scores = |at: usize| self.scores[at - self.index.positions().start];
        let group = |measure: fn(Scores) -> f32| self.members(&closest).map(move |at| measure(scores(at)));
        let best = |measure| group(measure).fold(f32::MIN, f32::max);
        let mean = |measure| group(measure).sum::<f32>() / self.members(&closest).count() as f32;
        [
            best(|it| it.words).sqrt(),
            mean(|it| it.words).sqrt(),
            scores(closest).words,
            best(|it| it.pairs).sqrt(),
            overlap.cosines[0][0],
            overlap.cosines[0][1],
            overlap.cosines[1][0],
            overlap.cosines[1][1],
            overlap.draft_covered,
            overlap.report_covered,
            overlap.rarest,
            overlap.grams,
            scores(closest).title_vector,
            scores(closest).whole_vector,
            best(|it| it.title_vector),
            best(|it| it.whole_vector),
            mean(|it| it.title_vector),
            mean(|it| it.whole_vector),
            self.title_vector.cosine(entry.whole_vector()),
            self.whole_vector.cosine(entry.title_vector()),
        ]
    }

    fn standing(&self, closest: usize) -> [f32; STANDING] {
        let newest = self.members(&closest).max().unwrap_or(closest);
        let oldest = self.members(&closest).min().unwrap_or(closest);
        let size = self.members(&closest).count() as f32;
        let reports_since = |at: usize| ((self.index.positions().end - at) as f32).ln() / 5.0 - 1.0;
        let [title_length, body_length] = self.index.entry(closest).terms.lengths();
        [
            reports_since(closest),
            reports_since(newest),
            reports_since(oldest),
            // Without dates, the order of the reports is all that is known of their age.
            self.hours_since(newest).map_or(reports_since(newest), |hours| hours.ln_1p() / 5.0 - 1.0),
            size.ln() / 2.0,
            f32::from(size > 1.0),
            title_length.ln_1p() - 2.0,
            body_length.ln_1p() / 5.0,
        ]
    }

    fn draft(&self) -> [f32; DRAFT] {
        let [title_length, body_length] = self.query.terms.lengths();
        let words = self.query.terms.iter().filter(|it| it.title > 0 && !it.term.is_pair());
        let unknown = words.clone().filter(|it| !self.index.knows(it.term)).count();
        [
            title_length.ln_1p() - 2.0,
            self.profile.title_weight().ln_1p() - 3.5,
            ratio(unknown as f32, words.count() as f32),
            body_length.ln_1p() / 5.0,
            f32::from(self.query.has_body()),
        ]
    }

    /// The reports of a group that the index holds.
    fn members<'b>(&'b self, position: &'b usize) -> impl Iterator<Item = usize> + 'b {
        self.groups.members(position).iter().copied().filter(|at| self.index.positions().contains(at))
    }

    fn hours_since(&self, position: usize) -> Option<f32> {
        let now: Timestamp = self.query.created.or(self.index.newest())?;
        let seconds = now.as_second() - self.index.entry(position).created?.as_second();
        Some(seconds.max(0) as f32 / 3600.0)
    }
}
