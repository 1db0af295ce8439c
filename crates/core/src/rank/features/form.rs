//! The outward form of a title, which a bag of words loses.

use super::Feature;
use crate::text::Text;

/// Of a draft's title and a report's.
type Measure = fn(&Form, &Form) -> bool;

pub(super) const FEATURES: [Feature<Measure>; 9] = [
    ("words.same_title", |a, b| a.title == b.title),
    ("words.same_opening", |a, b| {
        a.runs(char::is_alphanumeric).next() == b.runs(char::is_alphanumeric).next()
    }),
    ("words.same_tag", |a, b| a.tag > 0 && a.tag() == b.tag()),
    ("words.other_tag", |a, b| a.tag > 0 && b.tag > 0 && a.tag() != b.tag()),
    ("words.one_tag", |a, b| (a.tag > 0) != (b.tag > 0)),
    ("words.same_numbers", |a, b| a.has_numbers && b.has_numbers && a.numbers().eq(b.numbers())),
    ("words.other_numbers", |a, b| a.has_numbers && b.has_numbers && a.numbers().ne(b.numbers())),
    ("words.draft_has_numbers", |a, _| a.has_numbers),
    ("words.report_has_numbers", |_, b| b.has_numbers),
];

pub(super) fn measure(draft: &Form, report: &Form) -> [f32; FEATURES.len()] {
    FEATURES.map(|(_, holds)| holds(draft, report).into())
}

pub(super) struct Form {
    title: String,
    /// The length of a leading `[tag]` or `tag:`.
    tag: usize,
    has_numbers: bool,
}

impl Form {
    pub fn new(title: &str) -> Self {
        let title = Text::folded(title);
        let end = if title.starts_with('[') {
            title.find(']')
        } else {
            title.find(|c: char| !c.is_alphanumeric()).filter(|&end| title[end..].starts_with(':'))
        };
        Self { tag: end.map_or(0, |end| end + 1), has_numbers: title.contains(char::is_numeric), title }
    }

    fn tag(&self) -> &str {
        &self.title[..self.tag]
    }

    fn numbers(&self) -> impl Iterator<Item = &str> {
        self.runs(char::is_numeric)
    }

    fn runs(&self, is_part: fn(char) -> bool) -> impl Iterator<Item = &str> {
        self.title.split(move |c| !is_part(c)).filter(|run| !run.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_tasks_of_a_series_share_their_tag_and_differ_in_their_numbers() {
        let measures = measure(&Form::new("[Build] Publish 4.2"), &Form::new("[build] Publish 4.3"));
        assert_eq!(measures, [0.0, 1.0, 1.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
        assert_eq!(["ui: x", "ui x: y", "[ui x"].map(|title| Form::new(title).tag), [3, 0, 0]);
    }
}
