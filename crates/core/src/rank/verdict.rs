use serde::{Deserialize, Serialize};

use super::{Candidate, probabilities};

/// Matches in a result.
pub const MATCHES: usize = 10;
/// Matches that a reporter is shown at most.
pub const MOST_SHOWN: usize = 5;
/// A warning is right if the original is among this many matches.
pub const WARNING_ROWS: usize = 3;

/// A match with less than this share of the first one's chance would only clutter the list.
const FAINTEST_ROW: f32 = 0.02;

/// Where probabilities become a quiet list, and where a warning.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    /// The least chance, of the first [`MOST_SHOWN`] matches together, at which they are listed.
    pub show: f32,
    /// The least chance, of the first [`WARNING_ROWS`] together, that is warned of.
    pub warn: f32,
}

/// The thresholds for each kind of draft. A title alone never gives as much certainty.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Levels {
    /// For a draft without a body.
    pub title: Thresholds,
    /// For a draft with one.
    pub whole: Thresholds,
}

/// The best duplicate groups for a draft, and how to present them.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// The position of each group's closest report, with the group's probability. Best first.
    pub matches: Vec<(usize, f32)>,
    /// How many of them are worth a reporter's time.
    pub shown: usize,
    /// Whether the original is likely among the first three.
    pub warn: bool,
    /// For each of those shown, the words that made it match.
    pub words: Vec<Vec<String>>,
    /// Whether a second opinion had its say.
    pub is_advised: bool,
}

impl Verdict {
    /// From the candidates and their final scores.
    pub fn new(candidates: &[Candidate], scores: &[f32], thresholds: Thresholds) -> Self {
        // A copy comes first, but claims no more than the best score: a title can repeat by chance.
        let mut scores = scores.to_vec();
        let copies = (0..candidates.len()).filter(|&at| candidates[at].is_copy);
        let copy = copies.max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
        if let Some(copy) = copy {
            scores[copy] = scores.iter().copied().fold(f32::MIN, f32::max);
        }
        let mut ranked: Vec<(&Candidate, f32)> = candidates.iter().zip(probabilities(&scores)).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(b.0.is_copy.cmp(&a.0.is_copy)));
        ranked.truncate(MATCHES);

        let mut verdict = Self {
            matches: ranked.iter().map(|(it, chance)| (it.closest, *chance)).collect(),
            ..Self::default()
        };
        let is_grounded = ranked.iter().take(MOST_SHOWN).any(|(it, _)| it.is_related);
        verdict.warn = copy.is_some() || (is_grounded && verdict.chance(WARNING_ROWS) >= thresholds.warn);
        if verdict.warn || (is_grounded && verdict.chance(MOST_SHOWN) >= thresholds.show) {
            let faintest = FAINTEST_ROW * verdict.chance(1);
            verdict.shown = verdict.matches.iter().take(MOST_SHOWN).filter(|it| it.1 >= faintest).count();
        }
        verdict
    }

    /// The chance that the original is among the first `rows` matches.
    pub fn chance(&self, rows: usize) -> f32 {
        self.matches.iter().take(rows).map(|&(_, chance)| chance).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::Features;

    /// The verdict on candidates with these chances, after `change` has been made to each.
    fn verdict(chances: &[f32], change: fn(&mut Candidate)) -> Verdict {
        let candidate =
            |closest| Candidate { closest, features: Features([0.0; _]), is_copy: false, is_related: true };
        let mut candidates: Vec<Candidate> = (0..chances.len()).map(candidate).collect();
        candidates.iter_mut().for_each(change);
        let new = 1.0 - chances.iter().sum::<f32>();
        let scores: Vec<f32> = chances.iter().map(|chance| (chance / new).ln()).collect();
        Verdict::new(&candidates, &scores, Thresholds { show: 0.05, warn: 0.3 })
    }

    #[test]
    fn the_levels_are_silence_a_list_and_a_warning() {
        let level = |chances: &[f32]| {
            let verdict = verdict(chances, |_| {});
            (verdict.shown, verdict.warn)
        };
        assert_eq!(level(&[0.02, 0.01]), (0, false));
        assert_eq!(level(&[0.04; 7]), (5, false));
        assert_eq!(level(&[0.1, 0.001, 0.25]), (2, true));
    }

    #[test]
    fn a_copy_comes_first_and_warns_whatever_its_score() {
        let verdict = verdict(&[0.1, 0.001], |it| it.is_copy = it.closest == 1);
        assert!(verdict.warn && verdict.matches[0].0 == 1 && verdict.chance(1) <= 0.1);
    }

    #[test]
    fn age_and_popularity_alone_show_nothing() {
        let verdict = verdict(&[0.6], |it| it.is_related = false);
        assert_eq!((verdict.matches.len(), verdict.shown, verdict.warn), (1, 0, false));
    }
}
