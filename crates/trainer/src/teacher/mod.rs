//! A pretrained sentence encoder, run in Burn. It never reaches a bundle: the student learns from it.

mod bert;
mod hub;

use std::fmt::Display;

use burn::prelude::*;
use dejabug_core::index::dot;
use dejabug_core::network::weights::values;
use dejabug_core::network::{Batch, unit};
use dejabug_core::text::Vocabulary;
use rayon::prelude::*;

use crate::{Error, Hardware, Progress, Result};
use bert::{Bert, BertConfig};

/// Tokens in a batch: enough to keep a core's products efficient, few enough to stay in its cache.
const BATCH_TOKENS: usize = 512;
/// On a GPU they must outweigh the dispatches.
const GPU_BATCH_TOKENS: usize = 8192;
/// The least cosine between a GPU's vector and the CPU's.
const AGREEMENT: f32 = 0.999;

/// A BERT encoder whose states are averaged over the tokens, as sentence-transformers does.
pub struct Teacher {
    bert: Bert,
    config: BertConfig,
    vocabulary: Vocabulary,
    /// The tokens that open and close every text.
    frame: [u32; 2],
    device: Device,
}

impl Teacher {
    /// The teacher that is used unless another is named.
    pub const DEFAULT: &str = "sentence-transformers/all-MiniLM-L6-v2";

    /// A teacher for trackers that are not in English.
    pub const MULTILINGUAL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

    /// Reads the model in the folder `name`, or else downloads the one of that name.
    pub fn load(name: &str, progress: &dyn Progress) -> Result<Self> {
        progress.begin("Loading the teacher", 1);
        let unusable = |cause: String| Error::Teacher { name: name.to_owned(), cause };
        let in_file = |file: &str, cause: &dyn Display| unusable(format!("{file}: {cause}"));
        let read = |file| {
            std::fs::read_to_string(hub::locate(name, file, progress)?).map_err(|cause| in_file(file, &cause))
        };

        let config: BertConfig =
            serde_json::from_str(&read("config.json")?).map_err(|cause| in_file("config.json", &cause))?;
        let bad_tokenizer = |cause: &dyn Display| in_file("tokenizer.json", cause);
        let json =
            tokenizers::canonicalize_str(&read("tokenizer.json")?).map_err(|cause| bad_tokenizer(&cause))?;
        let vocabulary = Vocabulary::from_json(json).map_err(|cause| bad_tokenizer(&cause))?;
        let frame =
            vocabulary.frame().ok_or_else(|| bad_tokenizer(&"it has no opening and closing token"))?;
        if vocabulary.size() > config.vocab_size {
            return Err(bad_tokenizer(&"it has more tokens than the model"));
        }
        let bert = Bert::load(&config, &hub::locate(name, "model.safetensors", progress)?, &Device::flex())
            .map_err(unusable)?;
        progress.advance(1);
        Ok(Self { bert, config, vocabulary, frame, device: Device::flex() })
    }

    /// Moves it to a GPU if the choice asks for one and that gives the CPU's numbers. A shader that fails
    /// to compile can give wrong numbers without any error.
    pub fn on(mut self, hardware: Hardware) -> Result<Self> {
        let Some(gpu) = hardware.for_teacher()? else { return Ok(self) };
        let probe = [self.vocabulary.title("The window freezes after saving a large file")?];
        let (expected, on_cpu) = (self.embed(&probe, &()), self.bert.clone());
        (self.bert, self.device) = (self.bert.to_device(&gpu), gpu);
        if dot(&self.embed(&probe, &())[0], &expected[0]) >= AGREEMENT {
            Ok(self)
        } else if hardware == Hardware::Auto {
            Ok(Self { bert: on_cpu, device: Device::flex(), ..self })
        } else {
            Err(Error::Gpu("its numbers differ from the CPU's".to_owned()))
        }
    }

    /// Its tokenizer.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// The length of its vectors.
    pub fn width(&self) -> usize {
        self.config.hidden_size
    }

    /// The unit vector of each text, given as tokens of [`Self::vocabulary`].
    pub fn embed(&self, texts: &[Vec<u32>], progress: &dyn Progress) -> Vec<Vec<f32>> {
        progress.begin("Asking the teacher", texts.iter().map(Vec::len).sum());
        let batch_tokens = if self.device == Device::flex() { BATCH_TOKENS } else { GPU_BATCH_TOKENS };
        // Texts of one length need no padding, and so no mask.
        let mut order: Vec<usize> = (0..texts.len()).collect();
        order.sort_by_key(|&at| texts[at].len());
        let batches: Vec<&[usize]> = (order.chunk_by(|&a, &b| texts[a].len() == texts[b].len()))
            .flat_map(|alike| alike.chunks(batch_tokens.div_ceil(texts[alike[0]].len() + 2)))
            .collect();

        let embed_batch = |batch: &&[usize]| {
            let framed: Vec<Vec<u32>> = batch.iter().map(|&at| self.framed(&texts[at])).collect();
            let states = self.bert.forward(Batch::new(&framed, &self.device).tokens);
            progress.advance(batch.iter().map(|&at| texts[at].len()).sum());
            values(unit(states.mean_dim(1)))
        };
        let rows: Vec<f32> = batches.par_iter().flat_map_iter(embed_batch).collect();
        let mut vectors = vec![Vec::new(); texts.len()];
        for (at, row) in order.into_iter().zip(rows.chunks(self.width())) {
            vectors[at] = row.to_vec();
        }
        vectors
    }

    fn framed(&self, text: &[u32]) -> Vec<u32> {
        let room = self.config.max_position_embeddings.saturating_sub(2);
        [&self.frame[..1], &text[..text.len().min(room)], &self.frame[1..]].concat()
    }
}
