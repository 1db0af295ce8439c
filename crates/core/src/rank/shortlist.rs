use rustc_hash::FxHashSet;

use super::features::{Context, Features};
use crate::Groups;
use crate::index::{Index, Scores};
use crate::model::Query;

/// Groups that each way of ordering the reports puts on the shortlist.
const GROUPS_A_LIST: usize = 40;
/// The reports looked through to find that many groups, since a group may have dozens.
const REPORTS_A_LIST: usize = 4 * GROUPS_A_LIST;
/// What a report loses in the second ordering as its age grows by a factor of e...
const AGE_PENALTY: f32 = 0.05;
/// ...and what it gains as its group does.
const SIZE_BONUS: f32 = 0.08;

/// A duplicate group that the draft may belong to.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The position of the group's report that is most like the draft.
    pub closest: usize,
    /// What the ranker is told about it.
    pub features: Features,
}

/// The groups most like the draft, and those that are likeliest once age and size count too.
pub fn shortlist(index: &Index, groups: &Groups, query: &Query) -> Vec<Candidate> {
    let positions = index.positions();
    let scores = index.scores(query);
    let best_words = scores.iter().map(word_score).fold(f32::MIN_POSITIVE, f32::max);
    let likeness: Vec<f32> = (scores.iter())
        .map(|it| 0.5 * word_score(it) / best_words + 0.6 * it.whole_vector + 0.3 * it.title_vector)
        .collect();

    let mut promise: Vec<f32> = (positions.clone().zip(&likeness))
        .map(|(at, likeness)| likeness - AGE_PENALTY * ((positions.end - at + 10) as f32).ln())
        .collect();
    for members in groups.iter() {
        let present = members.iter().filter(|at| positions.contains(at));
        let bonus = SIZE_BONUS * (present.clone().count() as f32).ln();
        present.for_each(|at| promise[at - positions.start] += bonus);
    }

    let mut originals = FxHashSet::default();
    let mut closest = Vec::new();
    for order in [&likeness, &promise] {
        let mut listed = FxHashSet::default();
        let best = best_first(order).map(|at| groups.original(at + positions.start));
        for original in best.filter(|&it| listed.insert(it)).take(GROUPS_A_LIST) {
            if originals.insert(original) {
                let present = groups.members(&original).iter().copied().filter(|at| positions.contains(at));
                let likeness = |at: &usize| likeness[at - positions.start];
                closest.extend(present.max_by(|a, b| likeness(a).total_cmp(&likeness(b))));
            }
        }
    }

    let features = Context::new(index, groups, query, &scores).describe(&closest);
    closest.into_iter().zip(features).map(|(closest, features)| Candidate { closest, features }).collect()
}

fn word_score(scores: &Scores) -> f32 {
    scores.words + 0.3 * scores.pairs
}

/// The places of the highest values. Of equal ones the later, and so newer, comes first.
fn best_first(values: &[f32]) -> impl Iterator<Item = usize> {
    let order = |a: &(f32, usize), b: &(f32, usize)| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1));
    let mut ranked: Vec<(f32, usize)> = values.iter().copied().zip(0..).collect();
    if ranked.len() > REPORTS_A_LIST {
        ranked.select_nth_unstable_by(REPORTS_A_LIST, order);
        ranked.truncate(REPORTS_A_LIST);
    }
    ranked.sort_unstable_by(order);
    ranked.into_iter().map(|(_, at)| at)
}
