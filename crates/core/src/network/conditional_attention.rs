use burn::nn::{Linear, LinearConfig};
use burn::prelude::*;
use burn::tensor::activation::tanh;

use super::{NetworkConfig, Reading, weighted_sum};

/// Finds the tokens of one title that matter given another.
#[derive(Module, Debug)]
pub(super) struct ConditionalAttention {
    /// `W1`
    relevance: Linear,
    /// `W2`
    memory: Linear,
}

impl ConditionalAttention {
    pub fn new(config: &NetworkConfig, device: &Device) -> Self {
        let layer = || LinearConfig::new(2 * config.hidden, config.attention).with_bias(false).init(device);
        Self { relevance: layer(), memory: layer() }
    }

    /// `β` `[B, T, 1]` and `c_P` `[B, A]`, for P given Q.
    ///
    /// ```text
    /// γ_i = h_i ⊙ mean(h^Q)
    /// c_i = tanh(W1 γ_i) ⊙ tanh(W2 φ_P)
    /// β   = softmax_i(Σ_d c_id)
    /// c_P = Σ β_i c_i
    /// ```
    ///
    /// The paper leaves the softmax's shape open. One score a token lets `β` explain a match.
    pub fn forward(&self, p: &Reading, q: &Reading) -> (Tensor<3>, Tensor<2>) {
        let relevance = p.states.clone() * q.words.mask.mean(q.states.clone());
        let context =
            tanh(self.relevance.forward(relevance)) * tanh(self.memory.forward(p.memory())).unsqueeze_dim(1);
        let attention = p.words.mask.softmax(context.clone().sum_dim(2));
        (attention.clone(), weighted_sum(attention, context))
    }
}
