use burn::nn::{Linear, LinearConfig};
use burn::prelude::*;
use burn::tensor::activation::tanh;

use super::{Mask, NetworkConfig, weighted_sum};

/// Finds the tokens that say what a title is about.
#[derive(Module, Debug)]
pub(super) struct SelfAttention {
    score: Linear,
    hidden: usize,
    topic: usize,
}

impl SelfAttention {
    pub fn new(config: &NetworkConfig, device: &Device) -> Self {
        let score = LinearConfig::new(2 * config.hidden, 1).init(device);
        Self { score, hidden: config.hidden, topic: config.topic }
    }

    /// From states `[B, T, 2H]` to `α` `[B, T, 1]` and `θ` `[B, 2K]`.
    ///
    /// ```text
    /// α   = softmax_i(tanh(w·h_i + b))
    /// θ_i = the first K values of each direction of h_i
    /// θ   = Σ α_i θ_i
    /// ```
    pub fn forward(&self, states: Tensor<3>, mask: &Mask) -> (Tensor<3>, Tensor<2>) {
        let attention = mask.softmax(tanh(self.score.forward(states.clone())));
        let attended = weighted_sum(attention.clone(), states);
        let part = |direction: usize| attended.clone().narrow(1, direction * self.hidden, self.topic);
        (attention, Tensor::cat(vec![part(0), part(1)], 1))
    }
}
