use dejabug_trainer::Pair;
use serde::Serialize;

/// How well pairs were classified. The first three are of the duplicates, as in the papers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[allow(missing_docs, reason = "they have their usual meanings")]
pub struct Scores {
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    pub accuracy: f64,
}

impl Scores {
    /// Of calling the pairs duplicates whose log-odds are at least `threshold`.
    pub(crate) fn new(pairs: &[Pair], log_odds: &[f32], threshold: f32) -> Self {
        let count = |truth: bool, said: bool| {
            let judged = pairs.iter().zip(log_odds);
            judged.filter(|&(pair, &it)| (pair.is_duplicate, it >= threshold) == (truth, said)).count() as f64
        };
        let (found, missed, wrong) = (count(true, true), count(true, false), count(false, true));
        Self {
            precision: found / (found + wrong).max(1.0),
            recall: found / (found + missed).max(1.0),
            f1: 2.0 * found / (2.0 * found + missed + wrong).max(1.0),
            accuracy: 1.0 - (missed + wrong) / pairs.len().max(1) as f64,
        }
    }

    pub(crate) fn mean(all: &[Self]) -> Self {
        let mean = |field: fn(&Self) -> f64| all.iter().map(field).sum::<f64>() / all.len() as f64;
        Self {
            precision: mean(|it| it.precision),
            recall: mean(|it| it.recall),
            f1: mean(|it| it.f1),
            accuracy: mean(|it| it.accuracy),
        }
    }
}

/// The threshold that gives these pairs the best F1, or even odds if none is a duplicate.
pub(crate) fn best_threshold(pairs: &[Pair], log_odds: &[f32]) -> f32 {
    let mut surest_first: Vec<(f32, bool)> =
        log_odds.iter().zip(pairs).map(|(&it, pair)| (it, pair.is_duplicate)).collect();
    surest_first.sort_by(|a, b| b.0.total_cmp(&a.0));
    let duplicates = pairs.iter().filter(|it| it.is_duplicate).count();
    let (mut found, mut best) = (0, (0.0, 0.0));
    for (said, (threshold, is_duplicate)) in (1..).zip(surest_first) {
        found += usize::from(is_duplicate);
        let f1 = 2.0 * found as f64 / (said + duplicates) as f64;
        if f1 > best.0 {
            best = (f1, threshold);
        }
    }
    best.1
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOG_ODDS: [f32; 5] = [3.0, 1.0, -1.0, -2.0, -4.0];

    fn pairs() -> [Pair; 5] {
        [true, false, true, true, false].map(|is_duplicate| Pair::of(1, 0, is_duplicate))
    }

    #[test]
    fn the_scores_are_those_of_the_duplicates() {
        let expected = Scores { precision: 0.5, recall: 1.0 / 3.0, f1: 0.4, accuracy: 0.4 };
        assert_eq!(Scores::new(&pairs(), &LOG_ODDS, 0.0), expected);
    }

    #[test]
    fn the_threshold_is_the_one_with_the_best_f1() {
        assert_eq!((best_threshold(&pairs(), &LOG_ODDS), best_threshold(&[], &[])), (-2.0, 0.0));
    }
}
