//! Small steps over text, which every kind of secret takes.

use std::ops::Range;

pub const REDACTED: &str = "…";

/// Bytes that are read on either side of a cue.
pub const REACH: usize = 200;

/// The text within reach after `at`.
pub fn after(text: &str, at: usize) -> &str {
    &text[at..text.floor_char_boundary(at + REACH)]
}

/// The text within reach before `at`.
pub fn before(text: &str, at: usize) -> &str {
    &text[text.ceil_char_boundary(at.saturating_sub(REACH))..at]
}

/// Where `part`, a slice of `text`, lies in it.
pub fn span(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// The start of `text` for as long as `belongs` holds.
pub fn leading(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.len() - text.trim_start_matches(belongs).len()]
}

/// The end of `text`, back for as long as `belongs` holds.
pub fn trailing(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[text.trim_end_matches(belongs).len()..]
}

/// What follows the first of `prefixes` that starts `text`, in any case.
pub fn strip_any<'a>(text: &'a str, prefixes: &[&str]) -> Option<&'a str> {
    prefixes.iter().find_map(|prefix| {
        let (start, rest) = text.split_at_checked(prefix.len())?;
        start.eq_ignore_ascii_case(prefix).then_some(rest)
    })
}

/// Whether `word`, in any case, is in a list that spaces divide.
pub fn is_among(word: &str, list: &str) -> bool {
    list.as_bytes().split(|&it| it == b' ').any(|it| it.eq_ignore_ascii_case(word.as_bytes()))
}

/// White space within a line.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() && c != '\n' && c != '\r'
}

/// Thai to Khmer, and Chinese, Japanese and Korean, where no space need part a word from the next.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{2E80}'..='\u{D7FF}' | '\u{F900}'..)
}

/// Puts `mark` in the place of each of `secrets`, or one for several that touch.
pub fn replace(text: &str, mut secrets: Vec<Range<usize>>, mark: &str) -> String {
    secrets.sort_by_key(|secret| secret.start);
    let (mut public, mut done) = (String::with_capacity(text.len()), 0);
    for secret in secrets {
        if secret.start > done || done == 0 {
            public.extend([&text[done..secret.start], mark]);
        }
        done = done.max(secret.end);
    }
    public + &text[done..]
}
