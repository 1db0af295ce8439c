//! From what was typed to what is searched: [`Text`] is the cleaned draft, [`Bag`] holds its terms
//! for the index, and [`Vocabulary`] cuts it into tokens for the network.

mod filler;
mod redact;
mod template;
mod terms;
mod vocabulary;
mod words;

use std::collections::BTreeSet;

use dejabug_report::{Comment, prefix, symptoms};

pub use filler::telling_words;
pub use redact::{redact, redact_url};
pub use template::Template;
pub use terms::{Bag, Occurrence, Term};
pub use vocabulary::{TITLE_TOKENS, Tokens, Vocabulary};
pub use words::{content_words, letter_runs, stem};

/// Characters of a title that are read. Trackers allow 255 or so.
pub const TITLE_LIMIT: usize = 300;
/// Characters of a body that are read, not counting its template. Of what follows, only symptoms are.
pub const BODY_LIMIT: usize = 4000;
/// Bytes of a body that stay before its symptoms. They fill about half of the tokens that the network reads.
const OPENING: usize = 300;
/// The telling words from which a body weighs as much as a title.
const FULL_BODY: usize = 24;

/// A title and a body, cut to length, without secrets, the form's own lines and lines that say nothing.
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
        let start = visible(body);
        let start = Vec::from_iter(body_lines(&start).filter(|line| !template.contains(line))).join("\n");
        let read = public_prefix(&start, BODY_LIMIT);
        let unread = [after(&start, BODY_LIMIT), after(body, 4 * BODY_LIMIT)].into_iter().flat_map(symptoms);
        let unread = Vec::from_iter(unread.filter(|it| !template.contains(it)).map(redact));

        // Terms and tokens are taken from the start, so the symptoms move there.
        let end = if read.len() > OPENING {
            read[..read.floor_char_boundary(OPENING)].rfind('\n')
        } else {
            Some(read.len())
        };
        let (opening, rest) = read.split_at(end.unwrap_or(0));
        let mut moved = symptoms(&read);
        moved.extend(unread.iter().map(String::as_str));
        moved.retain(|line| !opening.contains(line));
        let rest = body_lines(rest).filter(|line| !moved.contains(line));
        let lines = body_lines(opening).chain(moved.iter().copied()).chain(rest);

        let body = Vec::from_iter(lines.filter(|line| telling_words(line).next().is_some())).join("\n");
        Self { title: one_line(title), body: prefix(&body, BODY_LIMIT).to_owned() }
    }

    /// How much the body counts beside the title: from zero without one, to one.
    pub fn body_weight(&self) -> f32 {
        (telling_words(&self.body).take(FULL_BODY).count() as f32 / FULL_BODY as f32).sqrt()
    }

    /// The terms of its first distinct telling words, from which one can tell whether it says anything.
    pub(crate) fn gist(&self) -> Vec<Term> {
        let words = telling_words(&self.title).chain(telling_words(&self.body)).take(FULL_BODY);
        BTreeSet::from_iter(words.map(|word| Term::word(&word))).into_iter().collect()
    }

    /// Cleans a title, or a label, alone.
    pub fn title(title: &str) -> String {
        one_line(title)
    }

    /// Without what people vary when they type one title twice: letter case and accents.
    pub fn folded(title: &str) -> String {
        let lower_case = title.to_lowercase();
        if lower_case.is_ascii() { lower_case } else { words::unaccented(&lower_case).into_owned() }
    }

    /// The same text, with the body's first line as the title if the title is still empty.
    pub fn titled(self) -> Self {
        if !self.title.is_empty() {
            return self;
        }
        Self { title: one_line(self.body.lines().next().unwrap_or_default()), ..self }
    }
}

/// The words that comments add to a report with these `terms`. They are cleaned as a body is.
pub(crate) fn comment_terms(comments: &[Comment], terms: &Bag, template: &Template) -> Bag {
    let words = |it: &Comment| Vec::from_iter(telling_words(&Text::clean("", &it.body, template).body));
    // A number is mostly a link to another report or to a commit.
    let words = comments.iter().flat_map(words).filter(|word| !word.starts_with(char::is_numeric));
    let is_new = |term: &Term| terms.find(*term).is_none() && !template.everyday.contains(term);
    Bag::of_comments(words.map(|word| Term::word(&word)).filter(is_new))
}

/// What can come within [`BODY_LIMIT`] of a body, even behind a long template, less the HTML comments
/// in which Markdown forms give their instructions.
fn visible(body: &str) -> String {
    let mut pieces = prefix(body, 4 * BODY_LIMIT).split("<!--");
    let start = pieces.next().unwrap_or_default();
    [start].into_iter().chain(pieces.map(|it| it.split_once("-->").map_or(it, |(_, after)| after))).collect()
}

/// The whole lines after so many characters.
fn after(text: &str, characters: usize) -> &str {
    text[prefix(text, characters).len()..].split_once('\n').map_or("", |(_, lines)| lines)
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
        assert_eq!(clean("", &"öö ".repeat(1_000_000)).body.chars().count(), BODY_LIMIT);
    }

    #[test]
    fn an_error_at_the_end_of_a_long_log_is_read_without_its_secrets() {
        for length in [60, 300, 3000] {
            let log: String = (0..length).map(|n| format!("INFO step{n} of phase{n} is done\n")).collect();
            let text = clean("", &format!("It stops.\n{log}QuotaError: password=hunter2\n  at flushPages()"));
            assert!(prefix(&text.body, 400).contains("QuotaError: password=…\nat flushPages()"), "{text:?}");
            assert_eq!(text.body.matches("QuotaError").count(), 1);
        }
    }

    #[test]
    fn a_body_that_says_nothing_is_none() {
        for body in ["I", "Please fix.", "Hi,\nit doesn't work. Any ideas?\n\nThanks!"] {
            assert_eq!(clean("Sync stops", body), clean("Sync stops", ""));
        }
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
