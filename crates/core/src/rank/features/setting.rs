//! The draft and its whole shortlist. Nothing here may drift as a tracker grows, as its size does: the
//! ranker would carry the history's trend into the future.

use super::Feature;
use super::context::Context;
use crate::ledger::State;

type Measure = fn(&Context) -> f32;

pub(super) const FEATURES: [Feature<Measure>; 15] = [
    ("length.draft_title", |it| it.retrieval.query.terms.lengths()[0].ln_1p() - 2.0),
    ("length.draft_body", |it| it.retrieval.query.terms.lengths()[1].ln_1p() / 5.0),
    ("length.body_weight", |it| it.retrieval.query.body_weight),
    // It has faded before a tracker has links enough to adapt the ranker.
    ("length.young_tracker", |it| 100.0 / (100 + it.retrieval.index.positions().len()) as f32),
    ("words.title_weight", |it| it.profile.title_weight.ln_1p() - 3.5),
    ("words.unknown", |it| it.retrieval.index.unknown_share(&it.retrieval.query.terms)),
    ("words.neighbours", |it| mean(it, |at| it.retrieval.scores(at).words.sqrt())),
    ("vectors.neighbours_titles", |it| mean(it, |at| it.retrieval.scores(at).title_vector)),
    ("vectors.neighbours_wholes", |it| mean(it, |at| it.retrieval.scores(at).whole_vector)),
    ("time.neighbours_age", |it| mean(it, |at| it.age(at))),
    ("groups.neighbours_size", |it| mean(it, |at| (it.retrieval.members(&at).count() as f32).ln())),
    ("groups.duplicate_rate", |it| it.retrieval.duplicate_rate_nearby().sqrt()),
    ("state.open_share", |it| share(it, State::is_open)),
    ("state.known_share", |it| share(it, |state| state.status.is_some())),
    ("comments.known_share", |it| share(it, |state| state.comments > 0)),
];

/// Of the shortlisted groups.
fn share(context: &Context, holds: fn(State) -> bool) -> f32 {
    context.shortlist.iter().filter(|&&at| holds(context.state_of_group(at))).count() as f32
        / context.shortlist.len() as f32
}

/// Over the neighbours.
fn mean(context: &Context, of: impl Fn(usize) -> f32) -> f32 {
    context.neighbours.iter().map(|&at| of(at)).sum::<f32>() / context.neighbours.len() as f32
}
