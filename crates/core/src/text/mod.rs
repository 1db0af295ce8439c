//! From what was typed to what is searched: [`Text`] is the cleaned draft, [`Bag`] holds its terms
//! for the index, and [`Vocabulary`] cuts it into tokens for the network.

mod redact;
mod template;
mod terms;
mod vocabulary;
mod words;

use dejabug_report::prefix;

pub use redact::{redact, redact_url};
pub use template::Template;
pub use terms::{Bag, Occurrence, Term};
pub use vocabulary::{TITLE_TOKENS, Tokens, Vocabulary};
pub use words::{content_words, letter_runs, stem};

/// Characters of a title that are read. Trackers allow 255 or so.
pub const TITLE_LIMIT: usize = 300;
/// Characters of a body that are read, not counting its template. What follows is mostly logs.
pub const BODY_LIMIT: usize = 4000;

/// A title and a body, cut to length, without secrets and without the form's own lines.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    /// One line.
    pub title: String,
    /// Any number of lines, none of them blank.
    pub body: String,
}

impl Text {
    /// Cleans a draft or a report. The cost is bounded, however long the input.
    pub fn clean(title: &str, body: &str, template: &Template) -> Self {
        let body = visible(body);
        let lines = body_lines(&body).filter(|line| !template.contains(line)).collect::<Vec<_>>();
        Self { title: one_line(title), body: public_prefix(&lines.join("\n"), BODY_LIMIT) }
    }

    /// Cleans a title, or a label, alone.
    pub fn title(title: &str) -> String {
        one_line(title)
    }

    /// The same text, with the body's first line as the title if the title is still empty.
    pub fn titled(self) -> Self {
        if !self.title.is_empty() {
            return self;
        }
        Self { title: one_line(self.body.lines().next().unwrap_or_default()), ..self }
    }
}

/// What can come within [`BODY_LIMIT`] of a body, even behind a long template, less the HTML comments
/// in which Markdown forms give their instructions.
fn visible(body: &str) -> String {
    let mut pieces = prefix(body, 4 * BODY_LIMIT).split("<!--");
    let start = pieces.next().unwrap_or_default();
    [start].into_iter().chain(pieces.map(|it| it.split_once("-->").map_or(it, |(_, after)| after))).collect()
}

fn body_lines(body: &str) -> impl Iterator<Item = &str> {
    body.lines().map(str::trim).filter(|line| !line.is_empty())
}

fn one_line(text: &str) -> String {
    let words: Vec<&str> =
        prefix(text.trim_start(), 2 * (TITLE_LIMIT + redact::LONGEST_PATTERN)).split_whitespace().collect();
    public_prefix(&words.join(" "), TITLE_LIMIT).trim_end().to_owned()
}

/// Redacts before it cuts, so that a secret across the cut is still recognised.
fn public_prefix(text: &str, characters: usize) -> String {
    prefix(&redact::redact(prefix(text, characters + redact::LONGEST_PATTERN)), characters).to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn clean(title: &str, body: &str) -> Text {
        Text::clean(title, body, &Template::default())
    }

    #[test]
    fn a_pasted_log_is_cut() {
        assert_eq!(clean("", &"ö ".repeat(1_000_000)).body.chars().count(), BODY_LIMIT);
    }

    #[test]
    fn an_address_across_the_cut_is_still_dropped() {
        let title = format!("{} someone@example.org", "x".repeat(TITLE_LIMIT - 12));
        assert!(!clean(&title, "").title.contains("someone"));
    }

    #[test]
    fn a_forms_hidden_instructions_are_not_read() {
        assert_eq!(clean("", "<!-- Be brief.\nNo logs. -->It hangs.<!-- x -->").body, "It hangs.");
    }

    #[test]
    fn a_body_typed_first_stands_in_for_the_title() {
        assert_eq!(clean(" ", "\nSync  stops\nafter an hour").titled().title, "Sync stops");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_gives_one_line_and_sorted_terms(title in "(?s).{0,400}", body in "(?s).{0,400}") {
            let text = clean(&title, &body);
            prop_assert!(!text.title.contains('\n') && text.title.chars().count() <= TITLE_LIMIT);
            prop_assert!(Bag::of(&text).iter().is_sorted_by(|a, b| a.term() < b.term()));
        }
    }
}
