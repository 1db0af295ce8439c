//! Finds the words of a text, in prose, in code, and in scripts that put no spaces between words.

use std::borrow::Cow;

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

/// The letters whose accent is no mark of its own in Unicode.
const UNDECOMPOSED: [(char, &str); 7] =
    [('ß', "ss"), ('æ', "ae"), ('œ', "oe"), ('ø', "o"), ('ł', "l"), ('đ', "d"), ('ı', "i")];

/// A lower-cased piece of a text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Word<'a> {
    /// A word, or a part of an identifier. These come in reading order.
    Simple(&'a str),
    /// An identifier or expression kept whole, beside its parts: `NameNode`, `a->b`, `1.4.2`.
    Compound(&'a str),
}

/// Visits the words of `text` other than stop words.
pub(super) fn each_word(text: &str, mut visit: impl FnMut(Word)) {
    let text: Cow<str> = if text.is_ascii() { text.into() } else { text.nfkc().collect() };
    let mut visit = |word: Word| {
        if !matches!(word, Word::Simple(word) if is_stop_word(word)) {
            visit(word);
        }
    };
    for whole in text.split_whitespace().map(|chunk| chunk.trim_matches(|c| !in_word(c))) {
        // Most words are this plain, and a segment has tens of thousands to read as it loads.
        if !whole.is_empty() && whole.bytes().all(|c| c.is_ascii_lowercase()) {
            visit(Word::Simple(whole));
            continue;
        }
        if whole.contains(|c| !in_word(c)) && whole.len() <= LONGEST_COMPOUND && !whole.contains(is_unspaced)
        {
            visit(Word::Compound(&whole.to_lowercase().replace('’', "'")));
        }
        for run in whole.split(|c| !in_word(c)) {
            let parts = parts(run);
            if parts.len() > 1 && !run.contains(is_unspaced) {
                visit(Word::Compound(&run.to_lowercase()));
            }
            for part in parts.into_iter().flat_map(unspaced_pairs) {
                visit(Word::Simple(&part.to_lowercase()));
            }
        }
    }
}

/// The lower-cased words of `text` other than stop words, with identifiers split into their parts.
pub fn content_words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    each_word(text, |word| {
        if let Word::Simple(word) = word {
            words.push(word.to_owned());
        }
    });
    words
}

/// The lower-cased words of `text` other than stop words, as a person would count them: an identifier is one.
pub(super) fn spoken_words(text: &str) -> impl Iterator<Item = String> {
    let pieces = |run| if str::contains(run, is_unspaced) { parts(run) } else { vec![run] };
    let words = text.split(|c| !in_word(c)).filter(|run| !run.is_empty()).flat_map(pieces);
    words.flat_map(unspaced_pairs).map(str::to_lowercase).filter(|word| !is_stop_word(word))
}

/// Without the accents of Latin and Greek letters, which people leave out as they type. In other scripts
/// a mark makes another letter, as in `й` and `が`.
pub fn unaccented(lower_case: &str) -> Cow<'_, str> {
    if lower_case.is_ascii() {
        return lower_case.into();
    }
    let (mut plain, mut takes_accents) = (String::with_capacity(lower_case.len()), false);
    for c in lower_case.nfd() {
        if !is_combining_mark(c) {
            takes_accents = c < '\u{0400}';
        } else if takes_accents {
            continue;
        }
        match UNDECOMPOSED.iter().find(|it| it.0 == c) {
            Some((_, letters)) => plain.push_str(letters),
            None => plain.push(c),
        }
    }
    plain.nfc().collect()
}

/// The lower-cased runs of letters, which are the words that a tokenizer sees.
pub fn letter_runs(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphabetic()).filter(|run| !run.is_empty()).map(str::to_lowercase)
}

/// The English stem of a lower-cased word. Words of other languages pass nearly unchanged.
pub fn stem(word: &str) -> Cow<'_, str> {
    Stemmer::create(Algorithm::English).stem(word)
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
        let mut words = Vec::new();
        each_word(text, |(Word::Simple(word) | Word::Compound(word))| words.push(word.to_owned()));
        words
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
    fn accents_go_and_other_scripts_keep_their_letters_apart() {
        assert_eq!(unaccented("réseau größe łącze δίκτυο"), "reseau grosse lacze δικτυο");
        assert_eq!(unaccented("мой всё が 한글 ที่ हिंदी"), "мой всё が 한글 ที่ हिंदी");
    }

    #[test]
    fn spellings_of_one_character_are_one() {
        assert_eq!(spelled("cafe\u{301} ＰＤＦ"), spelled("café pdf"));
    }
}
