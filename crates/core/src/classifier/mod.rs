//! The pair classifier of Sewwandi (2022), "Duplicate Bug Report Detection Using Pre-trained Language
//! Models": a pretrained encoder that reads two reports at once, under a small head.

mod head;

use std::sync::Arc;

use burn::prelude::*;
use serde::{Deserialize, Serialize};

use crate::network::weights::read_back;
use crate::text::{Vocabulary, content_words};
use crate::transformer::{Sequence, Sequences, Transformer, TransformerConfig};
use crate::{Error, Result};
use head::Head;
pub use head::HeadKind;

/// Tokens that frame a pair.
const FRAME: usize = 3;
/// A GPU compiles shaders for each new shape, so its sequences are padded to a multiple of this.
const GPU_STEP: usize = 32;

/// All of a [`Classifier`] but its weights.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Design {
    /// The encoder's `config.json`.
    pub config: String,
    /// Its tokenizer.
    pub tokenizer: String,
    /// The head on it.
    pub head: HeadKind,
}

/// Says whether two texts are about one bug.
#[derive(Clone)]
pub struct Classifier {
    /// What it was made from.
    pub design: Arc<Design>,
    /// Its weights.
    pub network: PairNetwork,
    /// The encoder's sizes.
    pub config: TransformerConfig,
    vocabulary: Arc<Vocabulary>,
    frame: [u32; 2],
}

/// An encoder and its head.
#[derive(Module, Debug)]
pub struct PairNetwork {
    /// The pretrained part.
    pub encoder: Transformer,
    head: Head,
}

impl PairNetwork {
    /// Where it runs.
    pub fn device(&self) -> Device {
        self.head.devices().remove(0)
    }

    /// The log-odds of each pair. `[B, 1]`
    pub fn forward(&self, pairs: &[Sequence]) -> Tensor<2> {
        let device = self.device();
        let sequences = Sequences::new(pairs, if device == Device::flex() { 2 } else { GPU_STEP }, &device);
        self.head.forward(self.encoder.forward(&sequences), &sequences.batch.mask)
    }
}

impl Classifier {
    /// One on the CPU, whose encoder's weights are yet to be loaded.
    pub fn new(design: Design) -> Result<Self> {
        let config =
            TransformerConfig::parse(&design.config).map_err(|cause| Error::damaged("config.json", cause))?;
        let vocabulary = Vocabulary::from_json(design.tokenizer.clone())?;
        let frame = vocabulary.frame().ok_or_else(|| Error::Tokenizer("it frames no text".into()))?;
        let cpu = &Device::flex();
        let network =
            PairNetwork { encoder: config.init(cpu), head: Head::new(design.head, config.width(), cpu) };
        Ok(Self { design: design.into(), network, config, vocabulary: vocabulary.into(), frame })
    }

    /// A text in lower case and without stop words, cut to its half of a pair of `length` tokens.
    pub fn tokens(&self, text: &str, length: usize) -> Result<Vec<u32>> {
        let room = length.min(self.config.longest()).saturating_sub(FRAME) / 2;
        self.vocabulary.first(room, &content_words(text).join(" "))
    }

    /// Two texts' [`Self::tokens`] as the network reads them.
    pub fn pair(&self, p: &[u32], q: &[u32]) -> Sequence {
        self.config.sequence(self.frame, &[p, q])
    }

    /// The log-odds that a text and each of the others are about one bug.
    pub async fn compare(&self, text: &str, others: &[&str], length: usize) -> Result<Vec<f32>> {
        let p = self.tokens(text, length)?;
        let pairs = others.iter().map(|other| Ok(self.pair(&p, &self.tokens(other, length)?)));
        read_back(self.network.forward(&pairs.collect::<Result<Vec<_>>>()?)).await
    }

    /// Moves its network.
    pub fn to_device(self, device: &Device) -> Self {
        Self { network: self.network.to_device(device), ..self }
    }
}
