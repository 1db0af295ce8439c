use std::sync::Arc;

use burn::module::Param;
use burn::nn::{Embedding, EmbeddingConfig, Initializer, Linear, LinearConfig};
use burn::prelude::*;
use rustc_hash::FxHashMap;

use super::recurrence::{Recurrence, recur};
use super::{Batch, Mask, NetworkConfig, Pairs, beside, rows, sides, unit};

/// Token embeddings into a bidirectional GRU.
#[derive(Module, Debug)]
pub(super) struct TokenEncoder {
    pub embedding: Embedding,
    /// How much each token says, as a log-weight: low for "the", high for "deadlock".
    salience: Embedding,
    /// The input's part of all three gates in both directions, as one product for all steps.
    input: Linear,
    /// `[2, H, 3H]`
    recurrent_weight: Param<Tensor<3>>,
    /// `[2, 1, 3H]`
    recurrent_bias: Param<Tensor<3>>,
}

impl TokenEncoder {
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
            cells: batch.cells.clone(),
        }
    }

    /// `h_i`: both directions' states at each token. `[B, T, 2H]`
    pub fn states(&self, words: &Words) -> Tensor<3> {
        let weight = self.recurrent_weight.val();
        let inputs = if weight.device() == Device::flex() {
            words.once_a_token(|it| self.input.forward(it))
        } else {
            self.input.forward(beside(words.embeddings.clone(), &weight))
        };
        recur(Recurrence {
            inputs,
            mask: beside(words.mask.0.clone(), &weight),
            bias: self.recurrent_bias.val(),
            weight,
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
    cells: Arc<[i32]>,
}

impl Words {
    /// Maps the embeddings, as rows, each distinct token's only once. Like titles share most of theirs,
    /// and the rest is padding. `[B, T, N]`
    fn once_a_token(&self, map: impl FnOnce(Tensor<2>) -> Tensor<2>) -> Tensor<3> {
        let (mut numbers, mut firsts) = (FxHashMap::default(), Vec::new());
        let number = |(at, token)| {
            *numbers.entry(token).or_insert_with(|| {
                firsts.push(at);
                firsts.len() - 1
            })
        };
        let cells: Vec<usize> = self.cells.iter().enumerate().map(number).collect();
        let mapped = map(rows(self.embeddings.clone().flatten(0, 1), &firsts));
        let ([texts, length, _], width) = (self.embeddings.dims(), mapped.dims()[1]);
        rows(mapped, &cells).reshape([texts, length, width])
    }

    /// Each token's share of its text's salience. `[B, T, 1]`
    pub(super) fn weights(&self) -> Tensor<3> {
        self.mask.softmax(self.salience.clone())
    }

    /// For both sides of each pair, each token's cosine with its nearest token in the other text.
    /// `[2N, T, 1]`
    pub(super) fn nearest(&self, pairs: &Pairs) -> Tensor<3> {
        let [p, q] = sides(rows(unit(self.embeddings.clone()), &pairs.own));
        let cosines = p.matmul(q.swap_dims(1, 2));
        let both_ways = Tensor::cat(vec![cosines.clone(), cosines.swap_dims(1, 2)], 0);
        (both_ways + rows(self.mask.penalty(), &pairs.other).swap_dims(1, 2)).max_dim(2).clamp_min(-1.0)
    }
}
