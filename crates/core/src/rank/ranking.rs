use serde::{Deserialize, Serialize};

use super::Candidate;

/// Matches in a result.
pub const MATCHES: usize = 10;
/// Matches that a reporter is shown at most.
pub const MOST_SHOWN: usize = 5;
/// A warning is right if the original is among this many matches.
pub const WARNING_ROWS: usize = 3;

/// The share of [`Thresholds::row`] that the first row needs, since without it the reporter gets an all-clear.
pub const FIRST_ROW_SHARE: f32 = 0.25;

/// By this factor a bound clears its threshold, so that no rounding undoes it.
const MARGIN: f32 = 1.1;

/// The probabilities from which something is done. They hold for a draft at any stage.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    /// A match is shown.
    pub row: f32,
    /// The first match is warned of.
    pub warn: f32,
    /// The likeliest component is filled in.
    pub component: f32,
}

impl Default for Thresholds {
    /// Those of a tracker whose history is too short to give a reason for others.
    fn default() -> Self {
        Self { row: 0.015, warn: 0.25, component: 0.6 }
    }
}

/// The best duplicate groups for a draft, and how to present them.
#[derive(Clone, Debug, Default)]
pub struct Ranking {
    /// The position of each group's closest report, with the group's probability. Best first.
    pub matches: Vec<(usize, f32)>,
    /// How many of them are worth a reporter's time.
    pub shown: usize,
    /// Whether the first is likely enough to warn of.
    pub warn: bool,
}

impl Ranking {
    /// From the candidates and their final scores. What is shown follows from the probabilities alone.
    pub fn new(candidates: &[Candidate], scores: &[f32], thresholds: Thresholds) -> Self {
        let mut ranked: Vec<(&Candidate, f32)> = candidates.iter().zip(probabilities(scores)).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        bound_unrelated(&mut ranked, thresholds);
        bound_copies(&mut ranked, thresholds);
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));

        let matches = Vec::from_iter(ranked.iter().take(MATCHES).map(|(it, chance)| (it.closest, *chance)));
        let is_shown =
            |row: &usize| matches[*row].1 >= thresholds.row * if *row == 0 { FIRST_ROW_SHARE } else { 1.0 };
        Self {
            shown: (0..matches.len().min(MOST_SHOWN)).filter(is_shown).count(),
            warn: matches.first().is_some_and(|it| it.1 >= thresholds.warn),
            matches,
        }
    }
}

/// No history has drafts of gibberish or of one word, so the ranker would go by age and size for those.
/// Unless the draft's text relates it to a leading match, none is likely enough to show.
fn bound_unrelated(ranked: &mut [(&Candidate, f32)], thresholds: Thresholds) {
    let Some(&(_, best)) = ranked.first() else { return };
    if !ranked.iter().take(MOST_SHOWN).any(|(it, _)| it.is_related) {
        let scale = (FIRST_ROW_SHARE * thresholds.row / MARGIN / best).min(1.0);
        ranked.iter_mut().for_each(|it| it.1 *= scale);
    }
}

/// Triagers leave many copies unlinked, so the ranker learns too low a chance for them. Each is likely
/// enough to show. One that the draft repeats more than any other is the likeliest match, with the odds
/// of a warning for each of its reports that has the title.
fn bound_copies(ranked: &mut [(&Candidate, f32)], thresholds: Thresholds) {
    let copies = Vec::from_iter((0..ranked.len()).filter(|&at| ranked[at].0.copying.is_some()));
    let Some(most) = copies.iter().filter_map(|&at| ranked[at].0.copying).max() else { return };
    let tied = Vec::from_iter(copies.iter().filter(|&&at| ranked[at].0.copying == Some(most)));

    // Each that is raised lowers those before it, by its own chance at most.
    let rows = copies.len().min(MOST_SHOWN) - 1;
    let margin = MARGIN / (1.0 - rows as f32 * MARGIN * thresholds.row);

    // A title that several groups share is what different bugs are called, such as "NPE in editor".
    if most.is_whole || tied.len() == 1 {
        let (at, warn) = (*tied[0], margin * thresholds.warn);
        let others = ranked.iter().enumerate().filter(|it| it.0 != at);
        let rival = others.map(|(_, it)| it.1).fold(0.0, f32::max);
        let odds = (most.titles as f32 * warn / (1.0 - warn)).max(MARGIN * rival / (1.0 - ranked[at].1));
        raise(ranked, at, 1.0 - 1.0 / (1.0 + odds));
    }
    for &at in copies.iter().take(MOST_SHOWN) {
        raise(ranked, at, margin * thresholds.row);
    }
}

/// Raises one chance to `least`, at the cost of all others in proportion.
fn raise(ranked: &mut [(&Candidate, f32)], at: usize, least: f32) {
    if ranked[at].1 < least {
        let scale = (1.0 - least) / (1.0 - ranked[at].1);
        ranked.iter_mut().for_each(|it| it.1 *= scale);
        ranked[at].1 = least;
    }
}

/// The chance of each candidate: a softmax in which "none of them" takes part with score zero.
pub(super) fn probabilities(scores: &[f32]) -> Vec<f32> {
    let highest = scores.iter().copied().fold(0.0, f32::max);
    let odds = scores.iter().map(|score| (score - highest).exp());
    let total = odds.clone().sum::<f32>() + (-highest).exp();
    odds.map(|odds| odds / total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::{Copying, Features};

    /// The ranking on candidates with these chances, after `change` has been made to each.
    fn ranking(chances: &[f32], change: impl FnMut(&mut Candidate)) -> Ranking {
        let candidate =
            |closest| Candidate { closest, features: Features([0.0; _]), copying: None, is_related: true };
        let mut candidates: Vec<Candidate> = (0..chances.len()).map(candidate).collect();
        candidates.iter_mut().for_each(change);
        let new = 1.0 - chances.iter().sum::<f32>();
        let scores: Vec<f32> = chances.iter().map(|chance| (chance / new).ln()).collect();
        Ranking::new(&candidates, &scores, Thresholds { row: 0.03, warn: 0.2, component: 1.0 })
    }

    /// With so many of each group's reports under the draft's title.
    fn with_titles(chances: &[f32], titles: &[usize]) -> Ranking {
        let copying = |titles| (titles > 0).then_some(Copying { is_whole: false, titles });
        ranking(chances, |it| it.copying = copying(titles[it.closest]))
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
    fn each_row_is_shown_on_its_own_merit() {
        let level = |chances: &[f32]| {
            let ranking = ranking(chances, |_| {});
            (ranking.shown, ranking.warn)
        };
        assert_eq!(level(&[0.005; 7]), (0, false));
        assert_eq!(level(&[0.02; 7]), (1, false));
        assert_eq!(level(&[0.1; 7]), (5, false));
        assert_eq!(level(&[0.04, 0.02, 0.9]), (2, true));
    }

    #[test]
    fn a_copy_comes_first_with_a_probability_that_warns() {
        for rival in [0.01, 0.5, 0.99] {
            let Ranking { matches, warn, .. } = with_titles(&[rival, 0.001], &[0, 1]);
            assert!(warn && matches[0].0 == 1 && matches[0].1 >= 0.2 && matches[0].1 + matches[1].1 <= 1.0);
        }
        assert!(with_titles(&[0.01], &[500]).matches[0].1 > 0.99);
    }

    #[test]
    fn lesser_copies_take_neither_the_warning_from_the_first_nor_a_row_from_each_other() {
        let copying = |at| Some(Copying { is_whole: at == 0, titles: 1 });
        let ranking = ranking(&[0.001; 5], |it| it.copying = copying(it.closest));
        assert_eq!((ranking.matches[0].0, ranking.shown, ranking.warn), (0, 5, true));
    }

    #[test]
    fn a_title_of_several_bugs_is_shown_without_a_warning() {
        let ranking = with_titles(&[0.001, 0.001, 0.002], &[1, 1, 0]);
        assert_eq!((ranking.shown, ranking.warn), (2, false));
    }

    #[test]
    fn age_and_popularity_alone_make_nothing_likely() {
        let ranking = ranking(&[0.6], |it| it.is_related = false);
        assert!(ranking.matches[0].1 < 0.0075 && ranking.shown == 0 && !ranking.warn);
    }
}
