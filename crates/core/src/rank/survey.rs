use super::Signal;
use super::overlap::ratio;
use crate::Groups;
use crate::index::{Index, Scores};
use crate::model::Query;

/// The likest reports that are kept in view, and the most promising. A group may have dozens.
const IN_VIEW: usize = 200;
/// What a report loses in promise as its age grows by a factor of e...
const AGE_PENALTY: f32 = 0.05;
/// ...and what it gains as its group does.
const SIZE_BONUS: f32 = 0.08;

/// One look at every report: how like the draft it is, and how promising once its age and its
/// group's size count too.
pub(super) struct Survey<'a> {
    pub index: &'a Index,
    pub groups: &'a Groups,
    pub query: &'a Query,
    /// The positions of the reports that are most like the draft, likest first.
    pub likest: Vec<usize>,
    /// The positions of the most promising ones.
    pub most_promising: Vec<usize>,
    /// The position of the newest report in a group. Later ones may only be waiting for their links.
    pub triaged: usize,

    without: Option<Signal>,
    scores: Vec<Scores>,
    likeness: Vec<f32>,
}

impl<'a> Survey<'a> {
    pub fn new(index: &'a Index, groups: &'a Groups, query: &'a Query, without: Option<Signal>) -> Self {
        let positions = index.positions();
        let weight = |signal, weight: f32| if without == Some(signal) { 0.0 } else { weight };
        let scores = index.scores(query);
        let words = |it: &Scores| it.words + 0.3 * it.pairs;
        let words_weight = weight(Signal::Words, 0.5) / scores.iter().map(words).fold(1e-6, f32::max);
        let vectors_weight = weight(Signal::Vectors, 0.6);
        let likeness: Vec<f32> = (scores.iter())
            .map(|it| words_weight * words(it) + vectors_weight * (it.whole_vector + 0.5 * it.title_vector))
            .collect();

        let age_penalty =
            |at: usize| weight(Signal::Time, AGE_PENALTY) * ((positions.end - at + 10) as f32).ln();
        let mut promise: Vec<f32> =
            positions.clone().zip(&likeness).map(|(at, it)| it - age_penalty(at)).collect();
        let mut triaged = positions.start;
        for members in groups.iter() {
            let present = members.iter().copied().filter(|at| positions.contains(at));
            let size = present.clone().count();
            for at in present.filter(|_| size > 1) {
                promise[at - positions.start] += SIZE_BONUS * (size as f32).ln();
                triaged = triaged.max(at);
            }
        }

        Self {
            likest: best_first(&likeness, positions.start),
            most_promising: best_first(&promise, positions.start),
            triaged,

            index,
            groups,
            query,
            without,
            scores,
            likeness,
        }
    }

    pub fn scores(&self, position: usize) -> Scores {
        self.scores[position - self.index.positions().start]
    }

    pub fn likeness(&self, position: usize) -> f32 {
        self.likeness[position - self.index.positions().start]
    }

    /// The reports of a group that the index holds.
    pub fn members<'b>(&'b self, position: &'b usize) -> impl Iterator<Item = usize> + 'b {
        self.groups.members(position).iter().copied().filter(|at| self.index.positions().contains(at))
    }

    /// How often reports like the draft were in a group, the likest counting most.
    pub fn duplicate_rate_nearby(&self) -> f32 {
        let triaged = self.likest.iter().filter(|&&at| at <= self.triaged);
        let weighted =
            (10..).zip(triaged).map(|(rank, at)| (1.0 / rank as f32, self.members(at).count() > 1));
        let grouped = weighted.clone().map(|(weight, grouped)| weight * f32::from(grouped));
        ratio(grouped.sum(), weighted.map(|(weight, _)| weight).sum())
    }

    /// A measure's value, or zero if its signal is left out.
    pub fn sense(&self, (signal, value): (Signal, f32)) -> f32 {
        if self.without == Some(signal) { 0.0 } else { value }
    }
}

/// The positions of the 200 highest values, which start at position `first`. Of equal ones the newer
/// comes first.
pub fn best_first(values: &[f32], first: usize) -> Vec<usize> {
    let order = |a: &(f32, usize), b: &(f32, usize)| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1));
    let mut ranked: Vec<(f32, usize)> = values.iter().copied().zip(first..).collect();
    if ranked.len() > IN_VIEW {
        ranked.select_nth_unstable_by(IN_VIEW, order);
        ranked.truncate(IN_VIEW);
    }
    ranked.sort_unstable_by(order);
    ranked.into_iter().map(|(_, at)| at).collect()
}
