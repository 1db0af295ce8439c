//! The network of Poddar et al. (2019), "Train One Get One Free", and a head that turns its states
//! into vectors for the index.
//!
//! In the shapes, `B` counts texts, `T` their tokens, and `E`, `H`, `K` and `A` are the `embedding`,
//! `hidden`, `topic` and `attention` sizes of [`NetworkConfig`].

pub(crate) mod activation;
mod batch;
mod conditional_attention;
mod decision;
mod pairs;
mod recurrence;
mod self_attention;
mod summary;
#[cfg(test)]
mod tests;
mod token_encoder;
pub mod weights;

use burn::prelude::*;
use serde::{Deserialize, Serialize};

pub use batch::{Batch, Mask};
use conditional_attention::ConditionalAttention;
use decision::Decision;
pub use pairs::{Pairs, sides};
use self_attention::SelfAttention;
use summary::Summary;
use token_encoder::TokenEncoder;
pub use token_encoder::Words;

/// Dimensions of a report's vectors.
pub const WIDTH: usize = 96;

/// The share of the decision's hidden values that training drops.
pub const DROPOUT: f64 = 0.2;

/// The sizes of a [`Network`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NetworkConfig {
    /// Rows of the embedding table.
    pub vocabulary: usize,
    /// Width of an embedding, and of the vectors in the index.
    pub embedding: usize,
    /// Width of the GRU in each direction.
    pub hidden: usize,
    /// How much of each direction is the topic part.
    pub topic: usize,
    /// Width of the conditional attention.
    pub attention: usize,
    /// Width of the decision's two layers.
    pub decision: usize,
    /// Whether token matches guide the conditional attention, and the decision is also handed them and
    /// the contexts' differences. In the paper neither is.
    pub comparing: bool,
}

impl NetworkConfig {
    /// The paper's network.
    pub fn paper(vocabulary: usize) -> Self {
        Self {
            vocabulary,
            embedding: 300,
            hidden: 150,
            topic: 20,
            attention: 300,
            decision: 100,
            comparing: false,
        }
    }

    /// A network small enough to download with a form.
    pub fn browser(vocabulary: usize) -> Self {
        let sizes = Self::paper(vocabulary);
        Self {
            embedding: WIDTH,
            hidden: 48,
            topic: 16,
            attention: 48,
            decision: 48,
            comparing: true,
            ..sizes
        }
    }

    /// A network with random weights.
    pub fn init(&self, device: &Device) -> Network {
        Network {
            encoder: TokenEncoder::new(self, device),
            self_attention: SelfAttention::new(self, device),
            conditional_attention: ConditionalAttention::new(self, device),
            decision: Decision::new(self, device),
            summary: Summary::new(self, device),
        }
    }
}

/// Reads titles, sums reports up as vectors, and judges pairs of titles.
#[derive(Module, Debug)]
pub struct Network {
    encoder: TokenEncoder,
    self_attention: SelfAttention,
    conditional_attention: ConditionalAttention,
    decision: Decision,
    summary: Summary,
}

/// What the network makes of titles, each on its own.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The tokens before the GRU.
    pub words: Words,
    /// `h`, zero at padding. `[B, T, 2H]`
    pub states: Tensor<3>,
    /// `α`, the self-attention. `[B, T, 1]`
    pub attention: Tensor<3>,
    /// `Σ α_i h_i`, of which [`Network::topics`] takes a part. `[B, 2H]`
    pub attended: Tensor<2>,
}

impl Reading {
    /// `φ = Σ α_i h_i + Σ h_i`, which guides the conditional attention, and `Σ h_i`. Each `[B, 2H]`
    fn memory(&self) -> (Tensor<2>, Tensor<2>) {
        let sums = self.states.clone().sum_dim(1).squeeze_dim(1);
        (self.attended.clone() + sums.clone(), sums)
    }
}

/// What the conditional attention makes of `N` pairs: a row for each P, and then one for each Q.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// `β`. `[2N, T, 1]`
    pub attention: Tensor<3>,
    /// `c`. `[2N, A]`
    pub context: Tensor<2>,
    /// The cosine of each token with the nearest of the other title. `[2N, T, 1]`
    pub nearest: Tensor<3>,
    /// Their mean, by salience. `[2N, 1]`
    pub token_match: Tensor<2>,
}

/// The unit vectors of reports.
#[derive(Clone, Debug)]
pub struct Vectors {
    /// Of the title alone. `[B, E]`
    pub title: Tensor<2>,
    /// Of title and body. `[B, E]`
    pub whole: Tensor<2>,
}

impl Network {
    /// Starts from the given embeddings (`[V, E]`) and log-weights of tokens (`[V, 1]`).
    pub fn with_words(mut self, embeddings: Tensor<2>, salience: Tensor<2>) -> Self {
        self.encoder = self.encoder.with_words(embeddings, salience);
        self
    }

    /// The embedding table. `[V, E]`
    pub fn embeddings(&self) -> Tensor<2> {
        self.encoder.embedding.weight.val()
    }

    /// Runs the encoder and the self-attention over titles.
    pub fn read(&self, titles: &Batch) -> Reading {
        let words = self.words(titles);
        self.reading(self.states(&words), words)
    }

    /// The first step of [`Self::read`]: looks the tokens up.
    pub fn words(&self, texts: &Batch) -> Words {
        self.encoder.words(texts)
    }

    /// The second: the GRU. The words may be on another device. `[B, T, 2H]`
    pub fn states(&self, words: &Words) -> Tensor<3> {
        self.encoder.states(words)
    }

    /// The third: the self-attention.
    pub fn reading(&self, states: Tensor<3>, words: Words) -> Reading {
        let attention = self.self_attention.forward(states.clone(), &words.mask);
        Reading { attended: weighted_sum(attention.clone(), states.clone()), words, states, attention }
    }

    /// `θ`, the topic vector, from [`Reading::attended`]. `[B, 2K]`
    pub fn topics(&self, attended: Tensor<2>) -> Tensor<2> {
        self.self_attention.topic_part(attended)
    }

    /// The vector of each title. `[B, E]`
    pub fn title_vectors(&self, titles: &Reading) -> Tensor<2> {
        self.summary.title(titles)
    }

    /// What each body adds to its title's vector; zero for an empty one. `[B, E]`
    pub fn body_vectors(&self, bodies: &Batch) -> Tensor<2> {
        self.summary.body(&self.words(bodies))
    }

    /// The vectors of the reports with these titles and bodies.
    pub fn vectors(&self, titles: &Reading, bodies: &Batch) -> Vectors {
        let title = self.title_vectors(titles);
        Vectors { whole: unit(title.clone() + self.body_vectors(bodies)), title }
    }

    /// Attends to each title of each pair, given the other.
    pub fn compare(&self, titles: &Reading, pairs: &Pairs) -> Comparison {
        let nearest = titles.words.nearest(pairs);
        let (attention, context) = self.conditional_attention.forward(titles, pairs, nearest.clone());
        let token_match = weighted_sum(rows(titles.words.weights(), &pairs.own), nearest.clone());
        Comparison { attention, context, nearest, token_match }
    }

    /// What [`Self::compare`] gives without either attention: each title's mean state. It is the paper's
    /// Siamese BiGRU, and needs the paper's sizes.
    pub fn compare_plainly(&self, titles: &Reading, pairs: &Pairs) -> Comparison {
        let mask = &titles.words.mask;
        let (even, context) =
            (mask.0.clone() / mask.lengths().unsqueeze_dim(1), titles.memory().1 / mask.lengths());
        let (attention, context) = (rows(even, &pairs.own), rows(context, &pairs.own));
        let nearest = attention.zeros_like();
        Comparison { token_match: nearest.clone().sum_dim(1).squeeze_dim(1), attention, context, nearest }
    }

    /// The log-odds that each pair are duplicates. `[N, 1]`
    pub fn decide(&self, comparison: &Comparison) -> Tensor<2> {
        self.decide_with(comparison, |it| it)
    }

    /// [`Self::decide`] in training, with `dropout` after each hidden layer.
    pub fn decide_with(
        &self,
        comparison: &Comparison,
        dropout: impl FnMut(Tensor<2>) -> Tensor<2>,
    ) -> Tensor<2> {
        let [p, q] = sides(comparison.context.clone());
        self.decision.forward(p, q, Tensor::cat(sides(comparison.token_match.clone()).into(), 1), dropout)
    }
}

/// Scales the last dimension to length one. Zero stays zero.
pub fn unit<const D: usize>(vectors: Tensor<D>) -> Tensor<D> {
    let length = ((vectors.clone() * vectors.clone()).sum_dim(D - 1) + 1e-12).sqrt();
    vectors / length
}

/// The cosine of each row of `a` with the same row of `b`. `[B, 1]`
pub fn cosine(a: Tensor<2>, b: Tensor<2>) -> Tensor<2> {
    (unit(a) * unit(b)).sum_dim(1)
}

/// The given rows of a tensor, which may repeat.
pub fn rows<const D: usize>(tensor: Tensor<D>, rows: &[usize]) -> Tensor<D> {
    let numbers: Vec<i32> = rows.iter().map(|&row| row as i32).collect();
    let numbers = Tensor::from_data(TensorData::new(numbers, [rows.len()]), &tensor.device());
    tensor.select(0, numbers)
}

/// `tensor`, on the device of `other`.
fn beside<const D: usize, const E: usize>(tensor: Tensor<D>, other: &Tensor<E>) -> Tensor<D> {
    if tensor.device() == other.device() { tensor } else { tensor.to_device(&other.device()) }
}

/// `Σ_i weights_i values_i`: from `[B, T, 1]` and `[B, T, N]` to `[B, N]`.
fn weighted_sum(weights: Tensor<3>, values: Tensor<3>) -> Tensor<2> {
    weights.swap_dims(1, 2).matmul(values).squeeze_dim(1)
}
