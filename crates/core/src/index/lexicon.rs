use std::collections::BTreeMap;
use std::ops::Bound;

/// Letters from which a word is completed. Fewer could begin almost anything.
const SHORTEST_PREFIX: usize = 3;
/// Letters from which a typo is mended. A shorter word is one edit away from too many others.
const SHORTEST_TYPO: usize = 6;

/// The words of the titles with their counts, to guess what a reporter means by an unknown word.
#[derive(Debug, Default)]
pub(super) struct Lexicon(BTreeMap<String, u32>);

impl Lexicon {
    pub fn add(&mut self, title: &str) {
        for word in title.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > SHORTEST_PREFIX) {
            *self.0.entry(word.to_lowercase()).or_default() += 1;
        }
    }

    /// The commonest word that begins with the lower-cased `prefix`.
    pub fn completion(&self, prefix: &str) -> Option<&str> {
        self.starting_with(prefix)
            .filter(|_| prefix.chars().count() >= SHORTEST_PREFIX)
            .max_by_key(|it| it.1)
            .map(|it| it.0)
    }

    /// The commonest word with the same first letter that is one slip away from the lower-cased `word`.
    pub fn correction(&self, word: &str) -> Option<&str> {
        let length = word.chars().count();
        let alike = self.starting_with(crate::text::prefix(word, 1)).filter(|(other, _)| {
            length >= SHORTEST_TYPO
                && other.chars().count().abs_diff(length) <= 1
                && strsim::osa_distance(word, other) == 1
        });
        alike.max_by_key(|it| it.1).map(|it| it.0)
    }

    fn starting_with<'a>(&'a self, prefix: &str) -> impl Iterator<Item = (&'a str, u32)> {
        let from_prefix = self.0.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        from_prefix
            .take_while(move |(word, _)| word.starts_with(prefix))
            .map(|(word, &count)| (word.as_str(), count))
    }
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
