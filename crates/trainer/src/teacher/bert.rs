//! BERT's encoder, as Hugging Face's `BertModel` computes it.

use std::path::Path;

use burn::nn::{Embedding, EmbeddingConfig, LayerNorm, LayerNormConfig, Linear, LinearConfig};
use burn::prelude::*;
use burn::store::{ModuleSnapshot, PyTorchToBurnAdapter, SafetensorsStore};
use burn::tensor::activation::{gelu, softmax};
use serde::Deserialize;

/// From the names in a checkpoint to the fields below.
const RENAMES: [(&str, &str); 9] = [
    (r"^bert\.", ""),
    (r"^embeddings\.(\w+)_embeddings", "$1"),
    (r"^embeddings\.LayerNorm", "norm"),
    (r"^encoder\.layer\.", "layers."),
    (r"attention\.self\.", ""),
    (r"attention\.output\.dense", "attended"),
    (r"attention\.output\.LayerNorm", "attended_norm"),
    (r"(intermediate|output)\.dense", "$1"),
    (r"output\.LayerNorm", "output_norm"),
];

/// The fields of `config.json` that shape the model.
#[derive(Debug, Deserialize)]
pub struct BertConfig {
    pub vocab_size: usize,
    pub hidden_size: usize,
    pub max_position_embeddings: usize,
    model_type: String,
    hidden_act: String,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    intermediate_size: usize,
    type_vocab_size: usize,
    layer_norm_eps: f64,
}

#[derive(Module, Debug)]
pub struct Bert {
    word: Embedding,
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
    attended_norm: LayerNorm,
    intermediate: Linear,
    output: Linear,
    output_norm: LayerNorm,
    heads: usize,
}

impl Bert {
    /// Reads a safetensors checkpoint. The error is the reason why it does not fit.
    pub fn load(config: &BertConfig, weights: &Path, device: &Device) -> Result<Self, String> {
        if (config.model_type.as_str(), config.hidden_act.as_str()) != ("bert", "gelu") {
            return Err(format!(
                "it is of type {} with {}, not bert with gelu",
                config.model_type, config.hidden_act
            ));
        }
        if !config.hidden_size.is_multiple_of(config.num_attention_heads) {
            return Err("its heads do not divide its width".to_owned());
        }
        let store = SafetensorsStore::from_file(weights).with_from_adapter(PyTorchToBurnAdapter);
        let mut store = RENAMES.iter().fold(store, |store, (from, to)| store.with_key_remapping(from, *to));
        let mut bert = Self::new(config, device);
        bert.load_from(&mut store).map_err(|cause| format!("its weights do not load ({cause})"))?;
        Ok(bert)
    }

    fn new(config: &BertConfig, device: &Device) -> Self {
        let width = config.hidden_size;
        let table = |rows| EmbeddingConfig::new(rows, width).init(device);
        let linear = |inputs, outputs| LinearConfig::new(inputs, outputs).init(device);
        let norm = || LayerNormConfig::new(width).with_epsilon(config.layer_norm_eps).init(device);
        let layer = |_| Layer {
            query: linear(width, width),
            key: linear(width, width),
            value: linear(width, width),
            attended: linear(width, width),
            attended_norm: norm(),
            intermediate: linear(width, config.intermediate_size),
            output: linear(config.intermediate_size, width),
            output_norm: norm(),
            heads: config.num_attention_heads,
        };
        Self {
            word: table(config.vocab_size),
            position: table(config.max_position_embeddings),
            token_type: table(config.type_vocab_size),
            norm: norm(),
            layers: (0..config.num_hidden_layers).map(layer).collect(),
        }
    }

    /// From tokens `[B, T]`, with no padding, to hidden states `[B, T, width]`.
    pub fn forward(&self, tokens: Tensor<2, Int>) -> Tensor<3> {
        let length = tokens.dims()[1];
        let place =
            self.position.weight.val().narrow(0, 0, length) + self.token_type.weight.val().narrow(0, 0, 1);
        let states = self.norm.forward(self.word.forward(tokens) + place.unsqueeze());
        self.layers.iter().fold(states, |states, layer| layer.forward(states))
    }
}

impl Layer {
    fn forward(&self, states: Tensor<3>) -> Tensor<3> {
        let [texts, length, width] = states.dims();
        let head_width = width / self.heads;
        // One row a token, so that each layer is one large product and not one for each text.
        let states = states.reshape([texts * length, width]);
        let by_head = |linear: &Linear| {
            linear.forward(states.clone()).reshape([texts, length, self.heads, head_width]).swap_dims(1, 2)
        };
        let scores =
            by_head(&self.query).matmul(by_head(&self.key).swap_dims(2, 3)) / (head_width as f32).sqrt();
        let attended = softmax(scores, 3).matmul(by_head(&self.value)).swap_dims(1, 2).reshape(states.dims());
        let states = self.attended_norm.forward(self.attended.forward(attended) + states);
        let output = self.output.forward(gelu(self.intermediate.forward(states.clone())));
        self.output_norm.forward(output + states).reshape([texts, length, width])
    }
}
