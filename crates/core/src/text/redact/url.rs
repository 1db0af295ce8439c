//! A report's address must stay a link, so its secrets are taken out and nothing marks their place.

use super::names::{self, Kind};
use super::scan::{is_among, leading, replace, span};
use super::{addresses, redact, settle, tokens};

/// Parameters that carry a secret in an address, though the same words in a text seldom do.
const SECRETS: &str = "key accesskey auth authorization sig signature x-amz-signature x-goog-signature \
    session sessionid session_id sid jwt hmac";
/// How the name of a parameter ends that says which page is meant, however random its value looks.
const IDS: &str = "id ids issue bug ticket task item report project commit sha rev";

/// A report's address without user name and password, without the parameters that carry a secret, and
/// without an issuer's token in its path. Any other address, or template for one, comes back the same.
pub fn redact_url(url: &str) -> String {
    settle(url, |url| without_marked_tokens(&without_secret_parameters(&without_login(url))))
        .unwrap_or_default()
}

fn without_login(url: &str) -> String {
    let scheme = leading(url, |c| !"/?#".contains(c));
    if !url[scheme.len()..].starts_with("//") {
        return url.to_owned();
    }
    let start = scheme.len() + "//".len();
    let authority = leading(&url[start..], |c| !"/?#".contains(c));
    // A password with a slash that was not escaped reaches beyond what looks like the host.
    let unescaped = || {
        url.find('@').filter(|&at| {
            addresses::credentials(&url[..at], "").is_some_and(|it| span(url, it).start == start)
        })
    };
    let sign = authority.rfind('@').map(|at| start + at).or_else(unescaped);
    sign.map_or_else(|| url.to_owned(), |sign| [&url[..start], &url[sign + 1..]].concat())
}

fn without_secret_parameters(url: &str) -> String {
    let (page, fragment) = url.split_at(url.find('#').unwrap_or(url.len()));
    let mut public = String::with_capacity(url.len());
    for part in [page, fragment] {
        let (path, query) = part.split_at(part.find('?').unwrap_or(part.len()));
        if path.starts_with('#') && !leading(path, |c| c != '=').contains('/') {
            keep_public(path, &mut public);
        } else {
            // Java's servers put `;jsessionid=…` after a segment.
            for segment in path.split_inclusive('/') {
                let end = segment.trim_end_matches('/').len();
                let start = segment.find(';').unwrap_or(end);
                public += &segment[..start];
                keep_public(&segment[start..end], &mut public);
                public += &segment[end..];
            }
        }
        keep_public(query, &mut public);
    }
    public
}

/// Appends those of `parameters` that are no secret. The first one kept takes the list's opening sign.
fn keep_public(parameters: &str, public: &mut String) {
    let Some((opening, list)) = parameters.split_at_checked(1) else { return };
    let mut opening = Some(opening);
    for parameter in list.split(['&', ';']).filter(|it| !is_secret(it)) {
        let at = span(parameters, parameter).start;
        public.extend([opening.take().unwrap_or(&parameters[at - 1..at]), parameter]);
    }
}

fn is_secret(parameter: &str) -> bool {
    let parameter = decoded(parameter);
    if tokens::marked(&parameter).next().is_some() {
        return true;
    }
    let Some((name, value)) = parameter.split_once('=') else { return false };
    if value.is_empty() || ["{id}", "{title}", "{body}"].iter().any(|it| value.contains(it)) {
        return false;
    }
    let kind = names::kind(name);
    if kind > Some(Kind::Doubtful)
        || (is_among(name, SECRETS) && !(is_among(name, "key") && is_issue_key(value)))
    {
        return true;
    }
    let name = name.trim_end_matches(|c: char| !c.is_ascii_alphabetic()).to_ascii_lowercase();
    let is_id = IDS.split(' ').any(|it| name.ends_with(it));
    (kind.is_some() || !(is_id || tokens::is_uuid(value))) && redact(&parameter) != parameter
}

/// `APP-12`, or a short number.
fn is_issue_key(value: &str) -> bool {
    /// Digits in the number of a report, at most.
    const LONGEST_NUMBER: usize = 10;
    let (project, number) = value.rsplit_once('-').unwrap_or(("", value));
    number.len() <= LONGEST_NUMBER
        && number.bytes().all(|it| it.is_ascii_digit())
        && project.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
}

fn without_marked_tokens(url: &str) -> String {
    let marked = url.split('/').flat_map(|segment| {
        tokens::marked(segment).map(move |token| {
            let at = span(url, &segment[token]);
            // A segment that was only a token takes its slash with it.
            let is_whole = at.len() == segment.len() && at.start > 0;
            at.start - usize::from(is_whole)..at.end
        })
    });
    replace(url, marked.collect(), "")
}

/// Undoes percent-encoding, in which a parameter may hold another address with its own secrets.
fn decoded(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let escape =
            piece.split_at_checked(2).and_then(|(hex, rest)| Some((u8::from_str_radix(hex, 16).ok()?, rest)));
        let (byte, rest) = escape.unwrap_or((b'%', piece));
        bytes.push(byte);
        bytes.extend(rest.bytes());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
