use burn::nn::{Linear, LinearConfig};
use burn::prelude::*;

use super::activation::tanh;
use super::{Mask, NetworkConfig};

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

    /// From states `[B, T, 2H]` to `α = softmax_i(tanh(w·h_i + b))` `[B, T, 1]`.
    pub fn forward(&self, states: Tensor<3>, mask: &Mask) -> Tensor<3> {
        mask.softmax(tanh(self.score.forward(states)))
    }

    /// From `Σ α_i h_i` `[B, 2H]` to `θ` `[B, 2K]`: the first `K` values of each direction.
    pub fn topic_part(&self, attended: Tensor<2>) -> Tensor<2> {
        let part = |direction: usize| attended.clone().narrow(1, direction * self.hidden, self.topic);
        Tensor::cat(vec![part(0), part(1)], 1)
    }
}
