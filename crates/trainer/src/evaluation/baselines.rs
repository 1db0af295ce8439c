//! What a tracker's own search would find.

use dejabug_core::Groups;
use dejabug_core::index::{Entry, Index};
use dejabug_core::rank::{MATCHES, Verdict, best_first};
use dejabug_core::text::Bag;

/// The weight of word pairs beside words in BM25F.
pub const PAIR_WEIGHT: f32 = 0.2;

/// The entries as a title search knows them.
pub fn titles_only(entries: &[Entry]) -> Vec<Entry> {
    let mut entries = entries.to_vec();
    entries.iter_mut().for_each(|entry| entry.terms = Bag::of_title(&entry.title));
    entries
}

/// The reports with the best word scores, one for each known group.
pub fn search(index: &Index, groups: &Groups, terms: &Bag, pair_weight: f32) -> Verdict {
    let [words, pairs] = index.word_scores(terms);
    let scores: Vec<f32> =
        words.iter().zip(pairs).map(|(words, pairs)| words + pair_weight * pairs).collect();
    let mut originals = std::collections::HashSet::new();
    let best = best_first(&scores, 0)
        .into_iter()
        .filter(|&at| scores[at] > 0.0 && originals.insert(groups.original(at)));
    Verdict { matches: best.take(MATCHES).map(|at| (at, scores[at])).collect(), ..Verdict::default() }
}
