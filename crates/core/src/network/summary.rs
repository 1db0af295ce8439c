use burn::module::Param;
use burn::nn::{Initializer, Linear, LinearConfig};
use burn::prelude::*;

use super::{NetworkConfig, Reading, Words, unit, weighted_sum};

/// Sums a report up as vectors that can be compared without the network. It is not in the paper,
/// whose network would have to run once for every report in the tracker.
#[derive(Module, Debug)]
pub(super) struct Summary {
    /// What the GRU adds to the pooled embeddings. It starts at zero, so that an untrained GRU
    /// does not spoil good embeddings.
    pub context: Linear,
    /// The weight of a body beside its title, in each dimension. `[1, E]`
    body_weight: Param<Tensor<2>>,
}

impl Summary {
    pub fn new(config: &NetworkConfig, device: &Device) -> Self {
        let context =
            LinearConfig::new(2 * config.hidden, config.embedding).with_initializer(Initializer::Zeros);
        Self {
            context: context.init(device),
            body_weight: Initializer::Ones.init([1, config.embedding], device),
        }
    }

    /// `[B, E]`
    pub fn title(&self, title: &Reading) -> Tensor<2> {
        let attended = weighted_sum(title.attention.clone(), title.states.clone());
        unit(title.words.pooled() + self.context.forward(attended))
    }

    /// Bodies skip the GRU: they are ten times as long as titles, and gain little from it. `[B, E]`
    pub fn body(&self, body: &Words) -> Tensor<2> {
        unit(body.pooled()) * self.body_weight.val()
    }
}
