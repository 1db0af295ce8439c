//! Finds the words of a text, in prose, in code, and in scripts that put no spaces between words.

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Sorted. Negations and words of direction are not among them: they tell bugs apart.
const STOP_WORDS: [&str; 40] = [
    "a", "am", "an", "and", "are", "as", "at", "be", "been", "but", "by", "for", "from", "had", "has",
    "have", "i", "if", "in", "is", "it", "its", "me", "my", "of", "on", "or", "s", "so", "that", "the",
    "there", "this", "to", "was", "we", "were", "when", "which", "with",
];

/// A longer run is a hash or a dump, and its pieces mean nothing.
const LONGEST_COMPOUND: usize = 80;

/// A lower-cased piece of a text.
#[derive(Debug, PartialEq)]
pub(super) enum Word {
    /// A word, or a part of an identifier. These come in reading order.
    Simple(String),
    /// An identifier or expression kept whole, beside its parts: `NameNode`, `a->b`, `1.4.2`.
    Compound(String),
}

/// The words of `text` other than stop words.
pub(super) fn words(text: &str) -> Vec<Word> {
    let text: String = text.nfkc().collect();
    let mut words = Vec::new();
    for chunk in text.split_whitespace() {
        let runs: Vec<&str> = chunk.split(|c| !in_word(c)).filter(|run| !run.is_empty()).collect();
        let whole = chunk.trim_matches(|c| !in_word(c));
        if runs.len() > 1 && whole.len() <= LONGEST_COMPOUND && !whole.contains(is_unspaced) {
            words.push(Word::Compound(whole.to_lowercase().replace('’', "'")));
        }
        for run in runs {
            let parts = parts(run);
            if parts.len() > 1 && !run.contains(is_unspaced) {
                words.push(Word::Compound(run.to_lowercase()));
            }
            let parts = parts.into_iter().flat_map(unspaced_pairs).map(str::to_lowercase);
            words.extend(parts.filter(|word| !is_stop_word(word)).map(Word::Simple));
        }
    }
    words
}

/// The lower-cased words of `text` other than stop words, with identifiers split into their parts.
pub fn content_words(text: &str) -> impl Iterator<Item = String> {
    words(text).into_iter().filter_map(|word| match word {
        Word::Simple(word) => Some(word),
        Word::Compound(_) => None,
    })
}

/// The English stem of a lower-cased word. Words of other languages pass nearly unchanged.
pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.binary_search(&word).is_ok()
}

fn in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || (!c.is_ascii() && is_combining_mark(c))
}

/// Thai, kana, and the ideographs of Chinese and Japanese.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{0E00}'..='\u{0E7F}' | '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}')
}

/// Splits `parseHTMLString_2` into `parse`, `HTML`, `String` and `2`.
fn parts(run: &str) -> Vec<&str> {
    if run.len() > LONGEST_COMPOUND && run.is_ascii() {
        return vec![run];
    }
    let mut parts = Vec::new();
    for piece in run.split('_').filter(|piece| !piece.is_empty()) {
        let mut start = 0;
        for (last, (at, this)) in piece.chars().zip(piece.char_indices().skip(1)) {
            let next_is_lower = piece[at + this.len_utf8()..].starts_with(char::is_lowercase);
            let hump = this.is_uppercase() && (last.is_lowercase() || next_is_lower);
            if hump || last.is_numeric() != this.is_numeric() || is_unspaced(last) != is_unspaced(this) {
                parts.push(&piece[start..at]);
                start = at;
            }
        }
        parts.push(&piece[start..]);
    }
    parts
}

/// Overlapping pairs of characters stand in for words where a script does not mark them.
fn unspaced_pairs(part: &str) -> Vec<&str> {
    if !part.starts_with(is_unspaced) || part.chars().count() < 3 {
        return vec![part];
    }
    let bounds: Vec<usize> = part.char_indices().map(|(at, _)| at).chain([part.len()]).collect();
    bounds.windows(3).map(|bounds| &part[bounds[0]..bounds[2]]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(text: &str) -> Vec<String> {
        words(text).into_iter().map(|(Word::Simple(word) | Word::Compound(word))| word).collect()
    }

    #[test]
    fn stop_words_are_sorted_for_the_search() {
        assert!(STOP_WORDS.is_sorted());
    }

    #[test]
    fn an_identifier_is_kept_whole_and_split() {
        assert_eq!(spelled("the parseHTMLString_2"), ["parsehtmlstring_2", "parse", "html", "string", "2"]);
    }

    #[test]
    fn an_expression_is_kept_whole_and_split() {
        assert_eq!(spelled("(x->y),"), ["x->y", "x", "y"]);
    }

    #[test]
    fn other_scripts_have_words() {
        assert_eq!(spelled("Ошибка входа"), ["ошибка", "входа"]);
        assert_eq!(spelled("无法导出PDF"), ["无法", "法导", "导出", "pdf"]);
    }

    #[test]
    fn spellings_of_one_character_are_one() {
        assert_eq!(spelled("cafe\u{301} ＰＤＦ"), spelled("café pdf"));
    }
}
