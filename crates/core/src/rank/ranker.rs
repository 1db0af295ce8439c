use burn::nn::{Initializer, Linear, LinearConfig};
use burn::prelude::*;
use burn::tensor::activation::silu;

use super::{Candidate, Features, Thresholds};
use crate::Result;
use crate::network::weights::{self, matrix, values};

/// How many of the best candidates the network attends to. Each costs a pass through the GRU.
pub const ATTENDED: usize = 12;

/// The network's view of the draft's title beside a candidate's: its log-odds that they are
/// duplicates, the token matches each way, and the cosine of their topic vectors.
#[derive(Clone, Copy, Debug)]
pub struct Attention(pub [f32; 4]);

impl Attention {
    /// How many values [`Self::features`] has.
    pub const FEATURES: usize = 5;

    /// What the ranker is told about a candidate that it gave `score` before the network saw it.
    pub fn features(self, score: f32) -> [f32; Self::FEATURES] {
        let [logit, draft_matched, report_matched, topic] = self.0;
        [score / 5.0 + 1.0, logit / 5.0, draft_matched - 0.5, report_matched - 0.5, topic - 0.5]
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
    /// Corrects the best [`ATTENDED`] scores from the network's [`Attention`].
    pub refine: Perceptron,
    /// Where probabilities become a list and a warning.
    pub thresholds: Thresholds,
}

impl Ranker {
    /// A ranker that scores every candidate alike, ready to be fitted.
    pub fn blank(device: &Device) -> Self {
        Self {
            screen: Perceptron::new(Features::COUNT, 32, device),
            refine: Perceptron::new(Attention::FEATURES, 8, device),
            thresholds: Thresholds::default(),
        }
    }

    /// Its weights, without the thresholds.
    pub fn weights(&self) -> Result<Vec<u8>> {
        weights::save((self.screen.clone(), self.refine.clone()))
    }

    /// The reverse of [`Self::weights`].
    pub fn from_weights(bytes: &[u8], thresholds: Thresholds) -> Result<Self> {
        let blank = Self::blank(&Device::flex());
        let (screen, refine) = weights::load((blank.screen, blank.refine), bytes)?;
        Ok(Self { screen, refine, thresholds })
    }

    /// The candidates with their first scores, best first.
    pub fn screen(&self, candidates: Vec<Candidate>) -> Vec<(Candidate, f32)> {
        let scores = self.screen.score(candidates.iter().map(|it| it.features.0));
        let mut scored: Vec<_> = candidates.into_iter().zip(scores).collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored
    }

    /// Corrects as many of the leading scores as there is attention for.
    pub fn refine(&self, scores: &mut [f32], attention: &[Attention]) {
        let corrections =
            self.refine.score(attention.iter().zip(&*scores).map(|(it, &score)| it.features(score)));
        scores.iter_mut().zip(corrections).for_each(|(score, correction)| *score += correction);
    }
}

/// The chance of each candidate: a softmax in which "the draft is new" takes part with score zero.
pub fn probabilities(scores: &[f32]) -> Vec<f32> {
    let highest = scores.iter().copied().fold(0.0, f32::max);
    let odds = scores.iter().map(|score| (score - highest).exp());
    let total = odds.clone().sum::<f32>() + (-highest).exp();
    odds.map(|odds| odds / total).collect()
}

/// A linear score, plus one hidden layer for what is not linear.
#[derive(Module, Debug)]
pub struct Perceptron {
    linear: Linear,
    hidden: Linear,
    output: Linear,
}

impl Perceptron {
    fn new(inputs: usize, width: usize, device: &Device) -> Self {
        let silent = |inputs| LinearConfig::new(inputs, 1).with_initializer(Initializer::Zeros).init(device);
        Self {
            linear: silent(inputs),
            hidden: LinearConfig::new(inputs, width).init(device),
            output: silent(width),
        }
    }

    /// How many features it takes.
    pub fn inputs(&self) -> usize {
        self.linear.weight.dims()[0]
    }

    /// From `[N, inputs]` to `[N, 1]`.
    pub fn forward(&self, features: Tensor<2>) -> Tensor<2> {
        self.linear.forward(features.clone()) + self.output.forward(silu(self.hidden.forward(features)))
    }

    fn score<const N: usize>(&self, rows: impl Iterator<Item = [f32; N]>) -> Vec<f32> {
        let features: Vec<f32> = rows.flatten().collect();
        if features.is_empty() {
            return Vec::new();
        }
        values(self.forward(matrix(features, N, &Device::flex())))
    }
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
