//! What speaks for each of the tracker's components. It is all read off the index, so an update teaches it.

use super::retrieval::{Retrieval, ratio};
use crate::text::Bag;

/// The components that are ranked.
const SHORTLIST: usize = 12;
/// The newest reports whose words vote. Older ones were filed under another layout of the product.
const HORIZON: usize = 20_000;
/// A word of the body votes only if at most one report in so many has it. The others take long and say little.
const RARE_ONE_IN: usize = 20;
/// A word counts as if so many reports of no component had it too, so that one report decides nothing.
const DOUBT: f32 = 2.0;
/// By how much a neighbour's similarity falls as its vote does by a factor of e: sharply, and softly.
const TEMPERATURES: [f32; 2] = [0.04, 0.12];
/// The reports of the last days, and of the last months.
const LATELY: [usize; 2] = [100, 1000];

type Measure = fn(&Evidence) -> f32;

const FEATURES: [(&str, Measure); 16] = [
    ("component.nearest_votes", |it| log_share(it.own.neighbours[0], it.all.neighbours[0])),
    ("component.neighbours_votes", |it| log_share(it.own.neighbours[1], it.all.neighbours[1])),
    ("component.recent_votes", |it| log_share(it.own.neighbours[2], it.all.neighbours[2])),
    ("component.closest", |it| 2.0 * (it.own.closest - it.all.closest).max(-0.5)),
    ("component.last_days", |it| log_share(it.own.reports[0], it.all.reports[0])),
    ("component.last_months", |it| log_share(it.own.reports[1], it.all.reports[1])),
    ("component.ever", |it| log_share(it.own.reports[2], it.all.reports[2])),
    ("component.title_odds", |it| (it.own.words[0].odds - it.all.words[0].odds) / 2.0),
    ("component.title_votes", |it| it.own.words[0].votes.sqrt()),
    ("component.title_surest", |it| it.own.words[0].surest),
    ("component.body_odds", |it| it.body_weight * (it.own.words[1].odds - it.all.words[1].odds) / 4.0),
    ("component.body_votes", |it| it.body_weight * it.own.words[1].votes.sqrt() / 2.0),
    ("component.body_surest", |it| it.body_weight * it.own.words[1].surest),
    ("component.named_in_title", |it| it.named[0]),
    ("component.named_in_body", |it| it.named[1]),
    ("component.body_weight", |it| it.body_weight),
];

/// A component that the draft may be filed under.
#[derive(Clone, Debug)]
pub struct ComponentCandidate {
    /// As the tracker spells it.
    pub name: String,
    /// What the ranker is told about it, roughly within -1 and 1.
    pub features: [f32; Self::FEATURES],
}

impl ComponentCandidate {
    /// How many features it has.
    pub const FEATURES: usize = FEATURES.len();

    pub(super) fn feature_names() -> [&'static str; Self::FEATURES] {
        FEATURES.map(|(name, _)| name)
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    /// The votes of the reports like the draft: at each temperature, and with the recent counting most.
    neighbours: [f32; 3],
    /// The highest similarity among them.
    closest: f32,
    /// Its reports in each stretch of [`LATELY`], and within the horizon.
    reports: [f32; 3],
    /// From the draft's title, and from its body.
    words: [WordVotes; 2],
}

/// What the draft's words say, each by the share of its reports that are of the component.
#[derive(Clone, Copy, Default)]
struct WordVotes {
    /// Naive Bayes, over the root of the number of words since they are not independent.
    odds: f32,
    /// The sum of the squared shares, in which a word of all components counts little.
    votes: f32,
    /// The highest share.
    surest: f32,
}

struct Evidence<'a> {
    own: &'a Tally,
    /// The sum over all components, or for a similarity and odds the highest.
    all: &'a Tally,
    /// The share of its name's words that are in the draft's title, and in its body.
    named: [f32; 2],
    body_weight: f32,
}

/// The likeliest components. A tracker that has only one needs no help.
pub(super) fn describe(retrieval: &Retrieval) -> Vec<ComponentCandidate> {
    let Retrieval { ledger, query, .. } = retrieval;
    if ledger.components.len() < 2 {
        return Vec::new();
    }
    let (mut tallies, mut all) = (vec![Tally::default(); ledger.components.len()], Tally::default());
    count_reports(retrieval, &mut tallies, &mut all);
    poll_neighbours(retrieval, &mut tallies, &mut all);
    poll_words(retrieval, &mut tallies, &mut all);

    let promise = |it: &Tally| {
        ratio(it.neighbours[1], all.neighbours[1])
            + ratio(it.reports[1], all.reports[1]) / 2.0
            + it.words[0].votes
    };
    let mut best = Vec::from_iter(ledger.components.iter().zip(&tallies).filter(|it| promise(it.1) > 0.0));
    best.sort_by(|a, b| promise(b.1).total_cmp(&promise(a.1)).then(a.0.cmp(b.0)));
    let candidate = |&(name, own): &(&String, &Tally)| {
        let words = Bag::of_title(name);
        let found = || words.words().filter_map(|it| query.terms.find(it.term()));
        let named = [found().filter(|it| it.title() > 0).count(), found().filter(|it| it.body() > 0).count()];
        let named = named.map(|count| ratio(count as f32, words.words().count() as f32));
        let evidence = Evidence { own, all: &all, named, body_weight: query.body_weight };
        ComponentCandidate { name: name.clone(), features: FEATURES.map(|(_, of)| of(&evidence)) }
    };
    best.iter().take(SHORTLIST).map(candidate).collect()
}

fn component(retrieval: &Retrieval, at: usize) -> Option<usize> {
    retrieval.ledger.states[at].component.map(usize::from)
}

fn count_reports(retrieval: &Retrieval, tallies: &mut [Tally], all: &mut Tally) {
    let newest_first =
        retrieval.index.positions().rev().take(HORIZON).filter_map(|at| component(retrieval, at));
    for (rank, number) in newest_first.enumerate() {
        for stretch in LATELY.partition_point(|&end| end <= rank)..=LATELY.len() {
            tallies[number].reports[stretch] += 1.0;
            all.reports[stretch] += 1.0;
        }
    }
}

fn poll_neighbours(retrieval: &Retrieval, tallies: &mut [Tally], all: &mut Tally) {
    for &at in &retrieval.most_similar {
        let Some(number) = component(retrieval, at) else { continue };
        let (tally, similarity) = (&mut tallies[number], retrieval.similarity(at));
        (tally.closest, all.closest) = (tally.closest.max(similarity), all.closest.max(similarity));
        let [sharp, soft] = TEMPERATURES.map(|it| ((similarity - all.closest) / it).exp());
        let age = (retrieval.index.positions().end - at) as f32 / LATELY[1] as f32;
        for (kind, vote) in [sharp, soft, soft / (0.3 + age)].into_iter().enumerate() {
            tally.neighbours[kind] += vote;
            all.neighbours[kind] += vote;
        }
    }
}

fn poll_words(retrieval: &Retrieval, tallies: &mut [Tally], all: &mut Tally) {
    let Retrieval { index, query, .. } = retrieval;
    let (first, rare) =
        (index.positions().end.saturating_sub(HORIZON), index.positions().len() / RARE_ONE_IN + 10);
    let (mut counts, mut voters) = (vec![0.0f32; tallies.len()], [1.0f32; 2]);
    for it in query.terms.iter().filter(|it| it.title() > 0 || index.frequency(it.term()) <= rare) {
        let (field, mut total) = (usize::from(it.title() == 0), 0.0);
        for number in index
            .positions_with(it.term())
            .filter(|&at| at >= first)
            .filter_map(|at| component(retrieval, at))
        {
            counts[number] += 1.0;
            total += 1.0;
        }
        voters[field] += f32::from(total > 0.0);
        for (tally, count) in tallies.iter_mut().zip(&mut counts).filter(|it| *it.1 > 0.0) {
            let (count, votes) = (std::mem::take(count), &mut tally.words[field]);
            let share = count / (total + DOUBT);
            votes.odds += (count / DOUBT * all.reports[2] / tally.reports[2]).ln_1p();
            votes.votes += share * share;
            votes.surest = votes.surest.max(share);
        }
    }
    for (tally, field) in (0..tallies.len()).flat_map(|number| [(number, 0), (number, 1)]) {
        let odds = &mut tallies[tally].words[field].odds;
        *odds /= voters[field].sqrt();
        all.words[field].odds = all.words[field].odds.max(*odds);
    }
}

fn log_share(part: f32, whole: f32) -> f32 {
    (ratio(part, whole) + 0.003).ln() / 3.0 + 1.0
}
