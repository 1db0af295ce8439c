//! Pretrained encoders, as Hugging Face's transformers computes them. The trainer's teacher is one,
//! and the pair [`classifier`](crate::classifier) is built on one.
//!
//! In the shapes, `B` counts texts, `T` their tokens and `N` the heads, and `W` is the width.

mod bert;
mod layer;
mod xlnet;

use burn::prelude::*;
use serde::Deserialize;

use crate::network::Batch;
use bert::{Bert, BertConfig};
use xlnet::{Xlnet, XlnetConfig};

/// The fields of a `config.json` that shape an encoder.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "model_type", rename_all = "lowercase")]
pub enum TransformerConfig {
    /// Also MiniLM, and BERT's smaller sizes.
    Bert(BertConfig),
    /// XLNet.
    Xlnet(XlnetConfig),
}

impl TransformerConfig {
    /// Reads a `config.json`. The error is the reason why it does not fit.
    pub fn parse(json: &str) -> Result<Self, String> {
        let config: Self = serde_json::from_str(json).map_err(|cause| cause.to_string())?;
        let heads = match &config {
            Self::Bert(it) => it.num_attention_heads,
            Self::Xlnet(it) => it.n_head,
        };
        let is_even = heads > 0 && config.width().is_multiple_of(heads);
        is_even.then_some(config).ok_or_else(|| "its heads do not divide its width".to_owned())
    }

    /// `W`
    pub fn width(&self) -> usize {
        match self {
            Self::Bert(it) => it.hidden_size,
            Self::Xlnet(it) => it.d_model,
        }
    }

    /// Rows of the embedding table.
    pub fn vocabulary(&self) -> usize {
        match self {
            Self::Bert(it) => it.vocab_size,
            Self::Xlnet(it) => it.vocab_size,
        }
    }

    /// The most tokens that it can read, with those of the frame.
    pub fn longest(&self) -> usize {
        match self {
            Self::Bert(it) => it.max_position_embeddings,
            Self::Xlnet(_) => usize::MAX,
        }
    }

    /// One text or two as the encoder was trained to see them. `frame` is what its tokenizer makes of
    /// an empty text.
    pub fn sequence(&self, frame: [u32; 2], texts: &[&[u32]]) -> Sequence {
        let (opening, separator, closing) = match self {
            Self::Bert(_) => (Some(frame[0]), frame[1], None),
            Self::Xlnet(_) => (None, frame[0], Some(frame[1])),
        };
        let body = (0..)
            .zip(texts)
            .flat_map(|(segment, text)| text.iter().copied().chain([separator]).map(move |it| (it, segment)));
        let all = opening.map(|it| (it, 0)).into_iter().chain(body).chain(closing.map(|it| (it, 2)));
        let (tokens, segments) = all.unzip();
        Sequence { tokens, segments }
    }

    /// An encoder whose weights are yet to be loaded.
    pub fn init(&self, device: &Device) -> Transformer {
        match self {
            Self::Bert(it) => Transformer::Bert(Bert::new(it, device)),
            Self::Xlnet(it) => Transformer::Xlnet(Xlnet::new(it, device)),
        }
    }
}

/// What an encoder reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Sequence {
    /// The texts, in their frame.
    pub tokens: Vec<u32>,
    /// Which text each token belongs to.
    pub segments: Vec<u32>,
}

/// Sequences as tensors, padded on the right.
pub struct Sequences {
    /// The tokens, and which are real.
    pub batch: Batch,
    /// `[B, T]`
    segments: Tensor<2, Int>,
}

impl Sequences {
    /// Pads to the next multiple of `step` tokens.
    pub fn new(sequences: &[Sequence], step: usize, device: &Device) -> Self {
        let length = sequences.iter().map(|it| it.tokens.len()).max().unwrap_or(1).next_multiple_of(step);
        let padded = |field: fn(&Sequence) -> &[u32]| {
            Batch::padded(&sequences.iter().map(field).collect::<Vec<_>>(), length, device)
        };
        Self { batch: padded(|it| &it.tokens), segments: padded(|it| &it.segments).tokens }
    }

    /// What keeps attention off the padding. `[B, 1, 1, T]`
    fn penalty(&self) -> Tensor<4> {
        self.batch.mask.penalty().swap_dims(1, 2).unsqueeze_dim(1)
    }
}

/// An encoder.
#[derive(Module, Debug)]
#[allow(missing_docs, clippy::large_enum_variant, reason = "as in the configuration, and there is only one")]
pub enum Transformer {
    Bert(Bert),
    Xlnet(Xlnet),
}

impl Transformer {
    /// The last hidden states. `[B, T, W]`
    pub fn forward(&self, sequences: &Sequences) -> Tensor<3> {
        match self {
            Self::Bert(it) => it.forward(sequences),
            Self::Xlnet(it) => it.forward(sequences),
        }
    }

    /// Keeps training off the token embeddings. They are half of a small model, and a batch has a
    /// gradient for few of them.
    pub fn with_fixed_words(mut self) -> Self {
        let (Self::Bert(Bert { word, .. }) | Self::Xlnet(Xlnet { word, .. })) = &mut self;
        *word = word.clone().no_grad();
        self
    }
}
