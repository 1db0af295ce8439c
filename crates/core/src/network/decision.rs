use burn::nn::{Linear, LinearConfig};
use burn::prelude::*;
use burn::tensor::activation::relu;

use super::NetworkConfig;

/// The perceptron that says whether two titles are duplicates.
#[derive(Module, Debug)]
pub(super) struct Decision {
    first: Linear,
    second: Linear,
    output: Linear,
    comparing: bool,
}

impl Decision {
    pub fn new(config: &NetworkConfig, device: &Device) -> Self {
        let inputs = if config.comparing { 4 * config.attention + 2 } else { 2 * config.attention };
        Self {
            first: LinearConfig::new(inputs, config.decision).init(device),
            second: LinearConfig::new(config.decision, config.decision).init(device),
            output: LinearConfig::new(config.decision, 1).init(device),
            comparing: config.comparing,
        }
    }

    /// From `c_P` and `c_Q` `[B, A]` and the token matches `[B, 2]` to log-odds `[B, 1]`.
    ///
    /// The paper's input is `c_P ⊕ c_Q`. A comparing decision also gets `c_P ⊙ c_Q`, `|c_P − c_Q|`
    /// and the token matches, which a few hundred links are too few to learn from scratch.
    pub fn forward(
        &self,
        p: Tensor<2>,
        q: Tensor<2>,
        token_match: Tensor<2>,
        mut dropout: impl FnMut(Tensor<2>) -> Tensor<2>,
    ) -> Tensor<2> {
        let mut inputs = vec![p.clone(), q.clone()];
        if self.comparing {
            inputs.extend([p.clone() * q.clone(), (p - q).abs(), token_match]);
        }
        let layer = |input, linear: &Linear| dropout(relu(linear.forward(input)));
        self.output.forward([&self.first, &self.second].into_iter().fold(Tensor::cat(inputs, 1), layer))
    }
}
