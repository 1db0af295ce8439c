//! Fine-tunes the pair classifier.

use std::hash::{DefaultHasher, Hash, Hasher};

use burn::prelude::*;
use dejabug_core::classifier::{Classifier, Design, PairNetwork};
use dejabug_core::network::weights::values;
use dejabug_core::rank::{Perceptron, SecondOpinion};
use dejabug_core::transformer::Sequence;
use rayon::prelude::*;

use crate::learner::{Checkpoint, TrainingLoop};
use crate::pretrained::Pretrained;
use crate::{Options, Pair, PairModel, Progress, Random, Result, losses};

/// Duplicates that it takes to teach a new classifier anything, and to tell whether it is worth heeding.
pub const FEWEST_DUPLICATES: usize = 20;

const BATCH: usize = 32;
/// The learning rate times the encoder's width: 5e-5 for BERT-base, as its authors rerank.
const RATE_BY_WIDTH: f64 = 0.04;
/// Pairs that are judged at once.
const JUDGED: usize = 16;

/// A classifier in training.
#[derive(Clone)]
pub struct FineTuning<'a> {
    pub(crate) classifier: Classifier,
    /// How much an earlier bundle heeded it. For a new one that is not at all.
    pub(crate) weigh: Perceptron,
    /// Sums up where it started and all that it has been taught.
    lineage: DefaultHasher,
    options: &'a Options,
    progress: &'a dyn Progress,
}

impl<'a> FineTuning<'a> {
    /// Starts from the encoder that the options name, or from their earlier bundle's classifier.
    pub fn start(options: &'a Options, progress: &'a dyn Progress) -> Result<Option<Self>> {
        let mut lineage = DefaultHasher::new();
        let (classifier, weigh) = match (&options.pair_model, &options.earlier) {
            (PairModel::Named(name, head), _) => {
                (name, *head as u8, options.seed).hash(&mut lineage);
                let Pretrained { json, vocabulary, encoder, .. } =
                    Pretrained::load(name, "--pair-model", progress)?;
                Device::flex().seed(options.seed);
                let tokenizer = vocabulary.json().to_owned();
                let mut classifier = Classifier::new(Design { config: json, tokenizer, head: *head })?;
                classifier.network.encoder = encoder;
                (classifier, SecondOpinion::neutral())
            }
            (PairModel::Inherited, Some(earlier)) => {
                let Some(opinion) = earlier.second_opinion()? else { return Ok(None) };
                earlier.opinion.iter().for_each(|file| file.name.hash(&mut lineage));
                (opinion.classifier, opinion.weigh)
            }
            _ => return Ok(None),
        };
        let device = options.hardware.for_encoder(&classifier.network.encoder)?;
        let mut classifier = classifier.to_device(&device);
        classifier.network.encoder = classifier.network.encoder.with_fixed_words();
        Ok(Some(Self { classifier, weigh, lineage, options, progress }))
    }

    /// What the classifier reads of each text, in pairs of up to `length` tokens.
    pub fn tokens(&self, texts: &[impl AsRef<str> + Sync], length: usize) -> Result<Vec<Vec<u32>>> {
        Ok(texts
            .par_iter()
            .map(|it| self.classifier.tokens(it.as_ref(), length))
            .collect::<Result<_, _>>()?)
    }

    /// Trains on pairs of the texts whose `tokens` are given.
    pub fn learn(mut self, tokens: &[Vec<u32>], pairs: &[Pair], passes: usize, seed: u64) -> Result<Self> {
        (tokens, pairs, passes, seed).hash(&mut self.lineage);
        let checkpoint =
            self.options.checkpoints.as_ref().map(|it| Checkpoint::new(it, &self.lineage.finish()));
        let training = TrainingLoop {
            stage: "Fine-tuning the pair model",
            rate: RATE_BY_WIDTH / self.classifier.config.width() as f64,
            batch: BATCH,
            part: 4,
            progress: self.progress,
            passes,
            seed,
            checkpoint,
        };
        let loss = |network: &PairNetwork, pairs: &[Pair], _: &mut Random| {
            let log_odds = network.forward(&self.sequences(tokens, pairs.iter()));
            losses::decision(log_odds, pairs.iter().map(|it| it.is_duplicate))
        };
        let length = |it: &Pair| tokens[it.p].len() + tokens[it.q].len();
        self.classifier.network = training.run(self.classifier.network.clone(), pairs, length, loss)?;
        Ok(self)
    }

    /// The log-odds of each pair.
    pub fn judge(&self, tokens: &[Vec<u32>], pairs: &[Pair]) -> Vec<f32> {
        self.progress.begin("Asking the pair model", pairs.len());
        let mut order: Vec<usize> = (0..pairs.len()).collect();
        order.sort_by_key(|&at| tokens[pairs[at].p].len() + tokens[pairs[at].q].len());
        let judge = |batch: &[usize]| {
            self.progress.advance(batch.len());
            values(
                self.classifier.network.forward(&self.sequences(tokens, batch.iter().map(|&at| &pairs[at]))),
            )
        };
        let (judged, mut log_odds) = (order.par_chunks(JUDGED).flat_map_iter(judge), vec![0.0; pairs.len()]);
        order.iter().zip(judged.collect::<Vec<_>>()).for_each(|(&at, it)| log_odds[at] = it);
        log_odds
    }

    fn sequences<'p>(&self, tokens: &[Vec<u32>], pairs: impl Iterator<Item = &'p Pair>) -> Vec<Sequence> {
        pairs.map(|it| self.classifier.pair(&tokens[it.p], &tokens[it.q])).collect()
    }
}
