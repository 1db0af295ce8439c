use burn::module::Param;
use burn::nn::{Embedding, EmbeddingConfig, Initializer, Linear, LinearConfig};
use burn::prelude::*;

use super::recurrence::{Recurrence, recur};
use super::{Batch, Mask, NetworkConfig, unit};

/// Token embeddings into a bidirectional GRU.
#[derive(Module, Debug)]
pub(super) struct Encoder {
    embedding: Embedding,
    /// How much each token says, as a log-weight: low for "the", high for "deadlock".
    salience: Embedding,
    /// The input's part of all three gates in both directions, as one product for all steps.
    input: Linear,
    /// `[2, H, 3H]`
    recurrent_weight: Param<Tensor<3>>,
    /// `[2, 1, 3H]`
    recurrent_bias: Param<Tensor<3>>,
}

impl Encoder {
    pub fn new(config: &NetworkConfig, device: &Device) -> Self {
        let hidden = config.hidden;
        let bound = (hidden as f64).sqrt().recip();
        let table = |width, start| {
            EmbeddingConfig::new(config.vocabulary, width).with_initializer(start).init(device)
        };
        Self {
            embedding: table(config.embedding, Initializer::Normal { mean: 0.0, std: 0.3 }),
            salience: table(1, Initializer::Zeros),
            input: LinearConfig::new(config.embedding, 2 * 3 * hidden).init(device),
            recurrent_weight: Initializer::Uniform { min: -bound, max: bound }
                .init([2, hidden, 3 * hidden], device),
            recurrent_bias: Initializer::Zeros.init([2, 1, 3 * hidden], device),
        }
    }

    pub fn with_words(mut self, embeddings: Tensor<2>, salience: Tensor<2>) -> Self {
        self.embedding.weight = Param::from_tensor(embeddings);
        self.salience.weight = Param::from_tensor(salience);
        self
    }

    pub fn words(&self, batch: &Batch) -> Words {
        Words {
            embeddings: self.embedding.forward(batch.tokens.clone()),
            salience: self.salience.forward(batch.tokens.clone()),
            mask: batch.mask.clone(),
        }
    }

    /// `h_i`: both directions' states at each token. `[B, T, 2H]`
    pub fn states(&self, words: &Words) -> Tensor<3> {
        recur(Recurrence {
            inputs: self.input.forward(words.embeddings.clone()),
            mask: words.mask.0.clone(),
            weight: self.recurrent_weight.val(),
            bias: self.recurrent_bias.val(),
        })
    }
}

/// Tokens out of context.
#[derive(Clone, Debug)]
pub struct Words {
    /// `[B, T, E]`
    pub(super) embeddings: Tensor<3>,
    /// `[B, T, 1]`
    pub(super) salience: Tensor<3>,
    pub(super) mask: Mask,
}

impl Words {
    pub(super) fn select(&self, rows: &Tensor<1, Int>) -> Self {
        let select = |tensor: &Tensor<3>| tensor.clone().select(0, rows.clone());
        Self {
            embeddings: select(&self.embeddings),
            salience: select(&self.salience),
            mask: Mask(select(&self.mask.0)),
        }
    }

    /// Each token's share of its text's salience. `[B, T, 1]`
    pub(super) fn weights(&self) -> Tensor<3> {
        self.mask.softmax(self.salience.clone())
    }

    /// Each token's cosine with its nearest token in the other text, from here to there and back.
    /// Each `[B, T, 1]`
    pub(super) fn nearest(&self, other: &Self) -> [Tensor<3>; 2] {
        let cosines = unit(self.embeddings.clone()).matmul(unit(other.embeddings.clone()).swap_dims(1, 2));
        let one_way = |to: &Self, cosines: Tensor<3>| {
            (cosines + to.mask.penalty().swap_dims(1, 2)).max_dim(2).clamp_min(-1.0)
        };
        [one_way(other, cosines.clone()), one_way(self, cosines.swap_dims(1, 2))]
    }
}
