use std::ops::Deref;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Text;
use super::words::{Word, stem, words};

/// Distinct words that are kept of one field. With the next limit, it bounds a report's bytes.
const MOST_WORDS: usize = 160;
/// Distinct word pairs that are kept of one field.
const MOST_PAIRS: usize = 64;

/// The hash of a stemmed word or of two neighbouring ones. The lowest bit tells which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Term(#[serde(with = "postcard::fixint::le")] u32);

impl Term {
    fn word(word: &str) -> Self {
        Self(xxh3_64(word.as_bytes()) as u32 & !1)
    }

    fn pair(first: Self, second: Self) -> Self {
        let both = u64::from(first.0) << 32 | u64::from(second.0);
        Self(xxh3_64(&both.to_le_bytes()) as u32 | 1)
    }

    /// Whether it stands for two neighbouring words.
    pub fn is_pair(self) -> bool {
        self.0 & 1 == 1
    }
}

/// How often a term occurs in one report.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Occurrence {
    /// The term.
    pub term: Term,
    /// Its count in the title.
    pub title: u8,
    /// Its count in the body.
    pub body: u8,
}

/// The terms of one report, sorted by hash, which also hides the order of its words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bag(Vec<Occurrence>);

impl Bag {
    /// Counts the terms of a text.
    pub fn of(text: &Text) -> Self {
        let (title, body) = (count(&text.title), count(&text.body));
        let mut terms: Vec<Term> = title.keys().chain(body.keys()).copied().collect();
        terms.sort_unstable();
        terms.dedup();
        let get = |counts: &FxHashMap<Term, u8>, term| counts.get(&term).copied().unwrap_or(0);
        let occurrence = |term| Occurrence { term, title: get(&title, term), body: get(&body, term) };
        Self(terms.into_iter().map(occurrence).collect())
    }

    /// Counts the terms of a title that has no body.
    pub fn of_title(title: &str) -> Self {
        Self::of(&Text { title: title.to_owned(), body: String::new() })
    }

    /// Its words, without the pairs.
    pub fn words(&self) -> impl Iterator<Item = &Occurrence> + Clone {
        self.iter().filter(|it| !it.term.is_pair())
    }

    /// How many words the title and the body have.
    pub fn lengths(&self) -> [f32; 2] {
        let words = self.words();
        words.fold([0.0; 2], |[title, body], it| [title + f32::from(it.title), body + f32::from(it.body)])
    }

    /// The occurrence of `term`, if it occurs.
    pub fn find(&self, term: Term) -> Option<&Occurrence> {
        self.binary_search_by_key(&term, |it| it.term).ok().map(|at| &self[at])
    }

    /// Whether the two titles have a word in common besides stop words.
    pub fn shares_title_word(&self, other: &Self) -> bool {
        let mut words = self.words().filter(|it| it.title > 0);
        words.any(|it| other.find(it.term).is_some_and(|theirs| theirs.title > 0))
    }
}

impl Deref for Bag {
    type Target = [Occurrence];

    fn deref(&self) -> &[Occurrence] {
        &self.0
    }
}

fn count(field: &str) -> FxHashMap<Term, u8> {
    let mut counts = FxHashMap::<Term, u8>::default();
    let mut room = [MOST_WORDS, MOST_PAIRS];
    let mut add = |term: Term| {
        let room = &mut room[usize::from(term.is_pair())];
        if let Some(count) = counts.get_mut(&term) {
            *count = count.saturating_add(1);
        } else if *room > 0 {
            *room -= 1;
            counts.insert(term, 1);
        }
    };
    let mut last = None;
    for word in words(field) {
        match word {
            Word::Compound(whole) => add(Term::word(&stem(&whole))),
            Word::Simple(word) => {
                let term = Term::word(&stem(&word));
                add(term);
                if let Some(last) = last.replace(term) {
                    add(Term::pair(last, term));
                }
            }
        }
    }
    counts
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
        assert_eq!(bag("sync", "sync, sync").find(term), Some(&Occurrence { term, title: 1, body: 2 }));
    }

    #[test]
    fn stop_words_and_bodies_are_not_shared_title_words() {
        assert!(bag("the export hangs", "").shares_title_word(&bag("exporting", "")));
        assert!(!bag("the export hangs", "").shares_title_word(&bag("the login", "export")));
    }
}
