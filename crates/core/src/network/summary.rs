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
    /// What the GRU adds to a token's salience, also from zero.
    emphasis: Linear,
    /// The weight of a body beside its title, in each dimension. `[1, E]`
    body_weight: Param<Tensor<2>>,
}

impl Summary {
    pub fn new(config: &NetworkConfig, device: &Device) -> Self {
        let from_states = |outputs| {
            LinearConfig::new(2 * config.hidden, outputs).with_initializer(Initializer::Zeros).init(device)
        };
        Self {
            context: from_states(config.embedding),
            emphasis: from_states(1),
            body_weight: Initializer::Ones.init([1, config.embedding], device),
        }
    }

    /// `[B, E]`
    pub fn title(&self, Reading { words, states, .. }: &Reading) -> Tensor<2> {
        let weights = words.mask.softmax(words.salience.clone() + self.emphasis.forward(states.clone()));
        let context = self.context.forward(weighted_sum(weights.clone(), states.clone()));
        unit(weighted_sum(weights, words.embeddings.clone()) + context)
    }

    /// Bodies skip the GRU: they are ten times as long as titles, and gain little from it. `[B, E]`
    pub fn body(&self, body: &Words) -> Tensor<2> {
        unit(weighted_sum(body.weights(), body.embeddings.clone())) * self.body_weight.val()
    }
}
