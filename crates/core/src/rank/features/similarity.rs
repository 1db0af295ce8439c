//! How like the draft a group is.

use super::Feature;
use super::context::Context;
use super::overlap::{Overlap, Profile};
use crate::index::Entry;
use crate::rank::retrieval::Score;

type Measure = fn(&Pair) -> f32;

pub(super) const FEATURES: [Feature<Measure>; 25] = [
    ("words.bm25f_best", |it| it.best(|score| score.words).sqrt()),
    ("words.bm25f_mean", |it| it.mean(|score| score.words).sqrt()),
    ("words.title_bm25f_best", |it| it.best(|score| score.title_words).sqrt()),
    ("words.pairs_best", |it| it.best(|score| score.pairs).sqrt()),
    ("words.title_with_title", |it| it.overlap.cosines[0][0]),
    ("words.title_with_body", |it| it.overlap.cosines[0][1]),
    ("words.body_with_title", |it| it.body_weight() * it.overlap.cosines[1][0]),
    ("words.body_with_body", |it| it.body_weight() * it.overlap.cosines[1][1]),
    ("words.draft_covered", |it| it.overlap.draft_covered),
    ("words.report_covered", |it| it.overlap.report_covered),
    ("words.rarest_shared", |it| it.overlap.rarest),
    ("words.grams", |it| it.overlap.grams),
    ("words.draft_matched", |it| 1.0 - it.overlap.rarest_unmatched[0]),
    ("words.report_matched", |it| 1.0 - it.overlap.rarest_unmatched[1]),
    ("words.draft_covered_by_group", |it| it.covered_by_group()),
    ("comments.draft_covered", |it| it.context.profile.covered_by(&it.entry.comment_terms).sqrt()),
    ("vectors.titles", |it| it.context.retrieval.scores(it.closest).title_vector),
    ("vectors.wholes", |it| it.context.retrieval.scores(it.closest).whole_vector),
    ("vectors.titles_best", |it| it.best(|score| score.title_vector)),
    ("vectors.wholes_best", |it| it.best(|score| score.whole_vector)),
    ("vectors.titles_mean", |it| it.mean(|score| score.title_vector)),
    ("vectors.wholes_mean", |it| it.mean(|score| score.whole_vector)),
    ("vectors.title_with_whole", |it| it.context.title_vector.cosine(it.entry.whole_vector())),
    ("vectors.whole_with_title", |it| it.context.whole_vector.cosine(&it.entry.title_vector)),
    ("vectors.consensus", |it| it.context.consensus.cosine(it.entry.whole_vector())),
];

/// The draft beside a group's closest report.
pub(super) struct Pair<'a> {
    context: &'a Context<'a>,
    closest: usize,
    entry: &'a Entry,
    overlap: Overlap,
}

pub(super) fn measure(context: &Context, closest: usize) -> [f32; FEATURES.len()] {
    let index = context.retrieval.index;
    let entry = index.entry(closest);
    let overlap = context.profile.overlap(&Profile::new(index, &entry.title, &entry.terms), index);
    let pair = Pair { context, closest, entry, overlap };
    FEATURES.map(|(_, of)| of(&pair))
}

impl Pair<'_> {
    fn members(&self) -> impl Iterator<Item = usize> + Clone {
        self.context.retrieval.members(&self.closest)
    }

    fn body_weight(&self) -> f32 {
        self.context.retrieval.query.body_weight
    }

    fn best(&self, of: fn(Score) -> f32) -> f32 {
        self.members().map(|at| of(self.context.retrieval.scores(at))).fold(f32::MIN, f32::max)
    }

    fn mean(&self, of: fn(Score) -> f32) -> f32 {
        let sum: f32 = self.members().map(|at| of(self.context.retrieval.scores(at))).sum();
        sum / self.members().count() as f32
    }

    fn covered_by_group(&self) -> f32 {
        let index = self.context.retrieval.index;
        self.context.profile.title_covered(self.members().map(|at| &index.entry(at).terms))
    }
}
