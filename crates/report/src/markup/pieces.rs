//! Replaces the pieces of markup in a text. Regular expressions would add a fifth to a page's download.

/// Bytes within which a piece has to close. It keeps the time linear on a line of opening marks.
const LONGEST_PIECE: usize = 600;

/// A piece of markup: its length in bytes, and what becomes of it.
pub type Piece<'a> = Option<(usize, Rule<'a>)>;

pub enum Rule<'a> {
    /// It opens or closes a block of code, within which no other rule applies.
    Fence,
    Put(&'a str),
    /// A link's text stays, and after it the address.
    Link(&'a str, &'a str),
}

pub const DROP: Rule = Rule::Put("");

/// `piece` is given the text before a place and from there on, and tells what begins there.
pub fn replace(marked: &str, piece: for<'a> fn(&str, &'a str) -> Piece<'a>) -> String {
    let (mut text, mut rest, mut in_code) = (String::with_capacity(marked.len()), marked, false);
    while !rest.is_empty() {
        let found = piece(&marked[..marked.len() - rest.len()], rest);
        let (length, rule) = (found.filter(|(_, rule)| !in_code || matches!(rule, Rule::Fence)))
            .unwrap_or_else(|| plain(rest));
        match rule {
            Rule::Fence => in_code = !in_code,
            Rule::Put(replacement) => text.push_str(replacement),
            Rule::Link(label, address) => text.extend([label, " ", address]),
        }
        rest = &rest[length..];
    }
    text
}

/// The text up to where the next piece could begin: at a punctuation mark, or at a line's first word.
fn plain(rest: &str) -> (usize, Rule<'_>) {
    let unmarked = rest.bytes().skip(1).take_while(|&byte| byte != b'\n' && !byte.is_ascii_punctuation());
    let length = if rest.starts_with(['\n', ' ']) { 1 } else { 1 + unmarked.count() };
    (length, Rule::Put(&rest[..length]))
}

/// If the text begins with `open`, and has `close` later on that line: the length of all that, and what
/// stands between the two.
pub fn enclosed<'a>(text: &'a str, open: &str, close: &str) -> Option<(usize, &'a str)> {
    let rest = text.strip_prefix(open)?;
    let (inner, _) = rest[..rest.floor_char_boundary(LONGEST_PIECE)].split_once(close)?;
    (!inner.is_empty() && !inner.contains('\n')).then_some((open.len() + inner.len() + close.len(), inner))
}
