use serde::{Deserialize, Serialize};

use super::Candidate;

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
pub struct Cutoffs {
    /// The least chance, of the first [`MOST_SHOWN`] matches together, at which they are listed.
    pub show: f32,
    /// The least chance, of the first [`WARNING_ROWS`] together, that is warned of.
    pub warn: f32,
}

/// The cutoffs for each kind of draft. A title alone never gives as much certainty.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    /// For a draft without a body.
    pub title: Cutoffs,
    /// For a draft with one.
    pub whole: Cutoffs,
}

impl Default for Thresholds {
    /// Those of a tracker that has too few links to give a reason for others.
    fn default() -> Self {
        let usual = Cutoffs { show: 0.02, warn: 1.0 / 3.0 };
        Self { title: usual, whole: usual }
    }
}

/// The best duplicate groups for a draft, and how to present them.
#[derive(Clone, Debug, Default)]
pub struct Ranking {
    /// The position of each group's closest report, with the group's probability. Best first.
    pub matches: Vec<(usize, f32)>,
    /// How many of them are worth a reporter's time.
    pub shown: usize,
    /// Whether the original is likely among the first three.
    pub warn: bool,
}

impl Ranking {
    /// From the candidates and their final scores.
    pub fn new(candidates: &[Candidate], scores: &[f32], cutoffs: Cutoffs) -> Self {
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

        let mut ranking = Self {
            matches: ranked.iter().map(|(it, chance)| (it.closest, *chance)).collect(),
            ..Self::default()
        };
        let is_grounded = ranked.iter().take(MOST_SHOWN).any(|(it, _)| it.is_related);
        ranking.warn = copy.is_some() || (is_grounded && ranking.chance(WARNING_ROWS) >= cutoffs.warn);
        if ranking.warn || (is_grounded && ranking.chance(MOST_SHOWN) >= cutoffs.show) {
            let faintest = FAINTEST_ROW * ranking.chance(1);
            ranking.shown = ranking.matches.iter().take(MOST_SHOWN).filter(|it| it.1 >= faintest).count();
        }
        ranking
    }

    /// The chance that the original is among the first `rows` matches.
    pub fn chance(&self, rows: usize) -> f32 {
        self.matches.iter().take(rows).map(|&(_, chance)| chance).sum()
    }
}

/// The chance of each candidate: a softmax in which "the draft is new" takes part with score zero.
fn probabilities(scores: &[f32]) -> Vec<f32> {
    let highest = scores.iter().copied().fold(0.0, f32::max);
    let odds = scores.iter().map(|score| (score - highest).exp());
    let total = odds.clone().sum::<f32>() + (-highest).exp();
    odds.map(|odds| odds / total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::Features;

    /// The ranking on candidates with these chances, after `change` has been made to each.
    fn ranking(chances: &[f32], change: fn(&mut Candidate)) -> Ranking {
        let candidate =
            |closest| Candidate { closest, features: Features([0.0; _]), is_copy: false, is_related: true };
        let mut candidates: Vec<Candidate> = (0..chances.len()).map(candidate).collect();
        candidates.iter_mut().for_each(change);
        let new = 1.0 - chances.iter().sum::<f32>();
        let scores: Vec<f32> = chances.iter().map(|chance| (chance / new).ln()).collect();
        Ranking::new(&candidates, &scores, Cutoffs { show: 0.05, warn: 0.3 })
    }

    #[test]
    fn candidates_share_the_chance_with_the_draft_being_new() {
        assert_eq!(probabilities(&[0.0, 2f32.ln()]), [0.25, 0.5]);
    }

    #[test]
    fn a_huge_score_does_not_overflow() {
        assert_eq!(probabilities(&[500.0, -500.0]), [1.0, 0.0]);
    }

    #[test]
    fn the_levels_are_silence_a_list_and_a_warning() {
        let level = |chances: &[f32]| {
            let ranking = ranking(chances, |_| {});
            (ranking.shown, ranking.warn)
        };
        assert_eq!(level(&[0.02, 0.01]), (0, false));
        assert_eq!(level(&[0.04; 7]), (5, false));
        assert_eq!(level(&[0.1, 0.001, 0.25]), (2, true));
    }

    #[test]
    fn a_copy_comes_first_and_warns_whatever_its_score() {
        let ranking = ranking(&[0.1, 0.001], |it| it.is_copy = it.closest == 1);
        assert!(ranking.warn && ranking.matches[0].0 == 1 && ranking.chance(1) <= 0.1);
    }

    #[test]
    fn age_and_popularity_alone_show_nothing() {
        let ranking = ranking(&[0.6], |it| it.is_related = false);
        assert_eq!((ranking.matches.len(), ranking.shown, ranking.warn), (1, 0, false));
    }
}
