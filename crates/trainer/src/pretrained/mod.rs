//! Reads a pretrained encoder from a folder or from the model hub.

mod hub;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::path::Path;

use burn::prelude::*;
use burn::store::{ModuleSnapshot, PyTorchToBurnAdapter, PytorchStore, SafetensorsStore};
use dejabug_core::text::Vocabulary;
use dejabug_core::transformer::{Transformer, TransformerConfig};

use crate::{Error, Progress, Result, vocabulary};
use hub::Source;
pub use hub::{MINI_LM, MULTILINGUAL_MINI_LM};

/// From the names in a checkpoint to the fields of a [`Transformer`], applied in turn.
const RENAMES: [(&str, &str); 14] = [
    (r"^(bert|transformer)\.(encoder\.)?|^encoder\.", ""),
    (r"^layer\.", "layers."),
    (r"^embeddings\.(\w+)_embeddings", "$1"),
    (r"^embeddings\.LayerNorm", "norm"),
    (r"attention\.self\.", ""),
    (r"attention\.output\.dense", "attended"),
    (r"attention\.output\.LayerNorm", "norm"),
    (r"intermediate\.dense|ff\.layer_1", "feed_forward.widen"),
    (r"output\.dense|ff\.layer_2", "feed_forward.narrow"),
    (r"output\.LayerNorm|ff\.layer_norm", "feed_forward.norm"),
    (r"^word_embedding", "word"),
    (r"rel_attn\.(layer_)?", ""),
    (r"norm\.weight$", "norm.gamma"),
    (r"norm\.bias$", "norm.beta"),
];

/// An encoder on the CPU, with its tokenizer.
pub struct Pretrained {
    /// Its `config.json`.
    pub json: String,
    /// What that says.
    pub config: TransformerConfig,
    /// Its tokenizer.
    pub vocabulary: Vocabulary,
    /// What the tokenizer makes of an empty text.
    pub frame: [u32; 2],
    /// Its network.
    pub encoder: Transformer,
}

impl Pretrained {
    /// Reads the model in the folder `name`, or else downloads the one of that name. Errors say that
    /// the command line's `option` named it.
    pub fn load(name: &str, option: &'static str, progress: &dyn Progress) -> Result<Self> {
        progress.begin("Loading the encoder", 1);
        let source = Source { name, option, progress };
        let in_file = |file: &str, cause: &dyn Display| source.unusable(format!("{file}: {cause}"));
        let read =
            |file| std::fs::read_to_string(source.locate(file)?).map_err(|cause| in_file(file, &cause));

        let json = read("config.json")?;
        let config = TransformerConfig::parse(&json).map_err(|cause| in_file("config.json", &cause))?;
        let bad_tokenizer = |cause: &dyn Display| in_file("tokenizer.json", cause);
        // The smaller BERTs come with only a list of their tokens.
        let tokenizer = or_older(read("tokenizer.json"), || Ok(vocabulary::of_bert(&read("vocab.txt")?)))?;
        let vocabulary = vocabulary::parse(&tokenizer).map_err(|cause| bad_tokenizer(&cause))?;
        let frame =
            vocabulary.frame().ok_or_else(|| bad_tokenizer(&"it has no opening and closing token"))?;
        if vocabulary.size() > config.vocabulary() {
            return Err(bad_tokenizer(&"it has more tokens than the model"));
        }

        let weights = or_older(source.locate("model.safetensors"), || source.locate("pytorch_model.bin"))?;
        let encoder = fill(config.init(&Device::flex()), &weights)
            .map_err(|cause| source.unusable(format!("its weights do not load ({cause})")))?;
        progress.advance(1);
        Ok(Self { json, config, vocabulary, frame, encoder })
    }
}

/// If neither file can be had, the error is about the newer one.
fn or_older<T>(newer: Result<T>, older: impl FnOnce() -> Result<T>) -> Result<T> {
    newer.or_else(|error: Error| older().map_err(|_| error))
}

fn fill(mut encoder: Transformer, weights: &Path) -> Result<Transformer, String> {
    if weights.extension().is_some_and(|it| it == "bin") {
        let store = PytorchStore::from_file(weights).skip_enum_variants(true);
        let mut store = RENAMES.iter().fold(store, |store, (from, to)| store.with_key_remapping(from, *to));
        encoder.load_from(&mut store).map_err(|cause| cause.to_string())?;
    } else {
        let store = SafetensorsStore::from_file(weights).with_from_adapter(PyTorchToBurnAdapter);
        let store = store.skip_enum_variants(true);
        let mut store = RENAMES.iter().fold(store, |store, (from, to)| store.with_key_remapping(from, *to));
        encoder.load_from(&mut store).map_err(|cause| cause.to_string())?;
    }
    Ok(encoder)
}
