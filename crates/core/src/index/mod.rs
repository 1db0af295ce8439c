//! The reports that a draft is checked against, scored by their words and by their vectors.

mod lexicon;
mod postings;
mod vector;

use std::collections::VecDeque;
use std::ops::Range;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::model::Query;
use crate::text::{Bag, TITLE_LIMIT, Term, prefix};
use crate::{Draft, Report};
use lexicon::Lexicon;
use postings::Postings;
pub use vector::{PackedVector, QueryVector};

/// What is kept of a report. Of its body that is hashed terms and a vector, never text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The report's id in its tracker.
    pub id: String,
    /// Its cleaned title.
    pub title: String,
    /// Its page in the tracker.
    pub url: Option<String>,
    /// When it was filed.
    #[serde(with = "jiff::fmt::serde::timestamp::second::optional")]
    pub created: Option<Timestamp>,
    /// The terms of its title and body.
    pub terms: Bag,
    title_vector: PackedVector,
    /// None without a body, where it would repeat the title's.
    whole_vector: Option<PackedVector>,
}

impl Entry {
    /// The entry of a report that was encoded as `query`.
    pub fn new(report: &Report, query: &Query) -> Self {
        Self {
            id: report.id.clone(),
            title: query.text.title.clone(),
            url: report.url.clone(),
            created: report.created,
            terms: query.terms.clone(),
            title_vector: PackedVector::new(&query.title_vector),
            whole_vector: query.has_body().then(|| PackedVector::new(&query.whole_vector)),
        }
    }

    /// The vector of its title.
    pub fn title_vector(&self) -> &PackedVector {
        &self.title_vector
    }

    /// The vector of its title and body.
    pub fn whole_vector(&self) -> &PackedVector {
        self.whole_vector.as_ref().unwrap_or(&self.title_vector)
    }
}

/// How like a draft one report is, by the measures that are cheap enough to take of every report.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scores {
    /// BM25F over words, from 0 to 1.
    pub words: f32,
    /// BM25F over word pairs, from 0 to 1.
    pub pairs: f32,
    /// The cosine of the titles' vectors.
    pub title_vector: f32,
    /// The cosine of the whole texts' vectors.
    pub whole_vector: f32,
}

/// An unbroken stretch of a tracker's history. It grows backwards as older segments arrive, and
/// forwards as reports are added.
#[derive(Debug, Default)]
pub struct Index {
    first: usize,
    entries: VecDeque<Entry>,
    postings: Postings,
    lexicon: Lexicon,
}

impl Index {
    /// An empty index that the `count` reports of a bundle will be put in front of.
    pub fn after(count: usize) -> Self {
        Self { first: count, ..Self::default() }
    }

    /// The positions of the reports that it holds.
    pub fn positions(&self) -> Range<usize> {
        self.first..self.first + self.entries.len()
    }

    /// The report at a position within [`Self::positions`].
    pub fn entry(&self, position: usize) -> &Entry {
        &self.entries[position - self.first]
    }

    /// Adds a report that is newer than all others.
    pub fn push(&mut self, entry: Entry) {
        self.postings.add(self.positions().end, &entry.terms);
        self.lexicon.add(&entry.title);
        self.entries.push_back(entry);
    }

    /// Adds the reports, oldest first, that come right before the ones it holds.
    pub(crate) fn prepend(&mut self, entries: Vec<Entry>) {
        for entry in entries.into_iter().rev() {
            self.first -= 1;
            self.postings.add(self.first, &entry.terms);
            self.lexicon.add(&entry.title);
            self.entries.push_front(entry);
        }
    }

    /// When the newest report was filed.
    pub fn newest(&self) -> Option<Timestamp> {
        self.entries.back()?.created
    }

    /// How much a match on `term` says: its inverse document frequency.
    pub fn rarity(&self, term: Term) -> f32 {
        self.postings.rarity(term)
    }

    /// How many reports have `term`.
    pub fn frequency(&self, term: Term) -> usize {
        self.postings.frequency(term)
    }

    /// The share of a title's words that no report has.
    pub fn unknown_share(&self, terms: &Bag) -> f32 {
        let words = terms.words().filter(|it| it.title > 0);
        words.clone().filter(|it| self.frequency(it.term) == 0).count() as f32 / words.count().max(1) as f32
    }

    /// Mends the typos of a draft's title, and finishes its last word. A word that any report has is
    /// left alone.
    pub fn respell(&self, draft: Draft) -> Draft {
        let mend = |chunk: &str| {
            let word = chunk.trim_end();
            let is_unknown = self.unknown_share(&Bag::of_title(word)) > 0.0;
            let word = (is_unknown && word.chars().all(char::is_alphabetic)).then(|| word.to_lowercase())?;
            let completion = self.lexicon.completion(&word).filter(|_| !chunk.ends_with(char::is_whitespace));
            completion.or_else(|| self.lexicon.correction(&word)).map(|word| format!("{word} "))
        };
        let title = draft.title.as_deref().map(|title| {
            let chunks = prefix(title, 2 * TITLE_LIMIT).split_inclusive(char::is_whitespace);
            chunks.map(|chunk| mend(chunk).unwrap_or_else(|| chunk.to_owned())).collect()
        });
        Draft { title, ..draft }
    }

    /// The word scores of every report, in the order of [`Self::positions`].
    pub fn word_scores(&self, terms: &Bag) -> Vec<Scores> {
        let mut scores = vec![Scores::default(); self.entries.len()];
        self.postings.bm25f(terms, false, |at, score| scores[at - self.first].words += score);
        self.postings.bm25f(terms, true, |at, score| scores[at - self.first].pairs += score);
        scores
    }

    /// All scores of every report, in the same order.
    pub fn scores(&self, query: &Query) -> Vec<Scores> {
        let (title, whole) = (QueryVector::new(&query.title_vector), QueryVector::new(&query.whole_vector));
        let mut scores = self.word_scores(&query.terms);
        for (scores, entry) in scores.iter_mut().zip(&self.entries) {
            scores.title_vector = title.cosine(&entry.title_vector);
            let titles_only = !query.has_body() && entry.whole_vector.is_none();
            scores.whole_vector =
                if titles_only { scores.title_vector } else { whole.cosine(entry.whole_vector()) };
        }
        scores
    }
}
