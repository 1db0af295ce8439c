use rustc_hash::FxHashMap;
use wide::f32x4;

use crate::text::{Bag, Term};

/// A word in a title counts as this many in a body.
const TITLE_WEIGHT: f32 = 3.0;
/// One that only comments have counts as this many.
const COMMENT_WEIGHT: f32 = 0.6;
/// BM25's `k1`: the weighted count at which a term has half its full score.
const SATURATION: f32 = 2.0;
/// BM25's `b` for titles and bodies: how far a count is scaled by its field's length.
const LENGTH_EFFECT: [f32; 2] = [0.5, 0.85];

/// A report's position in the upper 24 bits, then the term's counts in its title and its body. Both
/// are zero if only its comments have the term.
#[derive(Clone, Copy, Debug)]
struct Posting(u32);

/// For each term, the reports that have it.
#[derive(Debug, Default)]
pub(super) struct Postings {
    /// Of words, and of pairs. A check looks up thousands of words, which is quicker in a table of their own.
    lists: [FxHashMap<Term, Vec<Posting>>; 2],
    /// Words in the title and in the body, by position.
    lengths: Vec<[f32; 2]>,
    total_lengths: [f64; 2],
    reports: usize,
}

impl Postings {
    pub fn add(&mut self, position: usize, terms: &Bag, comment_terms: &Bag) {
        let own = terms.iter().map(|it| (it.term(), it.title() << 4 | it.body()));
        for (term, counts) in own.chain(comment_terms.iter().map(|it| (it.term(), 0))) {
            let posting = Posting((position as u32) << 8 | u32::from(counts));
            self.lists[usize::from(term.is_pair())].entry(term).or_default().push(posting);
        }
        let lengths = terms.lengths();
        self.lengths.resize(self.lengths.len().max(position + 1), [0.0; 2]);
        self.lengths[position] = lengths;
        self.total_lengths = [0, 1].map(|field| self.total_lengths[field] + f64::from(lengths[field]));
        self.reports += 1;
    }

    pub fn remove(&mut self, position: usize, terms: &Bag, comment_terms: &Bag) {
        for it in terms.iter().chain(comment_terms.iter()) {
            if let Some(list) = self.lists[usize::from(it.term().is_pair())].get_mut(&it.term()) {
                list.retain(|posting| posting.0 as usize >> 8 != position);
            }
        }
        let lengths = self.lengths[position];
        self.total_lengths = [0, 1].map(|field| self.total_lengths[field] - f64::from(lengths[field]));
        self.reports -= 1;
    }

    pub fn positions(&self, term: Term) -> impl Iterator<Item = usize> {
        self.list(term).iter().map(|posting| posting.0 as usize >> 8)
    }

    fn list(&self, term: Term) -> &[Posting] {
        self.lists[usize::from(term.is_pair())].get(&term).map_or(&[], Vec::as_slice)
    }

    pub fn frequency(&self, term: Term) -> usize {
        self.list(term).len()
    }

    /// All are looked up before any is worked on, so that the lookups wait for memory together.
    pub fn idfs(&self, terms: impl Iterator<Item = Term>) -> Vec<f32> {
        let mut values = Vec::with_capacity(terms.size_hint().1.unwrap_or(0));
        values.extend(terms.map(|term| self.frequency(term) as f32));
        for some in values.chunks_mut(4) {
            let idfs = ((self.reports as f32 + 1.0) / (f32x4::from(&*some) + 0.5)).ln();
            some.copy_from_slice(&idfs.as_array()[..some.len()]);
        }
        values
    }

    /// The score of each report from position `first`, over either the query's word pairs or its
    /// words, of which those of its body count by `body_weight`. A report with all of them, many times
    /// over, would score one.
    pub fn bm25f(&self, query: &Bag, body_weight: f32, pairs: bool, first: usize) -> Vec<f32> {
        let terms =
            query.iter().filter(|it| it.term().is_pair() == pairs && (it.title() > 0 || body_weight > 0.0));
        let weights: Vec<(Term, f32)> = (terms.clone().zip(self.idfs(terms.map(|it| it.term()))))
            .map(|(it, idf)| {
                let count = TITLE_WEIGHT * f32::from(it.title()) + body_weight * f32::from(it.body());
                (it.term(), count / (SATURATION + count) * idf)
            })
            .collect();
        let total: f32 = weights.iter().map(|(_, weight)| weight).sum();
        let slopes = [0, 1].map(|field| {
            LENGTH_EFFECT[field] / (self.total_lengths[field] / self.reports as f64).max(1.0) as f32
        });

        let mut scores = vec![0.0; self.reports];
        for (term, weight) in weights {
            let share = weight / total;
            for &Posting(posting) in self.list(term) {
                let (position, in_title, in_body) = (posting as usize >> 8, posting >> 4 & 15, posting & 15);
                let scale =
                    |field: usize| 1.0 - LENGTH_EFFECT[field] + slopes[field] * self.lengths[position][field];
                // Each count over its field's scale, on a common denominator, for one division in all.
                let count = TITLE_WEIGHT * in_title as f32 * scale(1) + in_body as f32 * scale(0);
                let count = if count > 0.0 { count } else { COMMENT_WEIGHT * scale(0) * scale(1) };
                scores[position - first] += share * count / (SATURATION * scale(0) * scale(1) + count);
            }
        }
        scores
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Text;

    fn scores(query: &str, reports: &[(&str, &str)]) -> Vec<f32> {
        let bag = |title: &str, body: &str| Bag::of(&Text { title: title.into(), body: body.into() });
        let mut postings = Postings::default();
        for (position, (title, body)) in reports.iter().enumerate() {
            postings.add(position, &bag(title, body), &Bag::default());
        }
        postings.bm25f(&bag(query, ""), 1.0, false, 0)
    }

    #[test]
    fn a_rare_word_outweighs_a_common_one() {
        let scores = scores("printer crash", &[("printer", ""), ("crash", ""), ("crash", ""), ("login", "")]);
        assert!(scores[0] > scores[1] && scores[1] > 0.0 && scores[3] == 0.0, "{scores:?}");
    }

    #[test]
    fn a_title_outweighs_a_body() {
        let scores = scores("printer", &[("printer", "login"), ("login", "printer")]);
        assert_eq!(scores, [3.0 / 5.0, 1.0 / 3.0]);
    }
}
