//! A bundle is public, so addresses and credentials go before anything is learnt or indexed.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex_lite::Regex;

/// Characters within which any of the patterns is recognised.
pub const LONGEST_PATTERN: usize = 320;

const REDACTED: &str = "…";

static PRIVATE: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        // Credentials in a URL.
        r"[^\s/:@]+:[^\s/@]+@",
        // An e-mail address. The last label is letters, which spares `package@1.2.3`.
        r"[\w.+%-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}\b",
        // A secret given by name.
        r"(?i:password|passwd|secret|token|api[_-]?key)=[^\s&]+",
        // Tokens that their issuers mark: GitHub, GitLab, Slack, AWS, and JSON Web Tokens.
        r"\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AKIA|eyJ)[\w.-]{16,}",
    ];
    Regex::new(&patterns.join("|")).expect("the patterns are valid")
});

/// Replaces what must not be published.
pub fn redact(text: &str) -> String {
    text.split_inclusive(char::is_whitespace).map(redact_word).collect()
}

fn redact_word(word: &str) -> Cow<'_, str> {
    // Nearly every word is too short or too plain for any pattern, and is spared the search.
    if word.len() < 20 && !word.contains(['@', '=']) {
        return word.into();
    }
    PRIVATE.replace_all(word, REDACTED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_and_credentials_go() {
        assert_eq!(redact("mail <a.b+c@mail.example.org> fails"), "mail <…> fails");
        assert_eq!(redact("https://me:hunter2@example.org/x"), "https://…example.org/x");
        assert_eq!(redact("GET /?Token=abc&page=2"), "GET /?…&page=2");
        assert_eq!(redact(&format!("with ghp_{}", "a1".repeat(18))), "with …");
    }

    #[test]
    fn code_and_versions_stay() {
        let text = "@Override in lodash@4.17.21: Unexpected token: x=1";
        assert_eq!(redact(text), text);
    }
}
