use burn::nn::{Linear, LinearConfig};
use burn::prelude::*;
use burn::tensor::activation::softmax;

use super::activation::tanh;
use super::{NetworkConfig, Pairs, Reading, beside, rows, weighted_sum};

/// What a token that the other title repeats gains on one that is like nothing there, in log-weight.
const MATCH_WEIGHT: f32 = 4.0;

/// Finds the tokens of one title that matter given another.
#[derive(Module, Debug)]
pub(super) struct ConditionalAttention {
    /// `W1`
    relevance: Linear,
    /// `W2`
    memory: Linear,
    comparing: bool,
}

impl ConditionalAttention {
    pub fn new(config: &NetworkConfig, device: &Device) -> Self {
        let layer = || LinearConfig::new(2 * config.hidden, config.attention).with_bias(false).init(device);
        Self { relevance: layer(), memory: layer(), comparing: config.comparing }
    }

    /// `β` `[2N, T, 1]` and `c_P` `[2N, A]`, for each side P of each pair, given the other side Q.
    ///
    /// ```text
    /// γ_i = h_i ⊙ mean(h^Q)
    /// c_i = tanh(W1 γ_i) ⊙ tanh(W2 φ_P)
    /// β   = softmax_i(Σ_d c_id)
    /// c_P = Σ β_i c_i
    /// ```
    ///
    /// The paper leaves the softmax's shape open. One score a token lets `β` explain a match.
    /// A comparing network adds to each score the token's salience and how well it is matched in Q
    /// (`nearest`, `[2N, T, 1]`).
    pub fn forward(&self, titles: &Reading, pairs: &Pairs, nearest: Tensor<3>) -> (Tensor<3>, Tensor<2>) {
        let (Reading { words, states, .. }, (memory, sums)) = (titles, titles.memory());
        let memory = tanh(self.memory.forward(memory));
        let means = beside(words.mask.lengths().recip(), states) * sums;
        let relevance = rows(states.clone(), &pairs.own) * rows(means, &pairs.other).unsqueeze_dim(1);
        let context = tanh(self.relevance.forward(relevance)) * rows(memory, &pairs.own).unsqueeze_dim(1);

        let (mut scores, mut guide) = (context.clone().sum_dim(2), rows(words.mask.penalty(), &pairs.own));
        if self.comparing {
            // Scaled as in a transformer, or the sum of so many terms would drown the match.
            scores = scores / (context.dims()[2] as f32).sqrt();
            guide = guide + rows(words.salience.clone(), &pairs.own) + nearest * MATCH_WEIGHT;
        }
        let attention = softmax((scores + beside(guide, states)).squeeze_dim::<2>(2), 1).unsqueeze_dim(2);
        (attention.clone(), weighted_sum(attention, context))
    }
}
