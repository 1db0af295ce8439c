use super::{Adviser, Candidate, Features, Levels, MOST_SHOWN, Perceptron, Signal, Verdict, shortlist};
use crate::index::Index;
use crate::model::{Query, Reader};
use crate::network::weights;
use crate::{Groups, Result};

/// The network attends to as many of the best candidates as can be shown. Each costs a pass through the GRU.
const ATTENDED: usize = MOST_SHOWN;

/// How far [`temper`] goes. A ranker is surer of new reports than it has a right to be, since they
/// differ from those that it was fitted on.
const CAUTION: f32 = 0.12;
/// About one draft in eight is a duplicate.
const USUAL_LOG_ODDS: f32 = -2.0;

/// The network's view of the draft's title beside a candidate's.
#[derive(Clone, Debug)]
pub struct Attention {
    /// Its log-odds that they are duplicates, the token matches each way, and the cosine of their
    /// topic vectors.
    pub measures: [f32; 4],
    /// For each of the candidate's tokens, its conditional attention as far as the draft has its like.
    pub evidence: Vec<f32>,
}

/// The values that describe an attended candidate: its first score and its [`Attention`].
const ATTENTION_FEATURES: usize = 5;

/// A shortlist in the order of its first scores.
#[derive(Clone, Debug)]
pub struct Screened {
    /// Best first.
    pub candidates: Vec<Candidate>,
    /// Their scores.
    pub scores: Vec<f32>,
    /// The network's view of the [`Self::leaders`], once it has been asked.
    pub attention: Vec<Attention>,
}

impl Screened {
    /// The positions of the reports that the network should attend to.
    pub fn leaders(&self) -> impl Iterator<Item = usize> {
        self.candidates.iter().take(ATTENDED).map(|it| it.closest)
    }

    /// What the ranker is told about each of them, roughly within -1 and 1.
    pub fn attention_features(&self) -> impl Iterator<Item = [f32; ATTENTION_FEATURES]> {
        self.attention.iter().zip(&self.scores).map(|(attention, score)| {
            let [logit, draft, report, topic] = attention.measures;
            [score / 5.0 + 1.0, logit / 5.0, draft - 0.5, report - 0.5, topic - 0.5]
        })
    }

    /// Decides what to show, from the candidates' final scores.
    pub fn conclude(&self, mut scores: Vec<f32>, levels: Levels, has_body: bool) -> Verdict {
        temper(&mut scores);
        Verdict::new(&self.candidates, &scores, if has_body { levels.whole } else { levels.title })
    }
}

/// Scores candidates as log-odds against the draft being new.
///
/// It is smooth, where boosted trees jump, so backends that differ in the sixth digit still give
/// the same answer. It is tiny, and always runs on the CPU.
#[derive(Clone, Debug)]
pub struct Ranker {
    /// Scores the whole shortlist from its [`Features`].
    pub screen: Perceptron,
    /// Corrects the best few scores from the network's [`Attention`].
    pub refine: Perceptron,
    /// Where probabilities become a list and a warning.
    pub levels: Levels,
}

impl Ranker {
    /// The screen is the mean of so many narrow ones, which evens out the luck of their fitting...
    pub const COMMITTEE: usize = 3;
    /// ...each of this width.
    pub const SCREEN_WIDTH: usize = 24;

    /// A ranker that scores every candidate alike, ready to be fitted.
    pub fn blank(levels: Levels) -> Self {
        Self {
            screen: Perceptron::new(Features::COUNT, Self::COMMITTEE * Self::SCREEN_WIDTH),
            refine: Perceptron::new(ATTENTION_FEATURES, 8),
            levels,
        }
    }

    /// Its weights, without the levels.
    pub fn weights(&self) -> Result<Vec<u8>> {
        weights::save((self.screen.clone(), self.refine.clone()))
    }

    /// The reverse of [`Self::weights`].
    pub fn from_weights(bytes: &[u8], levels: Levels) -> Result<Self> {
        let blank = Self::blank(levels);
        let (screen, refine) = weights::load((blank.screen, blank.refine), bytes)?;
        Ok(Self { screen, refine, levels })
    }

    /// Shortlists, screens, attends, takes advice and concludes. `without` is as for [`shortlist`].
    pub async fn rank(
        &self,
        (reader, adviser): (&Reader, &impl Adviser),
        index: &Index,
        groups: &Groups,
        query: &Query,
        without: Option<Signal>,
    ) -> Result<Verdict> {
        let mut screened = self.screen(shortlist(index, groups, query, without));
        let titles: Vec<&str> = screened.leaders().map(|at| index.entry(at).title.as_str()).collect();
        if without != Some(Signal::Attention) {
            screened.attention = reader.attend(&query.text.title, &titles).await?;
        }
        let mut scores = self.refined(&screened);
        let advised = adviser.advise(&query.text.title, &titles, &mut scores).await?;
        let mut verdict = screened.conclude(scores, advised.unwrap_or(self.levels), query.has_body());
        verdict.is_advised = advised.is_some();
        for &(position, _) in &verdict.matches[..verdict.shown] {
            let attention =
                screened.leaders().zip(&screened.attention).find(|&(leader, _)| leader == position);
            let evidence = attention.map_or(&[][..], |(_, it)| &it.evidence);
            verdict.words.push(reader.matched_words(&index.entry(position).title, evidence)?);
        }
        Ok(verdict)
    }

    /// Gives the candidates their first scores.
    pub fn screen(&self, candidates: Vec<Candidate>) -> Screened {
        let scores = self.screen.score(candidates.iter().map(|it| it.features.0));
        let mut scored: Vec<_> = candidates.into_iter().zip(scores).collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (candidates, scores) = scored.into_iter().unzip();
        Screened { candidates, scores, attention: Vec::new() }
    }

    /// The candidates' scores, with those of the attended ones corrected.
    pub fn refined(&self, screened: &Screened) -> Vec<f32> {
        let mut scores = screened.scores.clone();
        self.refine.correct(&mut scores, screened.attention_features());
        scores
    }
}

/// Draws the odds that the draft is a duplicate at all towards the usual ones, keeping the order.
fn temper(scores: &mut [f32]) {
    let Some(highest) = scores.iter().copied().reduce(f32::max) else { return };
    let log_odds = highest + scores.iter().map(|score| (score - highest).exp()).sum::<f32>().ln();
    scores.iter_mut().for_each(|score| *score -= CAUTION * (log_odds - USUAL_LOG_ODDS));
}

/// The chance of each candidate: a softmax in which "the draft is new" takes part with score zero.
pub fn probabilities(scores: &[f32]) -> Vec<f32> {
    let highest = scores.iter().copied().fold(0.0, f32::max);
    let odds = scores.iter().map(|score| (score - highest).exp());
    let total = odds.clone().sum::<f32>() + (-highest).exp();
    odds.map(|odds| odds / total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn candidates_share_the_chance_with_the_draft_being_new() {
        assert_eq!(probabilities(&[0.0, 2f32.ln()]), [0.25, 0.5]);
    }

    #[test]
    fn a_huge_score_does_not_overflow() {
        assert_eq!(probabilities(&[500.0, -500.0]), [1.0, 0.0]);
    }
}
