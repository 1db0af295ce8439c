//! The ways in which triagers write that one report duplicates another.

use std::sync::LazyLock;

use dejabug_report::prefix;
use regex::{Captures, Regex};

use crate::language;
use crate::limits::COMMENT_CHARACTERS;

/// What a text says of the report that it is on, and another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statement<'t> {
    DuplicateOf(&'t str),
    /// It is hedged or asked.
    PerhapsDuplicateOf(&'t str),
    DuplicatedBy(&'t str),
}

/// An address, `acme/app#4`, `#4` or a number after a word such as "bug", in any tracker's brackets.
const REFERENCE: &str = r"(?:\[[^\]\n]*\]\(|[\[<(*]*) (?:(?:issue|bug|ticket|report)s?[\ :]*|gh-)?
    (?<other> https?://[^\s)>]+/(?:issues|work_items|ticket)/[0-9]+ | (?:[\w.-]+/[\w./-]+)?\#[0-9]+ | [0-9]+ ) (?-u:\b)";

fn pattern(text: &str) -> Regex {
    let text = text.replace("REFERENCE", REFERENCE).replace("DUPLICATE", "dup(?:e|l|licated?|lication)?");
    Regex::new(&format!("(?ix){text}")).expect("the pattern is valid")
}

/// Most comments have none of these, which is quickly seen.
static CUE: LazyLock<Regex> = LazyLock::new(|| pattern(r"dup|same|identical|favou?r|already"));
static FORWARD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?-u:\b) (?: DUPLICATE (?:\ (?:issue|bug|ticket|report))? (?: [.:]?\ (?:of|to|with) | (?<bare>) )
                | (?<alike> same\ (?:(?:issue|bug|problem)\ )?as | identical\ to )
                | clos(?:e|ed|ing)\ (?:this\ (?:one\ |issue\ )?|it\ )?in\ favou?r\ of
                | already\ (?:been\ )?(?:reported|filed|tracked)\ (?:in|as|at|by|here)
          ) [*_]* [\ :,.-]* (?:see\ )? REFERENCE",
    )
});
static BACKWARD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"REFERENCE [\]>)]*\ (?:is|(?:was\ |has\ been\ )?(?:marked|closed)\ as|as)\ (?:a\ )?DUPLICATE\ of\ this",
    )
});

// These are looked for in the clause before the words that name a report.
static DENIAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?-u:\b)(?:not|no|never|isnt|dont|unless|instead|than|unmark\w*)(?-u:\b)|n['’]t")
});
static HEDGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?-u:\b)(?:may|maybe|might|could|perhaps|possibl[ey]|potential(?:ly)?|probabl[ey]|likely|if|whether|or
          |thought|guess|suspect|partial(?:ly)?|partly|almost|near(?:ly)?)(?-u:\b)",
    )
});
/// The clause is about another report.
static OTHER_SUBJECT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:[\#/][0-9]+[\]>)]*|which|that\ (?:one|issue))\ (?:is|was)\ (?:\w+\ ){0,2}$")
});
/// What may lead up to "duplicate #4" or "same as #4", which in a longer sentence mean other things.
static PLAIN_OPENING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^[\W_]*(?:(?:this|it|it['’]s|issue|is|looks|seems|like|to|be|clos(?:e|ed|ing)|mark(?:ed|ing)|as|an?|the
          |i|think|believe|actually|basically|just|also)\ )*$",
    )
});

/// What a comment states. A sentence that is denied, struck out, quoted or code says nothing.
pub fn statements(comment: &str) -> Vec<Statement<'_>> {
    let comment = prefix(comment, COMMENT_CHARACTERS);
    let mut found = Vec::new();
    if CUE.is_match(comment) {
        found.extend(FORWARD.captures_iter(comment).filter_map(|it| forward(comment, &it)));
        found.extend(BACKWARD.captures_iter(comment).filter_map(|it| backward(comment, &it)));
    }
    // In another language, only a comment that says nothing else is understood.
    if found.is_empty() {
        found.extend(relation(comment.trim().trim_end_matches('.')));
    }
    found
}

/// One of Redmine's relations in any language, such as "Is duplicate of #4".
pub fn relation(text: &str) -> Option<Statement<'_>> {
    let (phrase, other) = text.split_at(text.rfind('#')?);
    let is_plain = other[1..].parse::<u64>().is_ok() && phrase.trim_start().starts_with(char::is_alphabetic);
    language::meanings(is_plain.then_some(phrase)?).find_map(|meaning| match meaning {
        "duplicate of" => Some(Statement::DuplicateOf(other)),
        "duplicated by" => Some(Statement::DuplicatedBy(other)),
        _ => None,
    })
}

fn forward<'t>(comment: &'t str, words: &Captures<'t>) -> Option<Statement<'t>> {
    let Sentence { clause, is_question, other } = Sentence::around(comment, words)?;
    let is_plain = PLAIN_OPENING.is_match(clause);
    if OTHER_SUBJECT.is_match(clause) || (words.name("bare").is_some() && !is_plain) {
        None
    } else if is_question || HEDGE.is_match(clause) || (words.name("alike").is_some() && !is_plain) {
        Some(Statement::PerhapsDuplicateOf(other))
    } else {
        Some(Statement::DuplicateOf(other))
    }
}

fn backward<'t>(comment: &'t str, words: &Captures<'t>) -> Option<Statement<'t>> {
    let Sentence { clause, is_question, other } = Sentence::around(comment, words)?;
    (!is_question && !HEDGE.is_match(clause)).then_some(Statement::DuplicatedBy(other))
}

struct Sentence<'t> {
    /// What comes before the words that were found, since the last stop or comma.
    clause: &'t str,
    is_question: bool,
    other: &'t str,
}

impl<'t> Sentence<'t> {
    /// None unless the writer says it, of a report.
    fn around(comment: &'t str, words: &Captures<'t>) -> Option<Self> {
        let (whole, other) = (words.get_match(), words.name("other")?);
        let (before, after) = (&comment[..whole.start()], &comment[whole.end()..]);
        let line = before.rsplit('\n').next()?;
        let is_within = |text: &str, mark| text.matches(mark).count() % 2 == 1;
        let is_not_own = line.trim_start().starts_with('>')
            || is_within(before, "```")
            || ["~~", "`", "\""].into_iter().any(|mark| is_within(line, mark))
            || line.starts_with('~');
        // A bare number is a report only after a word that says so, unlike in "a duplicate of 2 others".
        let is_count = other.as_str().starts_with(char::is_numeric)
            && !["issue", "bug", "ticket", "report", "gh"].into_iter().any(|noun| {
                comment[whole.start()..other.start()]
                    .trim_end_matches([' ', ':', '-'])
                    .to_lowercase()
                    .ends_with(noun)
            });
        let clause = line.rsplit(['.', ',', ';', '!', '?']).next()?;
        let is_question = after.matches(['.', ',', '!', '?', '\n']).next() == Some("?");
        (!is_not_own && !is_count && !DENIAL.is_match(clause)).then_some(Self {
            clause,
            is_question,
            other: other.as_str(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Statement::*;
    use super::*;

    #[test]
    fn each_usual_wording_names_the_original() {
        for comment in [
            "Thanks!\nDuplicate of #4.",
            "dupe of #4",
            "Dup. of #4, which is a dupe of #2",
            "**Duplicate of** #4",
            "Duplicate: #4",
            "/duplicate #4",
            "Duplicates #4",
            "Closing as a duplicate, see #4",
            "Not a bug in the parser, this looks like a duplicate of issue #4",
            "marked this issue as a duplicate of #4",
            "Duplicate of [bugs:#4]",
            "Same as #4",
            "I think this is the same as #4",
            "Closing in favour of #4. Could you subscribe there?",
            "This was already reported in #4",
            "Doublon de #4.",
        ] {
            assert_eq!(statements(comment), [DuplicateOf("#4")], "{comment}");
        }
        let address = "https://example.org/acme/app/issues/4";
        for (comment, other) in [
            (format!("Duplicate of [the older one]({address}#issuecomment-7)"), address),
            (format!("Closing as a duplicate: <{address}>"), address),
            ("Duplicate of acme/app#4".into(), "acme/app#4"),
            ("Duplicate of <<issue 4>>".into(), "4"),
            ("dup of ticket:4".into(), "4"),
        ] {
            assert_eq!(statements(&comment), [DuplicateOf(other)], "{comment}");
        }
    }

    #[test]
    fn the_original_may_name_its_duplicate() {
        for comment in [
            "Issue #9 was marked as a duplicate of this issue.",
            "#9 is a duplicate of this ticket.",
            "marked #9 as a duplicate of this issue",
        ] {
            assert_eq!(statements(comment), [DuplicatedBy("#9")], "{comment}");
        }
    }

    #[test]
    fn a_doubt_is_told_from_a_statement() {
        for comment in [
            "Duplicate of #4?",
            "Possible duplicate of #4",
            "This may be a dup of #4.",
            "The trace is the same as #4",
        ] {
            assert_eq!(statements(comment), [PerhapsDuplicateOf("#4")], "{comment}");
        }
    }

    #[test]
    fn what_is_denied_quoted_or_about_something_else_names_nothing() {
        for comment in [
            "~~Duplicate of #4~~",
            "> Duplicate of #4",
            "```\nDuplicate of #4\n```",
            "Write \"Duplicate of #4\" to mark one",
            "Not a duplicate of #4",
            "I don't think that this is the same as #4",
            "#7 is a duplicate of #4",
            "The patch is from duplicate #4",
            "It is a duplicate of 4 others",
            "Deduplicate #4",
            "Kein Duplikat von #4",
        ] {
            assert_eq!(statements(comment), [], "{comment}");
        }
    }
}
