//! The reports that a draft is checked against, scored by their words and by their vectors.

mod entry;
mod lexicon;
mod postings;
mod vector;

use std::collections::VecDeque;
use std::ops::Range;

use dejabug_report::{Draft, prefix};
use jiff::Timestamp;

use crate::encoder::Query;
use crate::text::{Bag, TITLE_LIMIT, Term, Text};
pub use entry::Entry;
use lexicon::Lexicon;
use postings::Postings;
pub use vector::{PackedVector, QueryVector, dot, mean_direction};

/// How like a draft each report is, in the order of [`Index::positions`], by the measures that are
/// cheap enough to take of every report.
#[derive(Debug)]
pub struct Scores {
    /// BM25F over words, from 0 to 1.
    pub words: Vec<f32>,
    /// The same over the words of the draft's title alone.
    pub title_words: Vec<f32>,
    /// BM25F over word pairs, from 0 to 1.
    pub pairs: Vec<f32>,
    /// The cosine of the titles' vectors.
    pub title_vector: Vec<f32>,
    /// The cosine of the whole texts' vectors.
    pub whole_vector: Vec<f32>,
}

/// An unbroken stretch of a tracker's history. It grows backwards as older segments arrive, and
/// forwards as reports are added.
#[derive(Debug, Default)]
pub struct Index {
    first: usize,
    entries: VecDeque<Entry>,
    /// The entries' vectors again, side by side for the scan.
    title_vectors: VecDeque<PackedVector>,
    whole_vectors: VecDeque<PackedVector>,
    bodies: usize,
    newest: Option<Timestamp>,
    postings: Postings,
    lexicon: Lexicon,
}

impl Index {
    /// An empty index that the `count` reports of a bundle will be put in front of.
    pub fn after(count: usize) -> Self {
        Self {
            first: count,
            entries: VecDeque::with_capacity(count),
            title_vectors: VecDeque::with_capacity(count),
            whole_vectors: VecDeque::with_capacity(count),
            ..Self::default()
        }
    }

    /// The positions of the reports that it holds.
    pub fn positions(&self) -> Range<usize> {
        self.first..self.first + self.entries.len()
    }

    /// The report at a position within [`Self::positions`].
    pub fn entry(&self, position: usize) -> &Entry {
        &self.entries[position - self.first]
    }

    /// All its reports, oldest first.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> + ExactSizeIterator {
        self.entries.iter()
    }

    /// The positions of the reports that have `term`, in no order.
    pub(crate) fn positions_with(&self, term: Term) -> impl Iterator<Item = usize> {
        self.postings.positions(term)
    }

    pub(crate) fn into_entries(self) -> Vec<Entry> {
        self.entries.into()
    }

    /// Puts another entry in the place of the one at `position`, and returns that.
    pub(crate) fn replace(&mut self, position: usize, entry: Entry) -> Entry {
        let at = position - self.first;
        self.postings.remove(position, &self.entries[at].terms, &self.entries[at].comment_terms);
        self.lexicon.remove(&self.entries[at].title);
        self.bodies -= usize::from(self.entries[at].whole_vector.is_some());
        self.note(position, &entry);
        (self.title_vectors[at], self.whole_vectors[at]) = (entry.title_vector, *entry.whole_vector());
        std::mem::replace(&mut self.entries[at], entry)
    }

    /// Adds a report that is newer than all others.
    pub fn push(&mut self, entry: Entry) {
        self.note(self.positions().end, &entry);
        self.title_vectors.push_back(entry.title_vector);
        self.whole_vectors.push_back(*entry.whole_vector());
        self.entries.push_back(entry);
    }

    /// Adds the reports, oldest first, that come right before the ones it holds.
    pub(crate) fn prepend(&mut self, entries: Vec<Entry>) {
        for entry in entries.into_iter().rev() {
            self.first -= 1;
            self.note(self.first, &entry);
            self.title_vectors.push_front(entry.title_vector);
            self.whole_vectors.push_front(*entry.whole_vector());
            self.entries.push_front(entry);
        }
    }

    fn note(&mut self, position: usize, entry: &Entry) {
        self.postings.add(position, &entry.terms, &entry.comment_terms);
        self.lexicon.add(&entry.title);
        self.bodies += usize::from(entry.whole_vector.is_some());
        self.newest = self.newest.max(entry.created);
    }

    /// When the newest report was filed.
    pub fn newest(&self) -> Option<Timestamp> {
        self.newest
    }

    /// How much a match on each term says: its inverse document frequency.
    pub fn idfs(&self, terms: impl Iterator<Item = Term>) -> Vec<f32> {
        self.postings.idfs(terms)
    }

    /// How many reports have `term`.
    pub fn frequency(&self, term: Term) -> usize {
        self.postings.frequency(term)
    }

    /// The share of a title's words that no report has.
    pub fn unknown_share(&self, terms: &Bag) -> f32 {
        self.rare_share(terms, 0)
    }

    /// The share of a title's words that at most so many reports have.
    pub fn rare_share(&self, terms: &Bag, reports: usize) -> f32 {
        let words = terms.words().filter(|it| it.title() > 0);
        words.clone().filter(|it| self.frequency(it.term()) <= reports).count() as f32
            / words.count().max(1) as f32
    }

    /// Mends the typos of a draft's title, and finishes its last word. A word that any report has is
    /// left alone.
    pub(crate) fn respell(&self, draft: Draft) -> Draft {
        let mend = |chunk: &str| {
            let word = chunk.trim_end();
            let is_unknown = self.unknown_share(&Bag::of_title(word)) > 0.0;
            let word = (is_unknown && word.chars().all(char::is_alphabetic)).then(|| Text::folded(word))?;
            let completion = self.lexicon.completion(&word).filter(|_| !chunk.ends_with(char::is_whitespace));
            completion.or_else(|| self.lexicon.correction(&word)).map(|word| format!("{word} "))
        };
        let chunks = prefix(&draft.title, 2 * TITLE_LIMIT).split_inclusive(char::is_whitespace);
        let title = chunks.map(|chunk| mend(chunk).unwrap_or_else(|| chunk.to_owned())).collect();
        Draft { title, ..draft }
    }

    /// BM25F of every report over words, and over word pairs. The terms of the body count by `body_weight`.
    pub fn word_scores(&self, terms: &Bag, body_weight: f32) -> [Vec<f32>; 2] {
        [false, true].map(|pairs| self.postings.bm25f(terms, body_weight, pairs, self.first))
    }

    /// All scores of every report.
    pub fn scores(&self, query: &Query) -> Scores {
        let scan = |vector: &[f32], vectors: &VecDeque<PackedVector>| -> Vec<f32> {
            let vector = QueryVector::new(vector);
            let mut cosines = Vec::with_capacity(vectors.len());
            for half in <[_; 2]>::from(vectors.as_slices()) {
                cosines.extend(half.iter().map(|other| vector.cosine(other)));
            }
            cosines
        };
        let [words, pairs] = self.word_scores(&query.terms, query.body_weight);
        let title_words = if query.has_body() {
            self.postings.bm25f(&query.terms, 0.0, false, self.first)
        } else {
            words.clone()
        };
        let title_vector = scan(&query.title_vector, &self.title_vectors);
        let whole_vector = if query.has_body() || self.bodies > 0 {
            scan(&query.whole_vector, &self.whole_vectors)
        } else {
            title_vector.clone()
        };
        Scores { words, title_words, pairs, title_vector, whole_vector }
    }
}
