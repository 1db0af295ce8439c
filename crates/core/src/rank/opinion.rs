use super::{Perceptron, Thresholds};
use crate::Result;
use crate::classifier::Classifier;

/// The values that describe a candidate to [`SecondOpinion::weigh`].
const FEATURES: usize = 3;

/// What may correct the ranker's scores. A caller that only ever passes `()`, which does not, is built
/// without the classifier's code.
#[allow(async_fn_in_trait, reason = "a check stays on its thread")]
pub trait Reranker {
    /// Corrects the `scores` of the leading candidates, whose titles are `others`. If it did, it returns
    /// the thresholds that now hold.
    async fn rerank(&self, title: &str, others: &[&str], scores: &mut [f32]) -> Result<Option<Thresholds>>;
}

impl Reranker for () {
    async fn rerank(&self, _: &str, _: &[&str], _: &mut [f32]) -> Result<Option<Thresholds>> {
        Ok(None)
    }
}

impl Reranker for Option<SecondOpinion> {
    async fn rerank(&self, title: &str, others: &[&str], scores: &mut [f32]) -> Result<Option<Thresholds>> {
        let Some(opinion) = self else { return Ok(None) };

        if !others.is_empty() {
            opinion.correct(scores, &opinion.classifier.compare(title, others, SecondOpinion::TOKENS).await?);
        }
        Ok(Some(opinion.thresholds))
    }
}

/// A pair classifier as one more signal for the ranker. It reads titles, since a bundle holds no
/// body's text.
pub struct SecondOpinion {
    /// Fine-tuned on the tracker's links.
    pub classifier: Classifier,
    /// Turns its log-odds into corrections of the ranker's scores.
    pub weigh: Perceptron,
    /// Where the corrected probabilities become a list and a warning.
    pub thresholds: Thresholds,
}

impl SecondOpinion {
    /// The most tokens of a pair of titles.
    pub const TOKENS: usize = 64;

    /// A [`Self::weigh`] that corrects nothing.
    pub fn neutral() -> Perceptron {
        Perceptron::new(FEATURES, 8)
    }

    /// What [`Self::weigh`] is told about each candidate that has `log_odds`, roughly within -1 and 1.
    pub fn features(scores: &[f32], log_odds: &[f32]) -> impl Iterator<Item = [f32; FEATURES]> {
        let mean = log_odds.iter().sum::<f32>() / log_odds.len() as f32;
        scores.iter().zip(log_odds).map(move |(score, it)| [score / 5.0 + 1.0, it / 3.0, (it - mean) / 2.0])
    }

    /// Corrects the scores of the candidates that have `log_odds`.
    pub fn correct(&self, scores: &mut [f32], log_odds: &[f32]) {
        self.weigh.correct(scores, Self::features(scores, log_odds).collect::<Vec<_>>().into_iter());
    }
}
