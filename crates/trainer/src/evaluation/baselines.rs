//! What a tracker's own search would find.

use std::collections::HashSet;

use dejabug_core::Detector;
use dejabug_core::index::{Entry, Index};
use dejabug_core::rank::{MATCHES, best_first};
use dejabug_core::text::Bag;
use dejabug_report::Draft;

/// The weight of word pairs beside words in BM25F.
const PAIR_WEIGHT: f32 = 0.2;

/// The ids of the best reports with their scores, one for each known group.
pub type Found = Vec<(String, f32)>;

/// BM25F over titles, bodies and word pairs.
pub fn bm25f(detector: &Detector, draft: &Draft) -> Found {
    let terms = Bag::of(&detector.model().encoder.clean(draft));
    search(detector, detector.index(), &terms, PAIR_WEIGHT)
}

/// BM25 over the titles alone.
#[derive(Default)]
pub struct TitleSearch {
    index: Index,
    ids: HashSet<String>,
}

impl TitleSearch {
    /// Adds those of the entries that it lacks.
    pub fn add<'a>(&mut self, entries: impl Iterator<Item = &'a Entry>) {
        for entry in entries.filter(|entry| self.ids.insert(entry.id.clone())) {
            let mut entry = entry.clone();
            entry.terms = Bag::of_title(&entry.title);
            self.index.push(entry);
        }
    }

    pub fn search(&self, detector: &Detector, draft: &Draft) -> Found {
        search(detector, &self.index, &Bag::of_title(&detector.model().encoder.clean(draft).title), 0.0)
    }
}

fn search(detector: &Detector, index: &Index, terms: &Bag, pair_weight: f32) -> Found {
    let [words, pairs] = index.word_scores(terms, 1.0);
    let scores: Vec<f32> =
        words.iter().zip(pairs).map(|(words, pairs)| words + pair_weight * pairs).collect();
    let best = best_first(&scores, 0).into_iter().map(|at| (&index.entry(at).id, scores[at]));
    let mut originals = HashSet::new();
    let mut is_first =
        |id| detector.position(id).is_some_and(|at| originals.insert(detector.groups().original(at)));
    best.filter(|&(id, score)| score > 0.0 && is_first(id))
        .take(MATCHES)
        .map(|(id, score)| (id.clone(), score))
        .collect()
}
