//! XLNet (Yang et al., 2019) as it is fine-tuned: the content stream alone, in both directions, with
//! no memory of earlier texts.

use burn::module::Param;
use burn::nn::{Embedding, EmbeddingConfig, Initializer, LayerNorm};
use burn::prelude::*;
use serde::Deserialize;

use super::Sequences;
use super::layer::{Activation, FeedForward, attend, by_head, norm, usual_epsilon};
use crate::network::weights::matrix;

#[derive(Clone, Debug, Deserialize)]
pub struct XlnetConfig {
    pub(super) vocab_size: usize,
    pub(super) d_model: usize,
    pub(super) n_head: usize,
    n_layer: usize,
    d_inner: usize,
    #[serde(default = "usual_epsilon")]
    layer_norm_eps: f64,
    #[serde(rename = "ff_activation")]
    _activation: Activation,
}

#[derive(Module, Debug)]
pub struct Xlnet {
    pub(super) word: Embedding,
    layers: Vec<Layer>,
}

/// The weights keep the paper's names.
#[derive(Module, Debug)]
struct Layer {
    /// Query, key, value, output and relative position, each `[W, N, W/N]`.
    q: Param<Tensor<3>>,
    k: Param<Tensor<3>>,
    v: Param<Tensor<3>>,
    o: Param<Tensor<3>>,
    r: Param<Tensor<3>>,
    /// What every query adds when it looks at a word, at a distance and at a segment, each `[N, W/N]`.
    r_w_bias: Param<Tensor<2>>,
    r_r_bias: Param<Tensor<2>>,
    r_s_bias: Param<Tensor<2>>,
    /// The keys of "the same segment" and "another". `[2, N, W/N]`
    seg_embed: Param<Tensor<3>>,
    norm: LayerNorm,
    feed_forward: FeedForward,
}

/// How the tokens stand to each other, which is the same for every layer.
struct Relations {
    /// The sinusoids of the distances from `T` down to `1 − T`. `[2T, W]`
    distances: Tensor<2>,
    /// One where two tokens are of different segments. `[B, 1, T, T]`
    apart: Tensor<4>,
    penalty: Tensor<4>,
}

impl Xlnet {
    pub(super) fn new(config: &XlnetConfig, device: &Device) -> Self {
        let (width, heads, epsilon) = (config.d_model, config.n_head, config.layer_norm_eps);
        let weight = |rows| Initializer::Zeros.init([rows, heads, width / heads], device);
        let bias = || Initializer::Zeros.init([heads, width / heads], device);
        let layer = |_| Layer {
            q: weight(width),
            k: weight(width),
            v: weight(width),
            o: weight(width),
            r: weight(width),
            r_w_bias: bias(),
            r_r_bias: bias(),
            r_s_bias: bias(),
            seg_embed: weight(2),
            norm: norm(width, epsilon, device),
            feed_forward: FeedForward::new([width, config.d_inner], epsilon, device),
        };
        Self {
            word: EmbeddingConfig::new(config.vocab_size, width).init(device),
            layers: (0..config.n_layer).map(layer).collect(),
        }
    }

    pub(super) fn forward(&self, sequences: &Sequences) -> Tensor<3> {
        let words = self.word.forward(sequences.batch.tokens.clone());
        let shape @ [texts, length, width] = words.dims();
        let segments = sequences.segments.clone().float().reshape([texts, 1, length, 1]);
        let relations = Relations {
            distances: matrix(sinusoids(length as i32, width), width, &words.device()),
            apart: (segments.clone() - segments.swap_dims(2, 3)).abs().clamp_max(1.0),
            penalty: sequences.penalty(),
        };
        let states = words.flatten(0, 1);
        self.layers.iter().fold(states, |states, layer| layer.forward(states, &relations)).reshape(shape)
    }
}

impl Layer {
    fn forward(&self, states: Tensor<2>, Relations { distances, apart, penalty }: &Relations) -> Tensor<2> {
        let (texts, [heads, head_width]) = (apart.dims()[0], self.r_w_bias.dims());
        let flat = |weight: &Param<Tensor<3>>| weight.val().flatten::<2>(1, 2);
        let [query, key, value] =
            [&self.q, &self.k, &self.v].map(|it| by_head(states.clone().matmul(flat(it)), texts, heads));
        let scores = |bias: &Param<Tensor<2>>, keys: Tensor<4>| {
            (query.clone() + bias.val().reshape([1, heads, 1, head_width])).matmul(keys.swap_dims(2, 3))
        };

        let by_distance = scores(&self.r_r_bias, by_head(distances.clone().matmul(flat(&self.r)), 1, heads));
        let by_segment = scores(&self.r_s_bias, by_head(flat(&self.seg_embed), 1, heads));
        let [same, other] = [0, 1].map(|at| by_segment.clone().narrow(3, at, 1));
        let by_segment = same.clone() + apart.clone() * (other - same);
        let scores = scores(&self.r_w_bias, key) + by_position(by_distance) + by_segment;

        let attended = attend(scores, penalty.clone(), value).matmul(flat(&self.o).transpose());
        self.feed_forward.forward(self.norm.forward(attended + states))
    }
}

/// From a column for each distance `[B, N, T, 2T]` to one for each token `[B, N, T, T]`. Token `i` has
/// token `j` in column `T − i + j`, so rows that are one shorter line those up.
fn by_position(scores: Tensor<4>) -> Tensor<4> {
    let [texts, heads, length, columns] = scores.dims();
    let shifted = scores.flatten::<3>(2, 3).narrow(2, length, length * (columns - 1));
    shifted.reshape([texts, heads, length, columns - 1]).narrow(3, 0, length)
}

fn sinusoids(length: i32, width: usize) -> Vec<f32> {
    let row = |distance: i32| {
        let angles =
            (0..width).step_by(2).map(move |at| distance as f32 / 1e4f32.powf(at as f32 / width as f32));
        angles.clone().map(f32::sin).chain(angles.map(f32::cos))
    };
    (1 - length..=length).rev().flat_map(row).collect()
}
