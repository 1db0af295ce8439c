//! A pretrained sentence encoder, run in Burn. It never reaches a bundle: the student learns from it.

#[cfg(test)]
mod tests;

use burn::prelude::*;
use dejabug_core::network::unit;
use dejabug_core::network::weights::values;
use dejabug_core::text::Vocabulary;
use dejabug_core::transformer::{Sequence, Sequences};
use rayon::prelude::*;

use crate::pretrained::{MINI_LM, MULTILINGUAL_MINI_LM, Pretrained};
use crate::{Hardware, Progress, Result};

/// Tokens in a batch: enough to keep a core's products efficient, few enough to stay in its cache.
const BATCH_TOKENS: usize = 512;
/// On a GPU they must outweigh the dispatches.
const GPU_BATCH_TOKENS: usize = 8192;

/// An encoder whose states are averaged over the tokens, as sentence-transformers does.
pub struct Teacher {
    model: Pretrained,
    device: Device,
}

impl Teacher {
    /// The teacher that is used unless another is named.
    pub const DEFAULT: &str = MINI_LM;

    /// A teacher for trackers that are not in English.
    pub const MULTILINGUAL: &str = MULTILINGUAL_MINI_LM;

    /// Reads the model in the folder `name`, or else downloads the one of that name.
    pub(crate) fn load(name: &str, hardware: Hardware, progress: &dyn Progress) -> Result<Self> {
        let model = Pretrained::load(name, "--teacher", progress)?;
        let device = hardware.for_encoder(&model.encoder)?;
        Ok(Self { model: Pretrained { encoder: model.encoder.to_device(&device), ..model }, device })
    }

    /// Its tokenizer.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.model.vocabulary
    }

    /// The length of its vectors.
    fn width(&self) -> usize {
        self.model.config.width()
    }

    /// The unit vector of each text, given as tokens of [`Self::vocabulary`].
    pub(crate) fn embed(&self, texts: &[Vec<u32>], progress: &dyn Progress) -> Vec<Vec<f32>> {
        progress.begin("Asking the teacher", texts.iter().map(Vec::len).sum());
        let batch_tokens = if self.device == Device::flex() { BATCH_TOKENS } else { GPU_BATCH_TOKENS };
        // Texts of one length need no padding.
        let mut order: Vec<usize> = (0..texts.len()).collect();
        order.sort_by_key(|&at| texts[at].len());
        let batches: Vec<&[usize]> = (order.chunk_by(|&a, &b| texts[a].len() == texts[b].len()))
            .flat_map(|alike| alike.chunks(batch_tokens.div_ceil(texts[alike[0]].len() + 2)))
            .collect();

        let embed_batch = |batch: &&[usize]| {
            let framed: Vec<Sequence> = batch.iter().map(|&at| self.framed(&texts[at])).collect();
            let states = self.model.encoder.forward(&Sequences::new(&framed, 1, &self.device));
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

    fn framed(&self, text: &[u32]) -> Sequence {
        let Pretrained { config, frame, .. } = &self.model;
        config.sequence(*frame, &[&text[..text.len().min(config.longest().saturating_sub(2))]])
    }
}
