use std::ops::Deref;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Text;
use super::words::{Word, each_word, stem, unaccented};

/// Distinct words that are kept of one field. It bounds a report's bytes.
const MOST_WORDS: usize = 160;
/// Distinct word pairs that are kept of a title...
const TITLE_PAIRS: usize = 64;
/// ...and of a body, where nearly every pair is new to the index and costs it three bytes.
const BODY_PAIRS: usize = 6;

/// Words that are kept of a report's comments, at about eleven bits each.
const COMMENT_WORDS: usize = 26;

/// The hash of a stemmed word or of two neighbouring ones. The lowest bit tells which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Term(pub(crate) u32);

impl Term {
    /// Its bits. With 100,000 distinct words, one in 170 shares its hash with another.
    pub(crate) const BITS: u32 = 25;

    /// Of a lower-cased word.
    pub(crate) fn word(word: &str) -> Self {
        Self::stem(&stem(&unaccented(word)))
    }

    /// Of a word that is a stem already.
    pub(crate) fn stem(stem: &str) -> Self {
        Self(Self::hash(stem.as_bytes()) & !1)
    }

    fn pair(first: Self, second: Self) -> Self {
        let both = u64::from(first.0) << 32 | u64::from(second.0);
        Self(Self::hash(&both.to_le_bytes()) | 1)
    }

    fn hash(bytes: &[u8]) -> u32 {
        (xxh3_64(bytes) >> (64 - Self::BITS)) as u32
    }

    /// Whether it stands for two neighbouring words.
    pub fn is_pair(self) -> bool {
        self.0 & 1 == 1
    }
}

/// How often a term occurs in one report, in four bytes: an index holds millions of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occurrence(u32);

impl Occurrence {
    /// Counts stop at 7 in a title and 15 in a body, where scores have long levelled off.
    pub(crate) fn new(term: Term, title: u32, body: u32) -> Self {
        Self(term.0 << 7 | title.min(7) << 4 | body.min(15))
    }

    /// The term.
    pub fn term(self) -> Term {
        Term(self.0 >> 7)
    }

    /// Its count in the title.
    pub fn title(self) -> u8 {
        (self.0 >> 4 & 7) as u8
    }

    /// Its count in the body.
    pub fn body(self) -> u8 {
        (self.0 & 15) as u8
    }
}

/// The terms of one report, sorted by hash, which also hides the order of its words.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bag(Box<[Occurrence]>);

impl Bag {
    /// Counts the terms of a text.
    pub fn of(text: &Text) -> Self {
        let body =
            count(&text.body, BODY_PAIRS, Term::word).map(|(term, count)| Occurrence::new(term, 0, count));
        Self::with_title(&text.title, body.collect(), Term::word)
    }

    /// Counts the terms of a title that has no body.
    pub fn of_title(title: &str) -> Self {
        Self::with_title(title, Vec::new(), Term::word)
    }

    /// The first distinct words, each as if a body had it once. Later comments seldom change them, so
    /// an old segment seldom changes.
    pub(crate) fn of_comments(words: impl Iterator<Item = Term>) -> Self {
        let mut seen = FxHashSet::default();
        let words = words.filter(|&term| seen.insert(term)).take(COMMENT_WORDS);
        Self::with_title("", words.map(|term| Occurrence::new(term, 0, 1)).collect(), Term::word)
    }

    /// The same body under another title.
    pub fn retitled(&self, title: &str) -> Self {
        let body =
            self.iter().filter(|it| it.body() > 0).map(|it| Occurrence::new(it.term(), 0, it.body().into()));
        Self::with_title(title, body.collect(), Term::word)
    }

    /// The bags of many titles, each with its body's terms. A word is stemmed only once.
    pub(crate) fn of_titles(titles: &[String], bodies: Vec<Vec<Occurrence>>) -> Vec<Self> {
        let mut known = FxHashMap::<String, Term>::default();
        let mut term_of = |word: &str| {
            known
                .get(word)
                .copied()
                .unwrap_or_else(|| *known.entry(word.to_owned()).or_insert(Term::word(word)))
        };
        titles.iter().zip(bodies).map(|(title, body)| Self::with_title(title, body, &mut term_of)).collect()
    }

    fn with_title(title: &str, mut all: Vec<Occurrence>, term_of: impl FnMut(&str) -> Term) -> Self {
        all.extend(count(title, TITLE_PAIRS, term_of).map(|(term, count)| Occurrence::new(term, count, 0)));
        all.sort();
        all.dedup_by(|of_title, of_body| {
            let is_in_both = of_title.term() == of_body.term();
            if is_in_both {
                of_body.0 |= of_title.0;
            }
            is_in_both
        });
        Self(all.as_slice().into())
    }

    /// Its words, without the pairs.
    pub fn words(&self) -> impl Iterator<Item = Occurrence> + Clone {
        self.iter().copied().filter(|it| !it.term().is_pair())
    }

    /// How many words the title and the body have.
    pub fn lengths(&self) -> [f32; 2] {
        let add = |[title, body]: [u32; 2], it: Occurrence| {
            [title + u32::from(it.title()), body + u32::from(it.body())]
        };
        self.words().fold([0; 2], add).map(|length| length as f32)
    }

    /// The occurrence of `term`, if it occurs.
    pub fn find(&self, term: Term) -> Option<Occurrence> {
        self.binary_search_by_key(&term, |it| it.term()).ok().map(|at| self[at])
    }

    /// Whether the two titles have a word in common besides stop words.
    pub fn shares_title_word(&self, other: &Self) -> bool {
        let mut words = self.words().filter(|it| it.title() > 0);
        words.any(|it| other.find(it.term()).is_some_and(|theirs| theirs.title() > 0))
    }
}

/// From occurrences that are sorted.
impl From<Vec<Occurrence>> for Bag {
    fn from(sorted: Vec<Occurrence>) -> Self {
        Self(sorted.into())
    }
}

impl Deref for Bag {
    type Target = [Occurrence];

    fn deref(&self) -> &[Occurrence] {
        &self.0
    }
}

fn count(
    field: &str,
    most_pairs: usize,
    mut term_of: impl FnMut(&str) -> Term,
) -> impl Iterator<Item = (Term, u32)> {
    let mut counts =
        FxHashMap::with_capacity_and_hasher((field.len() / 3).min(MOST_WORDS), Default::default());
    let mut room = [MOST_WORDS, most_pairs];
    let mut add = |term: Term| {
        let room = &mut room[usize::from(term.is_pair())];
        if let Some(count) = counts.get_mut(&term) {
            *count += 1;
        } else if *room > 0 {
            *room -= 1;
            counts.insert(term, 1);
        }
    };
    let mut last = None;
    each_word(field, |word| match word {
        Word::Compound(whole) => add(term_of(whole)),
        Word::Simple(word) => {
            let term = term_of(word);
            add(term);
            if let Some(last) = last.replace(term) {
                add(Term::pair(last, term));
            }
        }
    });
    counts.into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bag(title: &str, body: &str) -> Bag {
        Bag::of(&Text { title: title.into(), body: body.into() })
    }

    #[test]
    fn inflection_case_and_stop_words_do_not_matter() {
        assert_eq!(bag("Crashes when saving the files", ""), bag("crash save file", ""));
    }

    #[test]
    fn word_order_shows_in_the_pairs() {
        assert_ne!(bag("file menu", ""), bag("menu file", ""));
    }

    #[test]
    fn fields_are_counted_apart() {
        let term = Term::word("sync");
        assert_eq!(bag("sync", "sync, sync").find(term), Some(Occurrence::new(term, 1, 2)));
    }

    #[test]
    fn stop_words_and_bodies_are_not_shared_title_words() {
        assert!(bag("the export hangs", "").shares_title_word(&bag("exporting", "")));
        assert!(!bag("the export hangs", "").shares_title_word(&bag("the login", "export")));
    }
}
