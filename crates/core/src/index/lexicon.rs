use rustc_hash::FxHashMap;

use crate::text::Text;

/// Letters from which a word is completed. Fewer could begin almost anything.
const SHORTEST_PREFIX: usize = 3;
/// Letters from which a typo is mended. A shorter word is one edit away from too many others.
const SHORTEST_TYPO: usize = 6;

/// The words of the titles with their counts, to guess what a reporter means by an unknown word.
#[derive(Debug, Default)]
pub(super) struct Lexicon {
    by_first_letter: FxHashMap<char, FxHashMap<Box<str>, u32>>,
}

impl Lexicon {
    pub fn add(&mut self, title: &str) {
        for word in words(&Text::folded(title)) {
            let counts = self.by_first_letter.entry(first_letter(word)).or_default();
            match counts.get_mut(word) {
                Some(count) => *count += 1,
                None => drop(counts.insert(word.into(), 1)),
            }
        }
    }

    pub fn remove(&mut self, title: &str) {
        for word in words(&Text::folded(title)) {
            let count = self.by_first_letter.get_mut(&first_letter(word)).and_then(|it| it.get_mut(word));
            count.into_iter().for_each(|count| *count -= 1);
        }
    }

    /// The commonest word that begins with the lower-cased `prefix`.
    pub fn completion(&self, prefix: &str) -> Option<&str> {
        (prefix.chars().count() >= SHORTEST_PREFIX)
            .then(|| self.commonest(prefix, |word| word.starts_with(prefix)))?
    }

    /// The commonest word with the same first letter that is one slip away from the lower-cased `word`.
    pub fn correction(&self, word: &str) -> Option<&str> {
        let length = word.chars().count();
        let is_near = |other: &str| {
            other.chars().count().abs_diff(length) <= 1 && strsim::osa_distance(word, other) == 1
        };
        (length >= SHORTEST_TYPO).then(|| self.commonest(word, is_near))?
    }

    fn commonest(&self, begins_like: &str, fits: impl Fn(&str) -> bool) -> Option<&str> {
        let words = self.by_first_letter.get(&first_letter(begins_like))?.iter();
        words
            .filter(|&(word, &count)| count > 0 && fits(word))
            .max_by_key(|&(word, count)| (count, word))
            .map(|(word, _)| &**word)
    }
}

fn words(title: &str) -> impl Iterator<Item = &str> {
    title.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > SHORTEST_PREFIX)
}

fn first_letter(word: &str) -> char {
    word.chars().next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lexicon() -> Lexicon {
        let mut lexicon = Lexicon::default();
        ["Reconnecting fails", "no record when reconnecting", "Ошибка"]
            .iter()
            .for_each(|title| lexicon.add(title));
        lexicon
    }

    #[test]
    fn a_prefix_becomes_its_commonest_word() {
        assert_eq!(lexicon().completion("reco"), Some("reconnecting"));
        assert_eq!(lexicon().completion("re"), None);
    }

    #[test]
    fn one_slip_is_mended_and_two_are_not() {
        for typo in ["reconecting", "reconnceting", "reconnectibg"] {
            assert_eq!(lexicon().correction(typo), Some("reconnecting"));
        }
        assert_eq!(lexicon().correction("ошибко"), Some("ошибка"));
        assert_eq!(lexicon().correction("reconectng"), None);
    }
}
