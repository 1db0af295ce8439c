//! The network of Poddar et al. (2019), "Train One Get One Free", and a head that turns its states
//! into vectors for the index.
//!
//! In the shapes, `B` counts texts, `T` their tokens, and `E`, `H`, `K` and `A` are the `embedding`,
//! `hidden`, `topic` and `attention` sizes of [`NetworkConfig`].

mod batch;
mod conditional_attention;
mod decision;
mod encoder;

pub mod recurrence;
mod self_attention;
mod summary;
#[cfg(test)]
mod tests;
pub mod weights;

use burn::prelude::*;
use serde::{Deserialize, Serialize};

pub use batch::{Batch, Mask};
use conditional_attention::ConditionalAttention;
use decision::Decision;
use encoder::Encoder;
pub use encoder::Words;
use self_attention::SelfAttention;
use summary::Summary;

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
    /// Dropout in those layers.
    pub dropout: f64,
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
            dropout: 0.2,
            comparing: false,
        }
    }

    /// A network small enough to download with a form.
    pub fn browser(vocabulary: usize) -> Self {
        let sizes = Self::paper(vocabulary);
        Self {
            embedding: crate::index::WIDTH,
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
            encoder: Encoder::new(self, device),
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
    encoder: Encoder,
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
    /// `θ`, the topic vector. `[B, 2K]`
    pub topic: Tensor<2>,
}

impl Reading {
    /// `φ = Σ α_i h_i + Σ h_i`, which guides the conditional attention. `[B, 2H]`
    fn memory(&self) -> Tensor<2> {
        weighted_sum(self.attention.clone() + 1.0, self.states.clone())
    }

    /// The readings of the given rows, which may repeat.
    pub fn select(&self, rows: &[usize]) -> Self {
        let rows = indices(rows, &self.states.device());
        Self {
            words: self.words.select(&rows),
            states: self.states.clone().select(0, rows.clone()),
            attention: self.attention.clone().select(0, rows.clone()),
            topic: self.topic.clone().select(0, rows),
        }
    }
}

/// What the network makes of pairs of titles, P and Q.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The log-odds that they are duplicates. `[B, 1]`
    pub logit: Tensor<2>,
    /// `β`, the conditional attention over P and over Q. Each `[B, T, 1]`
    pub attention: [Tensor<3>; 2],
    /// The cosine of each token of P with the nearest of Q, and the reverse. Each `[B, T, 1]`
    pub nearest: [Tensor<3>; 2],
    /// Their means, by salience. `[B, 2]`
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

    /// Runs the encoder and the self-attention over titles.
    pub fn read(&self, titles: &Batch) -> Reading {
        let words = self.encoder.words(titles);
        let states = self.encoder.states(&words);
        let (attention, topic) = self.self_attention.forward(states.clone(), &titles.mask);
        Reading { words, states, attention, topic }
    }

    /// The vector of each title. `[B, E]`
    pub fn title_vectors(&self, titles: &Reading) -> Tensor<2> {
        self.summary.title(titles)
    }

    /// What each body adds to its title's vector; zero for an empty one. `[B, E]`
    pub fn body_vectors(&self, bodies: &Batch) -> Tensor<2> {
        self.summary.body(&self.encoder.words(bodies))
    }

    /// The vectors of the reports with these titles and bodies.
    pub fn vectors(&self, titles: &Reading, bodies: &Batch) -> Vectors {
        let title = self.title_vectors(titles);
        Vectors { whole: unit(title.clone() + self.body_vectors(bodies)), title }
    }

    /// Judges each row of `p` against the same row of `q`.
    pub fn compare(&self, p: &Reading, q: &Reading) -> Comparison {
        let nearest = p.words.nearest(&q.words);
        let (attention_p, context_p) = self.conditional_attention.forward(p, q, nearest[0].clone());
        let (attention_q, context_q) = self.conditional_attention.forward(q, p, nearest[1].clone());
        let means = [p, q]
            .into_iter()
            .zip(nearest.clone())
            .map(|(it, nearest)| weighted_sum(it.words.weights(), nearest));
        let token_match = Tensor::cat(means.collect(), 1);
        let logit = self.decision.forward(context_p, context_q, token_match.clone());
        Comparison { logit, attention: [attention_p, attention_q], nearest, token_match }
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

/// Row numbers as a tensor.
pub fn indices(rows: &[usize], device: &Device) -> Tensor<1, Int> {
    let numbers: Vec<i32> = rows.iter().map(|&row| row as i32).collect();
    Tensor::from_data(TensorData::new(numbers, [rows.len()]), device)
}

/// `Σ_i weights_i values_i`: from `[B, T, 1]` and `[B, T, N]` to `[B, N]`.
fn weighted_sum(weights: Tensor<3>, values: Tensor<3>) -> Tensor<2> {
    weights.swap_dims(1, 2).matmul(values).squeeze_dim(1)
}
