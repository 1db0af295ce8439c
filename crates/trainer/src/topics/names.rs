use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use dejabug_core::text::{Text, content_words, stem};
use dejabug_report::Report;

const WORDS_A_TOPIC: usize = 8;
/// A label names a topic if this share of the topic's labelled reports has it...
const LABEL_SHARE: f32 = 0.5;
/// ...and that is this many times its share of all, which rules out a label such as "bug".
const LABEL_LIFT: f32 = 1.5;

/// The words of each topic, from its reports with their cleaned titles. A label or a component that most of them
/// carry comes first.
pub fn name(topics: &[Vec<(&Report, &str)>]) -> Vec<Vec<String>> {
    let all_words = WordCounts::of(topics.iter().flatten().map(|it| it.1));
    let all_labels = label_shares(topics.iter().flatten().map(|it| it.0));
    let name = |members: &Vec<(&Report, &str)>| {
        let labels = label_shares(members.iter().map(|it| it.0)).into_iter();
        let labels =
            labels.filter(|&(label, share)| share >= LABEL_SHARE.max(LABEL_LIFT * all_labels[label]));
        let label = labels.max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| Text::title(it.0));
        let mut words = WordCounts::of(members.iter().map(|it| it.1)).telling(&all_words);
        words.retain(|word| label.as_ref().is_none_or(|label| stem(&label.to_lowercase()) != stem(word)));
        label.into_iter().chain(words).collect()
    };
    topics.iter().map(name).collect()
}

/// Each label's share of the reports that have any.
fn label_shares<'a>(reports: impl Iterator<Item = &'a Report>) -> BTreeMap<&'a str, f32> {
    let labelled: Vec<&Report> = reports.filter(|report| report.tags().next().is_some()).collect();
    let mut shares = BTreeMap::new();
    for label in labelled.iter().flat_map(|report| BTreeSet::from_iter(report.tags())) {
        *shares.entry(label).or_default() += 1.0 / labelled.len() as f32;
    }
    shares
}

/// For each stem, how many titles have each spelling of it.
struct WordCounts {
    stems: BTreeMap<String, BTreeMap<String, usize>>,
    titles: usize,
}

impl WordCounts {
    fn of<'a>(titles: impl IntoIterator<Item = &'a str>) -> Self {
        let mut counts = Self { stems: BTreeMap::new(), titles: 0 };
        for title in titles {
            counts.titles += 1;
            let is_name = |word: &String| word.len() > 1 && word.contains(char::is_alphabetic);
            for word in content_words(title).into_iter().filter(is_name).collect::<BTreeSet<_>>() {
                *counts.stems.entry(stem(&word).into_owned()).or_default().entry(word).or_default() += 1;
            }
        }
        counts
    }

    /// The words that are both frequent here and rare in `all`, each in its commonest spelling.
    fn telling(&self, all: &Self) -> Vec<String> {
        let share = |counts: &Self, stem: &str| {
            counts.stems[stem].values().sum::<usize>() as f32 / counts.titles as f32
        };
        let weight = |stem: &str| share(self, stem) * (share(self, stem) / share(all, stem)).ln();
        let mut stems: Vec<_> =
            self.stems.iter().map(|(stem, spellings)| (weight(stem), spellings)).collect();
        stems.sort_by(|a, b| b.0.total_cmp(&a.0));
        let commonest =
            stems.into_iter().filter_map(|(_, spellings)| spellings.iter().min_by_key(|it| Reverse(it.1)));
        commonest.take(WORDS_A_TOPIC).map(|(word, _)| word.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_topic_is_named_by_what_sets_it_apart() {
        let printing = ["error printing", "error printing 2 pages", "print error"];
        let all =
            WordCounts::of(printing.into_iter().chain(["login error", "error in search", "blank pages"]));
        assert_eq!(WordCounts::of(printing).telling(&all)[0], "printing");
    }

    #[test]
    fn a_label_that_sets_a_topic_apart_leads_its_name() {
        let labelled = |labels: &[&str]| Report {
            labels: labels.iter().map(ToString::to_string).collect(),
            ..Report::default()
        };
        let (output, other) = (labelled(&["bug", "Printing"]), labelled(&["bug"]));
        let names = name(&[vec![(&output, "print margins")], vec![(&other, "login")]]);
        assert_eq!(names, [vec!["Printing", "margins"], vec!["login"]]);
    }
}
