//! A bundle is public, so addresses and credentials go before anything is learnt or indexed.
//!
//! Each kind is found by a cheap cue first, since a pattern over a whole body would cost more than
//! the rest of a check. Around a cue only a bounded stretch is read, which keeps the time linear.

mod addresses;
mod commands;
mod links;
mod names;
mod randomness;
mod scan;
mod tokens;
mod url;
mod values;

pub use url::redact_url;

/// Characters within which any secret is recognised.
pub const LONGEST_PATTERN: usize = 320;

/// A removal can lay another secret bare, so a text is read again until it stays the same. Only a
/// contrived one needs more passes than this, and nothing of it is kept.
const MOST_PASSES: usize = 8;

/// Replaces what must not be published with `…`. Redacting the result changes nothing.
pub fn redact(text: &str) -> String {
    settle(text, without_secrets).unwrap_or_else(|| scan::REDACTED.to_owned())
}

fn without_secrets(text: &str) -> String {
    let secrets = tokens::key_blocks(text)
        .into_iter()
        .chain(tokens::find(text))
        .chain(addresses::find(text))
        .chain(commands::find(text))
        .chain(values::find(text));
    scan::replace(text, secrets.collect(), scan::REDACTED)
}

/// Repeats `pass` until it changes nothing.
fn settle(text: &str, pass: fn(&str) -> String) -> Option<String> {
    let mut text = text.to_owned();
    for _ in 0..MOST_PASSES {
        let next = pass(&text);
        if next == text {
            return Some(next);
        }
        text = next;
    }
    None
}

#[cfg(test)]
mod tests;
