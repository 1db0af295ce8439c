//! Where a tracker says which part of the product a report is about.

use dejabug_report::{Part, Report};
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use crate::text::{Text, letter_runs};

/// How projects begin the labels that name an area, before a mark such as `:`, `/` or `-`.
const AREA_PREFIXES: [&str; 13] = [
    "a",
    "area",
    "cmp",
    "comp",
    "component",
    "domain",
    "group",
    "mod",
    "module",
    "package",
    "pkg",
    "scope",
    "topic",
];
/// A label with one of these words is about a report's kind, weight or progress.
const OTHER_WORDS: &str = "accepted assigned awaiting backlog backport beginner blocked blocker bounty breaking bug chore \
    closed confirmed critical defect dependencies design difficulty discussion done dup duplicate easy effort \
    enhancement epic feature feedback fix fixed frozen good hacktoberfest help high idea important improvement inactive \
    incomplete info information invalid investigate investigation kind locked low major medium milestone minor need \
    needs new outdated p pending pinned planned prio priority progress proposal question ready regression rejected \
    released repro reproduce reproduced reproducible request resolution resolved review s severity size spam stale \
    state status suggestion support task triage triaged trivial type unconfirmed upstream urgent v verified waiting \
    wanted welcome won wontfix workaround works worksforme";

/// The share of the labelled reports from which a way of filing is taken for the tracker's own.
const USUAL_SHARE: f64 = 0.1;

/// What tells a report's component.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Filing {
    /// Its field for that.
    #[default]
    Field,
    /// Its first label that fits one of these patterns, in which `*` stands for any text.
    Chosen(Vec<String>),
    /// Its first label such as `area/editor` or `A-parser`.
    Prefixed,
    /// Its first label that is not about its kind, weight or progress.
    Bare,
}

impl Filing {
    /// The maintainer's `patterns`, or else the way that these reports show.
    pub fn of(reports: &[Report], patterns: &[String]) -> Self {
        if !patterns.is_empty() {
            return Self::Chosen(patterns.to_vec());
        }
        let labelled = reports.iter().filter(|it| it.tags().next().is_some()).count();
        let is_usual = |filing: &Self| {
            reports.iter().filter_map(|it| filing.tag(it)).count() as f64 >= USUAL_SHARE * labelled as f64
        };
        [Self::Field, Self::Prefixed, Self::Bare].into_iter().find(is_usual).unwrap_or_default()
    }

    /// A report's component, as a bundle may name it. The outer `None` is of a report that does not tell.
    pub fn component(&self, report: &Report) -> Option<Option<String>> {
        let part = if *self == Self::Field { Part::Component } else { Part::Labels };
        report.knows(part).then(|| self.tag(report).map(Text::title).filter(|name| !name.is_empty()))
    }

    fn tag<'a>(&self, report: &'a Report) -> Option<&'a str> {
        let mut labels = report.labels.iter().map(String::as_str);
        match self {
            Self::Field => report.component.as_deref(),
            Self::Chosen(patterns) => labels
                .find(|label| patterns.iter().any(|it| WildMatch::new_case_insensitive(it).matches(label))),
            Self::Prefixed => labels.find(|label| has_area_prefix(label)),
            Self::Bare => labels.find(|label| is_bare_area(label)),
        }
    }
}

fn has_area_prefix(label: &str) -> bool {
    let prefix = label.split_once([':', '/', '-']).map(|(prefix, _)| prefix.trim().to_lowercase());
    prefix.is_some_and(|it| AREA_PREFIXES.contains(&it.as_str()))
}

fn is_bare_area(label: &str) -> bool {
    let words = Vec::from_iter(letter_runs(label));
    !words.is_empty() && !OTHER_WORDS.split(' ').any(|other| words.iter().any(|word| word == other))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn components(labels: &[&[&str]], patterns: &[&str]) -> Vec<Option<String>> {
        let owned = |names: &[&str]| Vec::from_iter(names.iter().map(ToString::to_string));
        let reports =
            Vec::from_iter(labels.iter().map(|it| Report { labels: owned(it), ..Report::default() }));
        let filing = Filing::of(&reports, &owned(patterns));
        reports.iter().filter_map(|it| filing.component(it)).collect()
    }

    #[test]
    fn labels_that_name_an_area_are_components() {
        let named = |name: &str| Some(name.to_owned());
        let prefixed: [&[&str]; 3] = [&["bug", "A-parser"], &["windows", "area: ui"], &["T-libs"]];
        assert_eq!(components(&prefixed, &[]), [named("A-parser"), named("area: ui"), None]);
        assert_eq!(components(&prefixed, &["t-*"]), [None, None, named("T-libs")]);
        let bare: [&[&str]; 2] = [&["type: bug", "P1", "editor"], &["good first issue", "2.0"]];
        assert_eq!(components(&bare, &[]), [named("editor"), None]);
    }
}
