use std::collections::BTreeSet;
use std::hash::Hash;

use dejabug_report::{Markup, Report, prefix};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Term, body_lines, telling_words, visible};

/// A line belongs to the form when this share of the bodies has it...
const LINE_SHARE: f64 = 0.01;
/// ...and a word is everyday when this share of the discussions has it...
const WORD_SHARE: f64 = 0.02;
/// ...either in more of them than even a much reported stack trace is pasted into on a small tracker.
const FEWEST_REPORTS: usize = 12;
/// The comments of a report, and the characters of each, that everyday words are learnt from.
const DISCUSSION: (usize, usize) = (4, 1000);

/// What a tracker's form and habits put into every report, which would make all reports alike. It holds
/// hashes, since no body text enters a bundle.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Template {
    /// The markup that drafts are typed in.
    pub markup: Markup,
    /// The form's own lines.
    pub lines: BTreeSet<u64>,
    /// The words that are too common to be kept of a comment.
    pub everyday: BTreeSet<Term>,
}

impl Template {
    /// Finds what many of the reports share.
    pub fn learn(reports: &[Report]) -> Self {
        let bodies = reports.iter().filter(|report| !report.body.is_empty());
        let lines = |report: &Report| body_lines(&visible(&report.body)).map(fingerprint).collect();
        let words = |report: &Report| {
            let comments = report.comments.iter().take(DISCUSSION.0).map(|it| &it.body);
            let words = comments.chain([&report.body]).flat_map(|it| telling_words(prefix(it, DISCUSSION.1)));
            words.map(|word| Term::word(&word)).collect()
        };
        Self {
            markup: bodies.clone().map(|it| it.typed_in).rfind(|&it| it != Markup::Plain).unwrap_or_default(),
            lines: shared(bodies.clone().map(lines), LINE_SHARE),
            everyday: shared(bodies.map(words), WORD_SHARE),
        }
    }

    pub(super) fn contains(&self, line: &str) -> bool {
        self.lines.contains(&fingerprint(line))
    }
}

/// The items that at least this share of the sets has.
fn shared<T: Ord + Hash>(sets: impl Iterator<Item = BTreeSet<T>>, share: f64) -> BTreeSet<T> {
    let (mut counts, mut total) = (FxHashMap::<T, usize>::default(), 0);
    for set in sets {
        total += 1;
        set.into_iter().for_each(|item| *counts.entry(item).or_default() += 1);
    }
    let least = FEWEST_REPORTS.max((f64::from(total) * share) as usize);
    counts.into_iter().filter(|&(_, count)| count >= least).map(|(item, _)| item).collect()
}

/// Blind to markup and case, since a form shows `### Steps` where an export has `Steps:`.
fn fingerprint(line: &str) -> u64 {
    let letters: String = line.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    xxh3_64(letters.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Text;

    #[test]
    fn the_forms_lines_go_and_the_reporters_stay() {
        let report =
            |n| Report { body: format!("Steps to reproduce:\nclick button {n}"), ..Report::default() };
        let template = Template::learn(&Vec::from_iter((0..20).map(report)));
        let body = |body| Text::clean("", body, &template).body;
        assert_eq!(body("### Steps to Reproduce\r\nclick button 3"), "click button 3");
        assert_eq!(body("Steps to reproduce:\n\n"), "");
    }
}
