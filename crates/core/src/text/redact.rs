//! A bundle is public, so addresses and credentials go before anything is learnt or indexed.
//!
//! Each kind is found by a cheap cue first, since a pattern over a whole body would cost more than
//! the rest of a check.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

/// Characters within which any secret is recognised.
pub const LONGEST_PATTERN: usize = 320;

const REDACTED: &str = "…";

/// What a secret is called where it is given by name.
const NAMES: [&str; 9] =
    ["password", "passwd", "passphrase", "pwd", "secret", "token", "key", "bearer", "basic"];

/// How issuers mark their tokens: GitHub, GitLab, Slack, AWS, Google, Stripe, OpenAI, npm, PyPI,
/// Hugging Face, Atlassian, SendGrid, and JSON Web Tokens.
const MARKS: [&str; 21] = [
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "xox",
    "AKIA",
    "ASIA",
    "AIza",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "sk-",
    "npm_",
    "pypi-",
    "hf_",
    "ATATT",
    "SG.",
    "eyJ",
];
/// Characters that follow such a mark, at least.
const SHORTEST_MARKED: usize = 16;
/// Characters from which an unmarked run can be told from a name by its look.
const SHORTEST_UNMARKED: usize = 24;
/// Random letters and digits change their kind at about 0.45 of their places, and names at 0.15.
const RANDOM_CHANGES: f32 = 0.27;

/// Replaces what must not be published.
pub fn redact(text: &str) -> String {
    let mut secrets: Vec<Range<usize>> =
        key_blocks(text).chain(addresses(text)).chain(named(text)).chain(tokens(text)).collect();
    secrets.sort_by_key(|secret| secret.start);

    let (mut public, mut done) = (String::with_capacity(text.len()), 0);
    for secret in secrets {
        if secret.start >= done {
            public.extend([&text[done..secret.start], REDACTED]);
        }
        done = done.max(secret.end);
    }
    public + &text[done..]
}

/// Private keys in PEM form. One whose end was cut off takes the rest of the text.
fn key_blocks(text: &str) -> impl Iterator<Item = Range<usize>> {
    static BLOCK: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?s)-*BEGIN [A-Z ]*PRIVATE KEY.*?(?:END [A-Z ]*PRIVATE KEY[A-Z ]*-*|$)"));
    let blocks = text.contains("PRIVATE KEY").then(|| BLOCK.find_iter(text));
    blocks.into_iter().flatten().map(|block| block.range())
}

/// Credentials in URLs, and e-mail addresses. The last label is letters, which spares `lodash@4.17.21`.
fn addresses(text: &str) -> impl Iterator<Item = Range<usize>> {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        let letter = r"\w\u00C0-\u052F";
        pattern(&format!(
            r"[^\s/:@]+:[^\s/]+@|[{letter}.+%'-]+(?:@|%40)(?:[{letter}-]+\.)+[A-Za-z\u00C0-\u052F]{{2,}}"
        ))
    });
    let words = pieces(text, char::is_whitespace).filter(|(_, it)| it.contains('@') || it.contains("%40"));
    words.flat_map(|(at, word)| ADDRESS.find_iter(word).map(move |it| at + it.start()..at + it.end()))
}

/// The values in `password=…`, `"api_key": "…"` and `Bearer …`, but not in `Unexpected token: x`.
fn named(text: &str) -> Vec<Range<usize>> {
    static VALUE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"^(?:["']?[ \t]*(=>|[=:])|[ \t]+is\b|[ \t])[ \t]*(?:["']([^"'\n]{1,99})|([^\s"'&,;]+))"#)
    });
    let lower = text.to_ascii_lowercase();
    let value = |(start, name): (usize, &str)| {
        let end = start + name.len();
        let found = VALUE.captures(&text[end..])?;
        let (quoted, value) = (found.get(2), found.get(2).or(found.get(3))?);
        let has = |kind: fn(&char) -> bool| value.as_str().chars().any(|c| kind(&c));
        let is_odd = value.len() > 6 && has(char::is_ascii_lowercase) && has(char::is_ascii_digit);
        let is_assigned = found.get(1).is_some();
        let is_secret = match name {
            // Most keys are a keyboard's or a map's.
            "key" => {
                let kind = lower[..start].trim_end_matches(['_', '-', ' ']);
                ["api", "access", "secret", "private", "auth"].iter().any(|it| kind.ends_with(it))
                    && (is_odd || is_assigned)
            }
            "bearer" | "basic" => is_odd || lower[..start].trim_end().ends_with("authorization:"),
            "token" => is_odd || text[end..].starts_with('=') || (is_assigned && value.len() > 12),
            _ => {
                is_odd
                    || (is_assigned && (quoted.is_some() || !text[value.end() + end..].starts_with(' ')))
                    || text[end..].starts_with('=')
            }
        };
        is_secret.then(|| end + value.start()..end + value.end())
    };
    NAMES.iter().flat_map(|name| lower.match_indices(name)).filter_map(value).collect()
}

/// Runs that carry an issuer's mark, or look random.
fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let runs = pieces(text, |c| !c.is_ascii_alphanumeric() && !"_-+/.".contains(c));
    runs.filter(|(_, run)| run.len() > SHORTEST_MARKED).filter_map(|(at, run)| {
        let run = run.trim_end_matches('.');
        let start = pieces(run, |c| !c.is_ascii_alphanumeric())
            .find(|&(start, piece)| is_marked(&run[start..]) || looks_random(piece))
            .map(|(start, _)| start);
        let start = if looks_random(run) && !run.contains('.') { 0 } else { start? };
        Some(at + start..at + run.len())
    })
}

/// Words and underscores after a mark are a name, such as `hf_hub_download_with_retry`.
fn is_marked(run: &str) -> bool {
    MARKS.iter().filter_map(|mark| run.strip_prefix(mark)).any(|rest| {
        rest.len() >= SHORTEST_MARKED
            && (rest.contains(|c: char| c.is_ascii_digit())
                || rest.split(['_', '-', '.', '/']).any(|piece| piece.len() >= SHORTEST_MARKED))
    })
}

fn looks_random(run: &str) -> bool {
    let changes_kind = |&&[a, b]: &&[u8; 2]| {
        (a.is_ascii_lowercase() && b.is_ascii_uppercase())
            || (a.is_ascii_alphanumeric()
                && b.is_ascii_alphanumeric()
                && a.is_ascii_digit() != b.is_ascii_digit())
    };
    run.len() >= SHORTEST_UNMARKED
        && run.as_bytes().array_windows().filter(changes_kind).count() as f32
            >= RANDOM_CHANGES * run.len() as f32
}

/// The pieces between separators, each with its offset.
fn pieces(text: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = (usize, &str)> {
    text.split(is_separator).map(|piece| (piece.as_ptr().addr() - text.as_ptr().addr(), piece))
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_go() {
        assert_eq!(redact("mail <a.b+c@mail.example.org> fails"), "mail <…> fails");
        assert_eq!(redact("from jürgen.o'hara@bücher.example."), "from ….");
        assert_eq!(redact("/reset?user=ann%40example.org"), "/reset?user=…");
        assert_eq!(redact("https://me:p@ss@example.org/x"), "https://…example.org/x");
    }

    #[test]
    fn secrets_given_by_name_go() {
        for (text, public) in [
            ("GET /?Token=abc&page=2", "GET /?Token=…&page=2"),
            (r#"{"api_key": "plain words"}"#, r#"{"api_key": "…"}"#),
            ("DB_PASSWORD = swordfish", "DB_PASSWORD = …"),
            ("Password: swordfish\nthen", "Password: …\nthen"),
            ("my password is hunter2 now", "my password is … now"),
            ("run --password hunter2", "run --password …"),
            ("Authorization: Basic dXNlcjpwYXNz", "Authorization: Basic …"),
        ] {
            assert_eq!(redact(text), public);
        }
    }

    #[test]
    fn tokens_and_private_keys_go() {
        let marked = ["ghp_", "glpat-", "AKIA", "sk-", "SG."].map(|mark| format!("{mark}{}", "x".repeat(20)));
        let unmarked = ["9f86d081884c7d65".repeat(2), "q7Zr/K2mB+x9TfL4".repeat(2)];
        for token in marked.iter().chain(&unmarked) {
            assert_eq!(redact(&format!("with ({token}).")), "with (…).");
        }
        let fence = |word: &str| format!("-----{word} RSA PRIVATE KEY-----");
        assert_eq!(redact(&format!("a\n{}\nshort\n{}\nb", fence("BEGIN"), fence("END"))), "a\n…\nb");
        assert_eq!(redact(&format!("a {} cut off", fence("BEGIN"))), "a …");
    }

    #[test]
    fn code_versions_and_prose_stay() {
        for text in [
            "@Override in lodash@4.17.21: Unexpected token: x=1",
            "Reset password: the link has expired, and the key: F5 does nothing",
            "hf_hub_download_with_retry in org.example.hdfs.server.NameNodeProxyFactory2.getBlockLocations",
            "attempt_1410450250506_0003_m_000000_0 on x86_64-unknown-linux-gnu/stage2/bin (3f2a9c1)",
        ] {
            assert_eq!(redact(text), text);
        }
    }
}
