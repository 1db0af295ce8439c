//! BERT (Devlin et al., 2019).

use burn::nn::{Embedding, EmbeddingConfig, LayerNorm, Linear, LinearConfig};
use burn::prelude::*;
use serde::Deserialize;

use super::Sequences;
use super::layer::{Activation, FeedForward, attend, by_head, norm, usual_epsilon};

#[derive(Clone, Debug, Deserialize)]
pub struct BertConfig {
    pub(super) vocab_size: usize,
    pub(super) hidden_size: usize,
    pub(super) max_position_embeddings: usize,
    pub(super) num_attention_heads: usize,
    num_hidden_layers: usize,
    intermediate_size: usize,
    type_vocab_size: usize,
    #[serde(default = "usual_epsilon")]
    layer_norm_eps: f64,
    #[serde(rename = "hidden_act")]
    _activation: Activation,
}

#[derive(Module, Debug)]
pub struct Bert {
    pub(super) word: Embedding,
    position: Embedding,
    token_type: Embedding,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

#[derive(Module, Debug)]
struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    attended: Linear,
    norm: LayerNorm,
    feed_forward: FeedForward,
    heads: usize,
}

impl Bert {
    pub(super) fn new(config: &BertConfig, device: &Device) -> Self {
        let (width, epsilon) = (config.hidden_size, config.layer_norm_eps);
        let table = |rows| EmbeddingConfig::new(rows, width).init(device);
        let linear = || LinearConfig::new(width, width).init(device);
        let layer = |_| Layer {
            query: linear(),
            key: linear(),
            value: linear(),
            attended: linear(),
            norm: norm(width, epsilon, device),
            feed_forward: FeedForward::new([width, config.intermediate_size], epsilon, device),
            heads: config.num_attention_heads,
        };
        Self {
            word: table(config.vocab_size),
            position: table(config.max_position_embeddings),
            token_type: table(config.type_vocab_size),
            norm: norm(width, epsilon, device),
            layers: (0..config.num_hidden_layers).map(layer).collect(),
        }
    }

    pub(super) fn forward(&self, sequences: &Sequences) -> Tensor<3> {
        let words = self.word.forward(sequences.batch.tokens.clone());
        let (shape, penalty) = (words.dims(), sequences.penalty());
        let place = self.position.weight.val().narrow(0, 0, shape[1]).unsqueeze()
            + self.token_type.forward(sequences.segments.clone());
        let states = self.norm.forward(words + place).flatten(0, 1);
        self.layers.iter().fold(states, |states, layer| layer.forward(states, penalty.clone())).reshape(shape)
    }
}

impl Layer {
    fn forward(&self, states: Tensor<2>, penalty: Tensor<4>) -> Tensor<2> {
        let [query, key, value] = [&self.query, &self.key, &self.value]
            .map(|linear| by_head(linear.forward(states.clone()), penalty.dims()[0], self.heads));
        let attended = attend(query.matmul(key.swap_dims(2, 3)), penalty, value);
        self.feed_forward.forward(self.norm.forward(self.attended.forward(attended) + states))
    }
}
