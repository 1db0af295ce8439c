use jiff::{SignedDuration, Timestamp};

use crate::Groups;
use crate::encoder::Query;
use crate::index::{Index, Scores};
use crate::ledger::{Hour, Ledger, State};

/// The reports that are kept in view by their similarity, and by their priority. A group may have dozens.
const IN_VIEW: usize = 200;
/// What the best match of words adds to a similarity...
const WORDS_WEIGHT: f32 = 0.5;
/// ...and the weight of the vectors' cosines beside it.
const VECTORS_WEIGHT: f32 = 0.6;
/// What a report loses in priority as its age grows by a factor of e...
const AGE_PENALTY: f32 = 0.06;
/// ...what it gains as its group does...
const SIZE_BONUS: f32 = 0.08;
/// ...and what it gains while it is open.
const OPEN_BONUS: f32 = 0.17;
/// The hours after which a resolved report has half of that. A fix takes weeks to reach every reporter.
const RESOLVED_HALF_LIFE: f32 = 14.0 * 24.0;
/// The most time that is taken to have passed since the tracker's last event. Any more is likelier the
/// bundle's age than a lull, and an old bundle should rank as a fresh one does.
const LONGEST_LULL: SignedDuration = SignedDuration::from_hours(12);

/// One report's part of the [`Scores`].
#[derive(Clone, Copy)]
pub(super) struct Score {
    pub words: f32,
    pub title_words: f32,
    pub pairs: f32,
    pub title_vector: f32,
    pub whole_vector: f32,
}

/// One look at every report: how like the draft it is, and its priority once its age, its
/// state and its group's size count too.
pub(super) struct Retrieval<'a> {
    pub index: &'a Index,
    pub ledger: &'a Ledger,
    pub groups: &'a Groups,
    pub query: &'a Query,
    /// The draft's time, if the reports have any.
    pub now: Option<Timestamp>,
    /// The positions of the reports that are most like the draft, most similar first.
    pub most_similar: Vec<usize>,
    /// Of those that are most like its title, if it has a body too. No body can hide them.
    pub most_like_title: Vec<usize>,
    /// The positions of those with the highest priority.
    pub highest_priority: Vec<usize>,
    /// The position of the newest report in a group. Later ones may only be waiting for their links.
    pub triaged: Option<usize>,
    scores: Scores,
    similarity: Vec<f32>,
}

impl<'a> Retrieval<'a> {
    pub fn new(index: &'a Index, ledger: &'a Ledger, groups: &'a Groups, query: &'a Query) -> Self {
        let (positions, scores, now) = (index.positions(), index.scores(query), now(index, ledger, query));
        let similarity = similarity(&scores, &scores.words, &scores.whole_vector);
        let by_title =
            query.has_body().then(|| self::similarity(&scores, &scores.title_words, &scores.title_vector));

        let (oldest_age, hour) = (positions.len() as i32 + 10, now.map(Hour::from));
        let state_bonus = |at: usize| OPEN_BONUS * liveness(ledger.states[at].at(hour), hour);
        let mut priority: Vec<f32> = (0..)
            .zip(&similarity)
            .map(|(at, it)| {
                it - AGE_PENALTY * rough_ln(oldest_age - at as i32) + state_bonus(positions.start + at)
            })
            .collect();
        let mut triaged = None;
        for members in groups.iter() {
            let present = members.iter().copied().filter(|at| positions.contains(at));
            let size = present.clone().count();
            // A duplicate is as alive as its original.
            let bonus = SIZE_BONUS * rough_ln(size as i32) + state_bonus(members[0]);
            for at in present.filter(|_| size > 1) {
                priority[at - positions.start] += bonus - state_bonus(at);
                triaged = triaged.max(Some(at));
            }
        }

        Self {
            most_similar: best_first(&similarity, positions.start),
            most_like_title: best_first(&by_title.unwrap_or_default(), positions.start),
            highest_priority: best_first(&priority, positions.start),
            triaged,
            index,
            ledger,
            groups,
            query,
            now,
            scores,
            similarity,
        }
    }

    /// A report's state at the draft's time.
    pub fn state(&self, position: usize) -> State {
        self.ledger.states[position].at(self.now.map(Hour::from))
    }

    pub fn scores(&self, position: usize) -> Score {
        let (Scores { words, title_words, pairs, title_vector, whole_vector }, at) =
            (&self.scores, position - self.index.positions().start);
        Score {
            words: words[at],
            title_words: title_words[at],
            pairs: pairs[at],
            title_vector: title_vector[at],
            whole_vector: whole_vector[at],
        }
    }

    pub fn similarity(&self, position: usize) -> f32 {
        self.similarity[position - self.index.positions().start]
    }

    /// The reports of a group that the index holds.
    pub fn members<'b>(&'b self, position: &'b usize) -> impl Iterator<Item = usize> + Clone + 'b {
        self.groups.members(position).iter().copied().filter(|at| self.index.positions().contains(at))
    }

    /// How often reports like the draft were in a group, the most similar counting most.
    pub fn duplicate_rate_nearby(&self) -> f32 {
        let triaged = self.most_similar.iter().filter(|&&at| Some(at) <= self.triaged);
        let weighted =
            (10..).zip(triaged).map(|(rank, at)| (1.0 / rank as f32, self.members(at).count() > 1));
        let grouped = weighted.clone().map(|(weight, grouped)| weight * f32::from(grouped));
        ratio(grouped.sum(), weighted.map(|(weight, _)| weight).sum())
    }
}

fn now(index: &Index, ledger: &Ledger, query: &Query) -> Option<Timestamp> {
    let newest = index.newest()?;
    let latest = ledger.latest.map_or(newest, |it| it.start().max(newest)).checked_add(LONGEST_LULL).ok()?;
    // Where dates have no time of day, each draft would look like a second submission.
    Some(query.created.filter(|&now| now != newest).map_or(latest, |now| now.min(latest)))
}

/// Of every report, from one of its word scores and one of its cosines, with its pairs and its title's.
fn similarity(scores: &Scores, words: &[f32], cosines: &[f32]) -> Vec<f32> {
    let words = || words.iter().zip(&scores.pairs).map(|(words, pairs)| words + 0.3 * pairs);
    let vectors = cosines.iter().zip(&scores.title_vector).map(|(cosine, title)| cosine + 0.5 * title);
    // Floats that are not negative are ordered as their bits are, whose maximum is vectorised.
    let best_words = f32::from_bits(words().map(f32::to_bits).max().unwrap_or(0));
    let words_weight = WORDS_WEIGHT / best_words.max(1e-6);
    words().zip(vectors).map(|(words, vectors)| words_weight * words + VECTORS_WEIGHT * vectors).collect()
}

/// One while a report is open, and fading once it is resolved.
fn liveness(state: State, now: Option<Hour>) -> f32 {
    let fading = |(now, resolved): (Hour, Hour)| now.freshness_of(resolved, RESOLVED_HALF_LIFE);
    now.zip(state.resolved).map_or(state.is_open().into(), fading)
}

pub(super) fn ratio(part: f32, whole: f32) -> f32 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

/// The logarithm to within 0.06, read off the float's exponent and mantissa.
fn rough_ln(count: i32) -> f32 {
    ((count as f32).to_bits() as i32 - 1f32.to_bits() as i32) as f32
        * (std::f32::consts::LN_2 / (1 << 23) as f32)
}

/// The positions of the 200 highest values, which start at position `first`. Of equal ones the newer
/// comes first.
pub fn best_first(values: &[f32], first: usize) -> Vec<usize> {
    let order = |a: &(f32, usize), b: &(f32, usize)| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1));
    let (mut best, mut bar) = (Vec::with_capacity(2 * IN_VIEW), f32::NEG_INFINITY);
    for (at, &value) in values.iter().enumerate().rev() {
        if value > bar {
            best.push((value, first + at));
            if best.len() == 2 * IN_VIEW {
                bar = best.select_nth_unstable_by(IN_VIEW, order).1.0;
                best.truncate(IN_VIEW);
            }
        }
    }
    best.sort_unstable_by(order);
    best.into_iter().take(IN_VIEW).map(|(_, at)| at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_come_first_and_of_equals_the_newer() {
        let values: Vec<f32> = (0..5000).map(|at| (at * 37 % 101) as f32).collect();
        let mut sorted: Vec<usize> = (7..5007).rev().collect();
        sorted.sort_by(|a, b| values[b - 7].total_cmp(&values[a - 7]));
        assert_eq!(best_first(&values, 7), sorted[..IN_VIEW]);
    }

    #[test]
    fn the_rough_logarithm_is_near_the_true_one() {
        assert!((1..100_000).all(|count| (rough_ln(count) - (count as f32).ln()).abs() < 0.06));
    }
}
