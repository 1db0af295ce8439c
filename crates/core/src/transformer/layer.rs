//! What BERT's layers and XLNet's have in common. States come as one row a token, so that each
//! product is one large one, and not one for each text.

use burn::nn::{LayerNorm, LayerNormConfig, Linear, LinearConfig};
use burn::prelude::*;
use burn::tensor::activation::softmax;
use serde::Deserialize;

use crate::network::activation::gelu;

/// The one activation that these models use. A configuration with another is refused.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Activation {
    Gelu,
}

/// What a configuration means by leaving `layer_norm_eps` out.
pub fn usual_epsilon() -> f64 {
    1e-12
}

pub fn norm(width: usize, epsilon: f64, device: &Device) -> LayerNorm {
    LayerNormConfig::new(width).with_epsilon(epsilon).init(device)
}

/// From `[B·T, W]` to `[B, N, T, W/N]`.
pub fn by_head(rows: Tensor<2>, texts: usize, heads: usize) -> Tensor<4> {
    let [count, width] = rows.dims();
    rows.reshape([texts, count / texts, heads, width / heads]).swap_dims(1, 2)
}

/// Mixes `values` `[B, N, T, W/N]` by their unscaled `scores` `[B, N, T, T]`. `[B·T, W]`
pub fn attend(scores: Tensor<4>, penalty: Tensor<4>, values: Tensor<4>) -> Tensor<2> {
    let [texts, heads, length, head_width] = values.dims();
    let weights = softmax(scores / (head_width as f32).sqrt() + penalty, 3);
    weights.matmul(values).swap_dims(1, 2).reshape([texts * length, heads * head_width])
}

/// The second half of a layer.
#[derive(Module, Debug)]
pub struct FeedForward {
    widen: Linear,
    narrow: Linear,
    norm: LayerNorm,
}

impl FeedForward {
    pub fn new([width, inner]: [usize; 2], epsilon: f64, device: &Device) -> Self {
        Self {
            widen: LinearConfig::new(width, inner).init(device),
            narrow: LinearConfig::new(inner, width).init(device),
            norm: norm(width, epsilon, device),
        }
    }

    pub fn forward(&self, states: Tensor<2>) -> Tensor<2> {
        self.norm.forward(self.narrow.forward(gelu(self.widen.forward(states.clone()))) + states)
    }
}
