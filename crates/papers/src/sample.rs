//! Draws pairs from a tracker, and splits them.

use std::collections::HashSet;
use std::ops::Range;

use dejabug_trainer::{History, Pair, Random};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::{Protocol, Split};

/// A member of a group is paired with so many of those before it, or a huge group would have most pairs.
const MOST_PARTNERS: usize = 64;
const TENTHS: usize = 10;

/// One run's pairs.
#[derive(Debug)]
pub struct Parts {
    pub training: Vec<Pair>,
    /// Chooses the threshold. Without any it is even odds.
    pub validation: Vec<Pair>,
    pub test: Vec<Pair>,
}

/// Any two reports of a group, and random other pairs up to the protocol's share, shuffled.
pub fn draw(history: &History, protocol: &Protocol, random: &mut Random) -> Vec<Pair> {
    with_others(duplicates(history, protocol, random), 0..history.texts.len(), history, protocol, random)
}

/// The pairs of each of the protocol's runs.
pub fn split(history: &History, protocol: &Protocol, random: &mut Random) -> Vec<Parts> {
    let mut pairs = draw(history, protocol, random);
    let run = |run: usize| match protocol.split {
        Split::Random => {
            pairs.shuffle(random);
            let tenth = pairs.len() / TENTHS;
            let [test, validation, training] =
                [0..tenth, tenth..2 * tenth, 2 * tenth..pairs.len()].map(|it| pairs[it].to_vec());
            Parts { training, validation, test }
        }
        Split::Folds(folds) => {
            pairs.sort_by_key(|it| it.is_duplicate);
            let fold = |is_test: bool| {
                (0..pairs.len()).filter(|at| (at % folds == run) == is_test).map(|at| pairs[at]).collect()
            };
            Parts { training: fold(false), validation: Vec::new(), test: fold(true) }
        }
        Split::Time => {
            let mut duplicates: Vec<Pair> = pairs.iter().copied().filter(|it| it.is_duplicate).collect();
            duplicates.sort_unstable();
            let start =
                |tenths: usize| duplicates.get(duplicates.len() * tenths / TENTHS).map_or(0, |it| it.p);
            let [training, validation, test] =
                [0..start(8), start(8)..start(9), start(9)..history.texts.len()].map(|period| {
                    let duplicates = duplicates.iter().copied().filter(|it| period.contains(&it.p)).collect();
                    with_others(duplicates, period, history, protocol, random)
                });
            Parts { training, validation, test }
        }
    };
    let most = if let Split::Folds(folds) = protocol.split { folds } else { usize::MAX };
    (0..protocol.runs.min(most)).map(run).collect()
}

fn duplicates(history: &History, protocol: &Protocol, random: &mut Random) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for members in history.groups.iter() {
        for (at, &a) in members.iter().enumerate() {
            pairs.extend(members[..at].sample(random, MOST_PARTNERS).map(|&b| Pair::of(a, b, true)));
        }
    }
    pairs.shuffle(random);
    pairs.truncate((protocol.most_pairs as f64 * protocol.duplicate_share).round() as usize);
    pairs
}

/// Adds random pairs whose later report is of the period. A small tracker may have too few.
fn with_others(
    mut pairs: Vec<Pair>,
    period: Range<usize>,
    history: &History,
    protocol: &Protocol,
    random: &mut Random,
) -> Vec<Pair> {
    let wanted = (pairs.len() as f64 * (1.0 / protocol.duplicate_share - 1.0)).round() as usize;
    let mut seen = HashSet::new();
    let others = (0..wanted.saturating_mul(20))
        .map(|_| Pair::of(random.random_range(period.clone()), random.random_range(0..period.end), false));
    pairs.extend(others.filter(|it| !history.groups.are_joined(it.p, it.q) && seen.insert(*it)).take(wanted));
    pairs.shuffle(random);
    pairs
}

#[cfg(test)]
mod tests {
    use dejabug_report::Report;
    use rand::SeedableRng;

    use super::*;

    /// The runs over 100 groups of three among 1,000 reports, with a quarter of the pairs duplicates.
    fn runs(split: Split) -> Vec<Parts> {
        let report = |at: usize| Report {
            id: at.to_string(),
            title: format!("report {at}"),
            duplicate_of: Vec::from_iter((at % 10 > 7).then(|| (at - 1).to_string())),
            ..Report::default()
        };
        let reports: Vec<Report> = (0..1000).map(report).collect();
        let protocol = Protocol { split, duplicate_share: 0.25, runs: 5, ..Protocol::default() };
        super::split(&History::new(&reports).unwrap(), &protocol, &mut Random::seed_from_u64(1))
    }

    fn count(pairs: &[Pair]) -> [usize; 2] {
        [pairs.iter().filter(|it| it.is_duplicate).count(), pairs.len()]
    }

    #[test]
    fn no_pair_is_on_two_sides_and_each_is_labelled_by_its_group() {
        for parts in [Split::Random, Split::Folds(3), Split::Time].into_iter().flat_map(runs) {
            let all = [parts.training, parts.validation, parts.test].concat();
            assert_eq!((count(&all), HashSet::<&Pair>::from_iter(&all).len()), ([300, 1200], 1200));
            assert!(
                all.iter()
                    .all(|it| it.p > it.q && it.is_duplicate == (it.p / 10 == it.q / 10 && it.q % 10 > 6))
            );
        }
    }

    #[test]
    fn random_splits_are_80_10_10_and_differ() {
        let runs = runs(Split::Random);
        assert!(runs.iter().all(|it| (it.validation.len(), it.test.len()) == (120, 120)));
        assert!(runs.len() == 5 && runs[0].test != runs[1].test);
    }

    #[test]
    fn folds_test_every_pair_once_and_keep_the_share() {
        let runs = runs(Split::Folds(3));
        assert!(runs.iter().all(|it| count(&it.test) == [100, 400]));
        assert_eq!(HashSet::<&Pair>::from_iter(runs.iter().flat_map(|it| &it.test)).len(), 1200);
    }

    #[test]
    fn a_split_by_time_tests_on_reports_that_training_never_saw() {
        let Parts { training, test, .. } = runs(Split::Time).remove(0);
        assert!(training.iter().map(|it| it.p).max() < test.iter().map(|it| it.p).min());
        assert_eq!((count(&training), count(&test)), ([240, 960], [30, 120]));
    }
}
