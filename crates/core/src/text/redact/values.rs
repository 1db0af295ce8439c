//! The values in `password=…`, `"api_key": "…"` and `Bearer …`, but not in `Unexpected token: x`.

use std::ops::Range;

use super::links::{self, Link, QUOTES};
use super::names::{self, Kind};
use super::randomness::Pairs;
use super::scan::{
    REDACTED, after, before, is_among, is_blank, is_unspaced, leading, span, strip_any, trailing,
};

/// What precedes the credentials in an `Authorization` header.
const SCHEMES: [&str; 7] = ["Basic ", "Bearer ", "Token ", "Bot ", "ApiKey ", "Negotiate ", "NTLM "];
/// What code and logs give for no secret, or for a switch.
const NOTHING: &str = "null nil none undefined true false yes no on off";
/// Before `password:`, these name a feature of which the title goes on to speak.
const FEATURES: &str = "reset forgot forgotten change remember show";
/// Characters from which letters with digits are more likely a password than `utf8` or `sha256`.
const SHORTEST_ODD: usize = 7;
/// Digits from which a number is no count, as it is in `pass=2`.
const SHORTEST_PIN: usize = 4;
/// Characters of a generated key, at least.
const SHORTEST_GENERATED: usize = 12;

pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut values: Vec<Range<usize>> = Vec::new();
    for (name, kind) in names::find(text) {
        if values.last().is_none_or(|last| last.end < name.end) {
            values.extend(secret(text, name, kind));
        }
    }
    values
}

fn secret(text: &str, at: Range<usize>, kind: Kind) -> Option<Range<usize>> {
    let (left, name, right) = (before(text, at.start), &text[at.clone()], after(text, at.end));
    let (link, rest) = links::split(left, name, right)?;
    let credentials =
        strip_any(strip_any(rest, &QUOTES).unwrap_or(rest), &SCHEMES).filter(|_| link != Link::Space);
    let rest = credentials.unwrap_or(rest);
    // Python may put a letter before a string.
    let rest = rest.strip_prefix(['u', 'b']).filter(|it| it.starts_with(['"', '\''])).unwrap_or(rest);
    let enclosed = if link == Link::Element { Some(content(rest)?) } else { quoted(rest) };
    let value = enclosed.unwrap_or_else(|| bare(rest));
    if is_placeholder(value) {
        return None;
    }
    let following = &right[span(right, value).end..];
    let previous = trailing(left.trim_end_matches(is_blank), |c| c.is_ascii_alphabetic());
    let kind = match kind {
        _ if credentials.is_some() && name.to_ascii_lowercase().ends_with("authorization") => Kind::Certain,
        // `Access token: refresh fails` is a title, since no issuer's token is a plain word.
        _ if is_among(name, "key token") && names::qualifies(previous) => {
            if link == Link::Label && !is_among(previous, "secret") { Kind::Ambiguous } else { Kind::Certain }
        }
        // The shell's `PWD` is a folder.
        _ if is_among(name, "pwd oldpwd") && value.starts_with('/') => return None,
        _ => kind,
    };
    let is_code = enclosed.is_none() && is_expression(value, link);
    let is_secret = match (kind, link) {
        (_, Link::Argument) if enclosed.is_none() => false,
        (_, Link::Argument) => is_generated(value) || (kind == Kind::Certain && following.contains(')')),
        _ if is_code => false,
        _ if is_generated(value) => {
            link != Link::Space || kind > Kind::Doubtful || is_among(name, "bearer basic key")
        }
        (Kind::Doubtful, _) => is_among(name, "bearer basic") && is_odd(value),
        (Kind::Ambiguous, Link::Setting | Link::Element) => {
            value.contains(char::is_alphabetic) || value.len() >= SHORTEST_PIN
        }
        // `SIZE_KEY = "cache.size"` names a setting.
        (Kind::Ambiguous, Link::Assignment) => (enclosed.is_some() && !value.contains('.')) || is_odd(value),
        (Kind::Ambiguous, _) => {
            is_odd(value)
                && !value.contains('_')
                && !is_among(previous, "unexpected invalid illegal expected")
        }
        (Kind::Certain, Link::Space) => {
            is_odd(value) || (enclosed.is_some() && rest.starts_with(['"', '\'']) && !value.contains(' '))
        }
        (Kind::Certain, Link::Label) => {
            enclosed.is_some() || is_odd(value) || !is_sentence(previous, value, following)
        }
        (Kind::Certain, _) => true,
    };
    // A value may run on beyond the reach within which it is judged.
    let value = if enclosed.is_none() && is_secret { bare(&text[span(text, rest).start..]) } else { value };
    (is_secret && !value.is_empty()).then(|| span(text, value))
}

/// What stands between the quotes that start `text`. JSON within JSON has backslashes before them.
pub fn quoted(text: &str) -> Option<&str> {
    let escapes = leading(text, |c| c == '\\');
    let inner = strip_any(&text[escapes.len()..], &QUOTES)?;
    let closing = match &text[escapes.len()..text.len() - inner.len()] {
        "“" => "”",
        "‘" => "’",
        "「" => "」",
        "«" => "»",
        same => same,
    };
    let line = leading(inner, |c| c != '\n');
    let mut ends = line.match_indices(closing).map(|(at, _)| &line[..at]);
    let value =
        ends.find(|it| trailing(it, |c| c == '\\').len() % (2 * escapes.len() + 2) == escapes.len())?;
    Some(&value[..value.len() - escapes.len()])
}

/// An element's text. Without an end tag, `<password>` is itself a placeholder, unless it was cut off.
fn content(text: &str) -> Option<&str> {
    let end = ["]]>", "</", "&lt;/"].into_iter().find_map(|end| text.find(end));
    let content = end.map_or(text, |end| &text[..end]).trim_end();
    let is_text =
        if end.is_some() { !content.contains('\n') } else { content.chars().all(char::is_alphanumeric) };
    is_text.then_some(content)
}

/// A value without quotes. It may hold punctuation, but not the start of the next parameter.
fn bare(text: &str) -> &str {
    let text = strip_any(text.trim_start_matches('\\'), &QUOTES).unwrap_or(text);
    let is_latin = !text.starts_with(is_unspaced);
    let starts_parameter = |at: usize| {
        let rest = after(text, at + 1).trim_start_matches("amp;");
        rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_-.[]".contains(c))
            .starts_with(['=', ':', '"'])
    };
    let end = text.char_indices().find(|&(at, c)| match c {
        '&' | ';' | ',' => starts_parameter(at),
        '<' => text[at..].starts_with("</"),
        _ => c.is_whitespace() || "\"`，。；、）".contains(c) || (is_latin && is_unspaced(c)),
    });
    let word = end.map_or(text, |(end, _)| &text[..end]);
    word.trim_end_matches([',', ';', '.', '\'', '\\', ')', ']', '}'])
}

/// Whether a value only shows where a secret would stand: `${PASSWORD}`, `<password>` or `*****`.
pub fn is_placeholder(value: &str) -> bool {
    let is_variable = |name: &str| name.chars().all(|c| c.is_ascii_uppercase() || c == '_' || c == '%');
    let is_bracketed = |name: &str| name.chars().all(|c| c.is_alphabetic() || "_-. {}>".contains(c));
    !value.contains(char::is_alphanumeric)
        || strip_any(value, &[REDACTED, "${", "$(", "{{"]).is_some()
        || value.strip_prefix(['$', '%']).is_some_and(is_variable)
        || value.strip_prefix(['<', '{']).is_some_and(is_bracketed)
        || is_among(value, NOTHING)
}

/// Whether a value is code that yields the secret, or its type: `getPassword()`, `&str`, `new Token`.
fn is_expression(value: &str, link: Link) -> bool {
    let path = leading(value, |c| c.is_ascii_alphabetic() || "_.:".contains(c));
    let is_call = path.len() > 2 && value[path.len()..].starts_with('(') && Pairs::of(path).look_written();
    match link {
        Link::Assignment | Link::Label => {
            is_call
                || value == "new"
                || (value.starts_with('&') && !is_odd(value))
                || path.contains("::")
                || strip_any(value, &["this.", "self."]).is_some()
        }
        _ => is_call && value.ends_with('('),
    }
}

/// Whether the word after `password:` starts a sentence. In doubt it goes, which costs only one word.
fn is_sentence(previous: &str, word: &str, following: &str) -> bool {
    names::is_prose(word)
        || word.starts_with(is_unspaced)
        || (is_among(previous, FEATURES) && following.starts_with(is_blank))
}

/// Letters with digits, as no word has.
fn is_odd(value: &str) -> bool {
    value.len() >= SHORTEST_ODD
        && value.contains(|c: char| c.is_ascii_digit())
        && value.contains(|c: char| c.is_ascii_lowercase())
        && !value.contains([' ', '/', ':', '('])
}

fn is_generated(value: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-+/=.~%|".contains(c);
    value.len() >= SHORTEST_GENERATED && value.chars().all(is_plain) && {
        let pairs = Pairs::of(value);
        pairs.look_random() && pairs.odd >= SHORTEST_GENERATED / 3
    }
}
