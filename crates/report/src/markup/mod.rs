//! Turns the markup that reporters type into text, in an export and in a draft alike. Code and stack
//! traces stay as they are.

mod markdown;
mod pieces;
mod wiki;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// The markup of a tracker's form.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Markup {
    /// None that is known.
    #[default]
    Plain,
    /// CommonMark, with some HTML.
    Markdown,
    /// Jira's wiki markup.
    Jira,
    /// Trac's.
    Trac,
}

impl Markup {
    /// The text that a reader would see, with the addresses of its links.
    pub fn to_text(self, marked: &str) -> Cow<'_, str> {
        match self {
            Self::Plain => marked.into(),
            Self::Markdown => markdown::to_text(marked).into(),
            Self::Jira => pieces::replace(marked, wiki::jira).into(),
            Self::Trac => pieces::replace(marked, wiki::trac).into(),
        }
    }

    pub(crate) fn is_plain(&self) -> bool {
        *self == Self::Plain
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Markup::*;

    #[test]
    fn markup_goes_and_code_stays() {
        for (markup, marked, text) in [
            (
                Markdown,
                "## Steps<!-- be brief -->\n**Run** `a*b` on Vec<T> in __init__ ![shot](s.png)\n```html\n<p>**x**<!--\n```\n[docs](https://example.org)",
                "Steps\nRun a*b on Vec<T> in __init__ \n<p>**x**<!--\ndocs https://example.org\n",
            ),
            (
                Markdown,
                "<details open><summary>Log</summary>a<br/>b <Button></details>",
                "Loga\nb <Button>\n",
            ),
            (
                Jira,
                "h2. Steps\n*Run* {{a*b}} [~kim] !shot.png|thumbnail!{code:java}a[~i] = *p*;{code} [docs|https://example.org]",
                "Steps\nRun a*b  a[~i] = *p*; docs https://example.org",
            ),
            (Jira, "* a*b*c, x[i|j] and oh2. no! Really!", "* a*b*c, x[i|j] and oh2. no! Really!"),
            (
                Trac,
                "== Steps ==\n'''Run'''[[BR]]{{{\n#!python\nx = '''y'''\n}}}",
                "Steps\nRun\n\nx = '''y'''\n",
            ),
        ] {
            assert_eq!(markup.to_text(marked).trim_end(), text.trim_end());
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_word_after_any_wiki_markup_stays(marked in r"([{}\[\]!*`'=|~ \nöx]|\{code|h1\. |http:|\.png){0,30}") {
            for markup in [Jira, Trac] {
                let ended = marked.clone() + "\n\nend";
                prop_assert!(markup.to_text(&ended).ends_with("\nend"));
            }
        }
    }
}
