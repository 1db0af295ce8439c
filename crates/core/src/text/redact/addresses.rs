//! What stands around an `@`: credentials in URLs, and e-mail addresses in any script.

use std::ops::Range;

use super::scan::{after, before, is_among, is_unspaced, leading, span, trailing};

/// The endings in `icon@2x.png` and its like, which are no domains.
const FILES: &str = "png jpg jpeg gif svg webp";
/// Characters of Chinese or the like that are taken for a part of the Latin name that they touch.
/// More are a sentence.
const LONGEST_UNSPACED_NAME: usize = 4;

pub fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    let signs = text.match_indices('@').chain(text.match_indices('＠'));
    let escaped = text.match_indices('%').filter_map(|(at, _)| Some((at, text.get(at..at + 3)?)));
    signs.chain(escaped.filter(|(_, it)| *it == "%40")).filter_map(|(at, sign)| {
        let end = at + sign.len();
        let (left, right) = (before(text, at), after(text, end));
        let login = (sign == "@").then(|| credentials(left, right)).flatten();
        let login = login.map(|login| span(text, login).start..end);
        login.or_else(|| Some(span(text, mailbox(left)?).start..end + domain(right)?.len()))
    })
}

/// The `user:password`, `:password` or token before a host.
pub fn credentials<'a>(left: &'a str, right: &str) -> Option<&'a str> {
    let word = trailing(left, |c| !c.is_whitespace());
    if let Some((_, login)) = word.rsplit_once("://") {
        // A password may hold a slash, but `host:8080/@scope` has a port.
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        let start = leading(password, |c| !"/?#".contains(c));
        let is_port =
            !user.is_empty() && start.len() < password.len() && start.bytes().all(|it| it.is_ascii_digit());
        let is_login = !login.is_empty() && !is_port && !user.contains(['/', '?', '#', '[', '…']);
        return is_login.then_some(login);
    }
    if let Some((_, login)) = word.split_once("jdbc:oracle:") {
        return Some(login.split_once(':')?.1).filter(|login| login.contains('/'));
    }
    // Without a scheme, `Lock:Monitor@1f3a9c0` is a Java object and `npm:lodash@4.17.21` a package.
    let host = leading(right, |c| c.is_alphanumeric() || c == '.' || c == '-');
    let is_host = host.contains(|c: char| c.is_alphabetic() && !c.is_ascii_hexdigit())
        || host == "db"
        || host.split('.').count() == 4;
    let (start, password) = trailing(word, |c| c != '/').rsplit_once(':')?;
    let user = trailing(start, |c| is_letter(c) || "._-+%".contains(c));
    (is_host && !user.is_empty() && !password.is_empty() && !password.contains('…') && user != "mailto")
        .then(|| &word[span(word, user).start..])
}

fn mailbox(left: &str) -> Option<&str> {
    let name = match left.strip_suffix('"').and_then(|it| it.rfind('"')) {
        Some(quote) => &left[quote..],
        None => trailing(left, |c| is_letter(c) || "._+%'-".contains(c)).trim_start_matches(['\'', '.']),
    };
    let spaced = trailing(name, |c| !is_unspaced(c));
    let is_sentence = name[..name.len() - spaced.len()].chars().count() > LONGEST_UNSPACED_NAME
        && spaced.starts_with(char::is_alphabetic);
    Some(if is_sentence { spaced } else { name }).filter(|name| !name.is_empty())
}

/// The last label is letters, which spares `lodash@4.17.21`.
fn domain(right: &str) -> Option<&str> {
    let mut labels = leading(right, |c| is_letter(c) || "._-".contains(c));
    loop {
        let (start, last) = labels.rsplit_once('.')?;
        let ending = match last.chars().next() {
            _ if last.starts_with("xn--") => leading(last, |c| c.is_ascii()),
            Some(first) if first.is_ascii() => leading(last, |c| c.is_ascii_alphabetic()),
            _ => leading(last, is_letter),
        };
        if !start.is_empty() && ending.chars().nth(1).is_some() {
            return (!is_among(ending, FILES)).then(|| &right[..span(right, ending).end]);
        }
        labels = start;
    }
}

/// A letter or a digit of any script, with the vowel signs, accents and joiners that Unicode does not
/// count as letters.
fn is_letter(c: char) -> bool {
    c.is_alphanumeric()
        || matches!(c, '\u{200C}' | '\u{200D}' | '\u{3099}' | '\u{309A}' | '・')
        || (matches!(c, '\u{300}'..='\u{1DFF}') && !c.is_whitespace() && !"،؛؟۔।॥".contains(c))
}
