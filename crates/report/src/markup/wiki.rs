//! The pieces of Jira's and Trac's markup.

use super::pieces::{DROP, Piece, Rule, enclosed};

const IMAGES: [&str; 4] = ["png", "jpg", "jpeg", "gif"];
const JIRA_HEADINGS: [&str; 7] = ["h1. ", "h2. ", "h3. ", "h4. ", "h5. ", "h6. ", "bq. "];

pub fn jira<'a>(before: &str, rest: &'a str) -> Piece<'a> {
    match rest.as_bytes()[0] {
        b'{' if rest.starts_with("{{") => peeled(rest, "{{", "}}"),
        b'{' => enclosed(rest, "{", "}").and_then(|(length, inner)| match inner.split(':').next()? {
            "code" | "noformat" => Some((length, Rule::Fence)),
            "quote" | "color" | "panel" | "anchor" => Some((length, DROP)),
            _ => None,
        }),
        b'!' => enclosed(rest, "!", "!").filter(|it| is_image(it.1)).map(|(length, _)| (length, DROP)),
        b'[' => enclosed(rest, "[", "]").and_then(|(length, inner)| match inner.split_once('|') {
            // A person, or an attachment.
            _ if inner.starts_with(['~', '^']) => Some((length, DROP)),
            Some((label, address)) if address.starts_with("http") && !label.contains('[') => {
                Some((length, Rule::Link(label, address)))
            }
            _ => None,
        }),
        b'*' if !before.ends_with(char::is_alphanumeric) => enclosed(rest, "*", "*")
            .filter(|&(length, inner)| {
                inner == inner.trim() && !rest[length..].starts_with(char::is_alphanumeric)
            })
            .map(|(length, inner)| (length, Rule::Put(inner))),
        b'h' | b'b' => (JIRA_HEADINGS.iter())
            .find(|&it| rest.starts_with(it) && starts_line(before.trim_end_matches(' ')))
            .map(|it| (it.len(), DROP)),
        _ => None,
    }
}

pub fn trac<'a>(before: &str, rest: &'a str) -> Piece<'a> {
    match rest.as_bytes()[0] {
        b'{' => rest.strip_prefix("{{{").map(|code| {
            let language = code.strip_prefix('\n').unwrap_or(code).strip_prefix("#!");
            let code = language.map_or(code, |it| it.trim_start_matches(|c| c != '\n'));
            (rest.len() - code.len(), Rule::Fence)
        }),
        b'}' => rest.starts_with("}}}").then_some((3, Rule::Fence)),
        b'`' => peeled(rest, "`", "`"),
        b'\'' => rest.starts_with("'''").then_some((3, DROP)),
        b'[' if rest.starts_with("[[BR]]") => Some((6, Rule::Put("\n"))),
        b'[' => enclosed(rest, "[[Image(", ")]]").map(|(length, _)| (length, DROP)),
        b'=' if starts_line(before) => {
            let line = rest.lines().next()?;
            let heading = line.trim_start_matches('=').strip_prefix(' ')?;
            Some((line.len(), Rule::Put(heading.trim_end_matches(['=', ' ']))))
        }
        _ => None,
    }
}

fn peeled<'a>(rest: &'a str, open: &str, close: &str) -> Piece<'a> {
    enclosed(rest, open, close).map(|(length, inner)| (length, Rule::Put(inner)))
}

fn starts_line(before: &str) -> bool {
    before.is_empty() || before.ends_with('\n')
}

/// Such as `shot.png|thumbnail`.
fn is_image(inner: &str) -> bool {
    let extension = inner.split('|').next().and_then(|name| name.rsplit_once('.'));
    !inner.starts_with(char::is_whitespace)
        && extension.is_some_and(|(_, it)| IMAGES.iter().any(|image| it.eq_ignore_ascii_case(image)))
}
