//! The network of Poddar et al. (2019) at the paper's sizes, trained as the paper does.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use burn::prelude::*;
use dejabug_core::network::weights::values;
use dejabug_core::network::{Batch, Comparison, DROPOUT, Network, NetworkConfig, Pairs, Reading, sides};
use dejabug_core::text::{Bag, Text};
use dejabug_trainer::learner::{Checkpoint, TrainingLoop, dropout};
use dejabug_trainer::losses::{self, Relation};
use dejabug_trainer::{Distillation, Options, Pair, Progress, Random, Result, vocabulary};
use rayon::prelude::*;

use crate::Model;
use crate::classifier::PairClassifier;

const LEARNING_RATE: f64 = 0.003;
const BATCH: usize = 128;
/// Enough of the teacher's tokens that a tracker's titles are seldom spelled out.
const TOKENS: usize = 8192;

#[derive(Clone)]
pub struct DualAttention<'a> {
    network: Network,
    /// The tokens and the terms of each title.
    titles: Arc<[(Vec<u32>, Bag)]>,
    model: Model,
    passes: usize,
    /// Sums up where it started and all that it has been taught.
    lineage: DefaultHasher,
    options: &'a Options,
    progress: &'a dyn Progress,
}

impl<'a> DualAttention<'a> {
    /// The teacher's vector of each token stands in for the paper's GloVe.
    pub fn new(
        texts: &[Text],
        model: Model,
        passes: usize,
        options: &'a Options,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let texts: Vec<Text> =
            texts.iter().map(|it| Text { title: it.title.clone(), body: String::new() }).collect();
        let (width, device) = (NetworkConfig::paper(0).embedding, options.hardware.for_student()?.autodiff());
        Device::flex().seed(options.seed);
        device.seed(options.seed);
        let (vocabulary, distillation) = if let Some(teacher) = options.load_teacher(progress)? {
            let (vocabulary, kept) = vocabulary::prune(teacher.vocabulary(), &texts, TOKENS)?;
            (vocabulary, Distillation::of_tokens(&teacher, &kept, width, progress))
        } else {
            let vocabulary = vocabulary::from_words(&texts)?;
            let distillation = Distillation::without_teacher(vocabulary.size(), width);
            (vocabulary, distillation)
        };
        let network = NetworkConfig::paper(vocabulary.size()).init(&device).with_words(
            Tensor::from_data(distillation.embeddings.into_data(), &device),
            Tensor::zeros([vocabulary.size(), 1], &device),
        );
        let title = |it: &Text| Ok((vocabulary.title(&it.title)?, Bag::of(it)));
        let titles: Vec<(Vec<u32>, Bag)> = texts.par_iter().map(title).collect::<Result<_>>()?;
        let mut lineage = DefaultHasher::new();
        (&options.teacher, options.seed, model, passes).hash(&mut lineage);
        titles.iter().for_each(|(tokens, _)| tokens.hash(&mut lineage));
        Ok(Self {
            network: network.valid(),
            titles: titles.into(),
            model,
            passes,
            lineage,
            options,
            progress,
        })
    }

    fn compare(&self, network: &Network, pairs: &[Pair]) -> (Reading, Comparison) {
        let positions = pairs.iter().map(|it| it.p).chain(pairs.iter().map(|it| it.q));
        let titles: Vec<&Vec<u32>> = positions.map(|at| &self.titles[at].0).collect();
        let reading = network.read(&Batch::new(&titles, &network.embeddings().device()));
        let pairs: Pairs = (0..pairs.len()).map(|at| (at, pairs.len() + at)).collect();
        let compare =
            if self.model == Model::NoAttention { Network::compare_plainly } else { Network::compare };
        let comparison = compare(network, &reading, &pairs);
        (reading, comparison)
    }

    fn loss(&self, network: &Network, pairs: &[Pair], random: &mut Random) -> Tensor<1> {
        let (reading, comparison) = self.compare(network, pairs);
        let log_odds = network.decide_with(&comparison, |it| dropout(it, DROPOUT, random));
        if self.model != Model::DualAttention {
            return losses::decision(log_odds, pairs.iter().map(|it| it.is_duplicate));
        }
        let relation = |it: &Pair| Relation::of(it.is_duplicate, &self.titles[it.p].1, &self.titles[it.q].1);
        let [topic_p, topic_q] = sides(network.topics(reading.attended));
        losses::joint(topic_p, topic_q, log_odds, &pairs.iter().map(relation).collect::<Vec<_>>())
    }
}

impl PairClassifier for DualAttention<'_> {
    fn learn(mut self, pairs: &[Pair], seed: u64) -> Result<Self> {
        (pairs, seed).hash(&mut self.lineage);
        let training = TrainingLoop {
            stage: "Training on the pairs",
            passes: self.passes,
            batch: BATCH,
            // The topic loss weighs the classes within each part.
            part: BATCH / 4,
            rate: LEARNING_RATE,
            checkpoint: self
                .options
                .checkpoints
                .as_ref()
                .map(|it| Checkpoint::new(it, &self.lineage.finish())),
            progress: self.progress,
            seed,
        };
        let length = |it: &Pair| self.titles[it.p].0.len().max(self.titles[it.q].0.len());
        self.network = training.run(self.network.clone(), pairs, length, |network, pairs, random| {
            self.loss(network, pairs, random)
        })?;
        Ok(self)
    }

    fn log_odds(&self, pairs: &[Pair]) -> Vec<f32> {
        let judge = |pairs: &[Pair]| values(self.network.decide(&self.compare(&self.network, pairs).1));
        pairs.par_chunks(BATCH / 4).flat_map_iter(judge).collect()
    }
}
