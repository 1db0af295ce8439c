//! How a value follows its name in prose, settings, JSON, XML, Markdown and code.

use super::scan::{is_blank, leading, strip_any};

/// What joins a value to its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Link {
    /// `name=value`, and what is as plain: `"name": value`, or a pair of name and value fields.
    Setting,
    /// `<name>value</name>`.
    Element,
    /// `name = value` or `name => value`, which may be code.
    Assignment,
    /// `name: value` or `--name value`, which may be a sentence.
    Label,
    /// `setName("value")` or `put("name", "value")`.
    Argument,
    /// `name value` or `name is value`.
    Space,
}

/// Quotes, also as HTML and URLs escape them.
pub const QUOTES: [&str; 11] = ["\"", "'", "`", "&quot;", "%22", "“", "”", "‘", "’", "「", "«"];
/// Emphasis in Markdown, Jira and HTML, and the bracket of `user[password]`.
const MARKUP: [&str; 9] = ["*", "_", "]", "%5D", "</b>", "</strong>", "</code>", "】", "}}"];

/// The link at the start of `right`, which follows `name` as `left` precedes it, and the text after it.
pub fn split<'a>(left: &str, name: &str, right: &'a str) -> Option<(Link, &'a str)> {
    if left.ends_with('<') || left.rsplit_once('<').is_some_and(|(_, it)| is_namespace(it)) {
        let content = right.split_once('>').filter(|(tag, _)| !tag.ends_with('/') && !tag.contains('<'));
        if let Some((_, content)) = content.filter(|_| right.starts_with(['>', ' '])) {
            let content = content.trim_start();
            return Some((Link::Element, content.strip_prefix("<![CDATA[").unwrap_or(content)));
        }
    }
    if let Some(content) = right.strip_prefix("&gt;").filter(|_| left.ends_with("&lt;")) {
        return Some((Link::Element, content));
    }
    let closed = skip(right, &MARKUP);
    let unquoted = skip(strip_any(closed.trim_start_matches('\\'), &QUOTES).unwrap_or(closed), &MARKUP);
    let is_quoted = unquoted.len() < closed.len();
    if let Some(value) = value_field(unquoted) {
        return Some(value);
    }
    let sign = unquoted.trim_start_matches(is_blank);
    if strip_any(sign, &["::", "=="]).is_some() {
        return None;
    }
    let (link, rest) = if let Some(rest) = strip_any(sign, &["=>", ":=", "=", "＝", "%3D"]) {
        (
            if sign.len() == unquoted.len() && !rest.starts_with(is_blank) {
                Link::Setting
            } else {
                Link::Assignment
            },
            rest,
        )
    } else if let Some(rest) = strip_any(sign, &[":", "：", "﹕", "%3A"]) {
        (if is_quoted && !closed.starts_with('`') { Link::Setting } else { Link::Label }, rest)
    } else if let Some(rest) = sign.strip_prefix(if is_quoted { ',' } else { '(' }) {
        (Link::Argument, rest)
    } else if let Some(rest) = strip_any(sign, &["is ", "is:", "was "]) {
        (Link::Space, rest)
    } else if let Some(rest) = sign.strip_prefix(['是', '为', 'は']) {
        // "Is" in Chinese and Japanese, after which a Latin word is seldom prose.
        (Link::Label, rest)
    } else if name.starts_with('-') && right.starts_with(is_blank) {
        (Link::Label, sign)
    } else {
        (Link::Space, (sign.len() < unquoted.len()).then_some(sign)?)
    };
    // Emphasis may close after the sign, as in `**Password:** value`.
    let is_emphasised = name.starts_with('_') || left.contains(['*', '>', '_']) || rest.starts_with("** ");
    let rest = if link == Link::Label && is_emphasised { skip(rest, &MARKUP) } else { rest };
    let value = rest.trim_start();
    // What starts the next line is more often the next setting.
    Some((if rest[..rest.len() - value.len()].contains('\n') { Link::Space } else { link }, value))
}

/// The value in `key="name" value="…"`, `"name", "value": "…"` and `name</name><value>…`.
fn value_field(right: &str) -> Option<(Link, &str)> {
    if let Some(rest) = strip_any(right, &["</name>", "</key>"]) {
        return Some((Link::Element, strip_any(rest.trim_start(), &["<value>", "<string>"])?));
    }
    let is_filler = |c: char| c.is_whitespace() || ",\"'\\".contains(c);
    let rest =
        strip_any(right.trim_start_matches(is_filler), &["value"])?.trim_start_matches(['"', '\'', '\\']);
    Some((Link::Setting, rest.strip_prefix(['=', ':'])?.trim_start_matches(is_blank)))
}

fn is_namespace(text: &str) -> bool {
    !text.is_empty() && text[leading(text, |c| c.is_ascii_alphanumeric()).len()..] == *":"
}

fn skip<'a>(mut text: &'a str, marks: &[&str]) -> &'a str {
    while let Some(rest) = strip_any(text, marks) {
        text = rest;
    }
    text
}
