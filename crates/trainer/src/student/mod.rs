//! Trains the network: first on the teacher's examples and on made-up duplicates, then also on the
//! tracker's links, against the hard negatives that the half-trained network turns up.

mod distillation;
mod inheritance;
mod steps;
mod triples;

use burn::prelude::*;
use dejabug_core::encoder::Encoder;
use dejabug_core::filing::Filing;
use dejabug_core::network::weights::{self, matrix};
use dejabug_core::network::{Network, NetworkConfig};
use dejabug_core::text::{Tokens, Vocabulary};
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::history::History;
use crate::indexing::Indexed;
use crate::learner::{Learner, parts};
use crate::links::{self, Link};
use crate::{Progress, Random, Result, Teacher, vocabulary};
pub use distillation::Distillation;
use distillation::Example;

/// The paper's learning rate. It falls to nothing over the second stage.
const LEARNING_RATE: f64 = 0.003;
const DISTILLATION_BATCH: usize = 128;
const TRIPLE_BATCH: usize = 48;
/// The fewest examples that are worth a thread...
const FEWEST_EXAMPLES: usize = 16;
/// ...and the fewest triples, which are each other's wrong answers.
const FEWEST_TRIPLES: usize = 24;
/// Passes over the examples in each stage.
const DISTILLATION_PASSES: usize = 3;
/// Passes over the links.
const LINK_PASSES: usize = 3;
/// Made-up duplicates in each stage: one for each report with a body, within these bounds. A title
/// against itself teaches little, and with a teacher it undoes some of the examples.
const FEWEST_MADE_UP: usize = 500;
const MOST_MADE_UP: usize = 3000;

/// The frequency at which a token starts with half the salience of a rare one.
const COMMON_TOKEN: f32 = 1e-3;

/// One batch of training.
enum Step<'a> {
    Distillation(Vec<&'a Example>),
    MadeUp,
    Links(Vec<&'a Link>),
}

/// Trains a network, from nothing or from an earlier one, and returns it as a bundle will hold it.
pub fn train(
    history: &History,
    (teacher, earlier): (Option<Teacher>, Option<Encoder>),
    device: &Device,
    random: &mut Random,
    progress: &dyn Progress,
) -> Result<Encoder> {
    let (width, texts) = (NetworkConfig::browser(0).embedding, &history.texts);
    let (vocabulary, mut distillation) = match (teacher, &earlier) {
        (Some(teacher), _) => {
            let (vocabulary, kept) = vocabulary::prune(teacher.vocabulary(), texts, vocabulary::SIZE)?;
            let distillation =
                Distillation::new(&teacher, (&vocabulary, &kept), texts, width, random, progress)?;
            (vocabulary, distillation)
        }
        (None, earlier) => {
            let inherited = earlier.as_ref().map(|it| it.vocabulary.clone());
            let vocabulary = inherited.map_or_else(|| vocabulary::from_words(texts), Ok)?;
            let distillation = Distillation::without_teacher(vocabulary.size(), width);
            (vocabulary, distillation)
        }
    };
    if let Some(earlier) = &earlier {
        distillation = inheritance::align(distillation, &vocabulary, earlier);
    }
    let mut student = Student::new(history, vocabulary, distillation.embeddings, earlier, device)?;

    let bodies = history.texts.iter().filter(|text| !text.body.is_empty()).count();
    let made_up =
        bodies.clamp(FEWEST_MADE_UP, MOST_MADE_UP) * if distillation.examples.is_empty() { 2 } else { 1 };
    let steps = schedule(&distillation.examples, &[], made_up, random);
    student.run_stage("Training on the texts", &steps, |_| LEARNING_RATE, random, progress);

    let half_trained = Indexed::new(history.reports, student.encoder()?, Filing::Field, progress)?.detector;
    let links = links::mine(history, &half_trained, progress)?;
    drop(half_trained);
    let steps = schedule(&distillation.examples, &links, made_up, random);
    student.run_stage("Training on the links", &steps, |done| LEARNING_RATE * (1.0 - done), random, progress);
    student.encoder()
}

/// The batches of one stage, shuffled.
fn schedule<'a>(
    examples: &'a [Example],
    links: &'a [Link],
    made_up: usize,
    random: &mut Random,
) -> Vec<Step<'a>> {
    let mut steps: Vec<Step> = (0..made_up / TRIPLE_BATCH).map(|_| Step::MadeUp).collect();
    for _ in 0..DISTILLATION_PASSES {
        let mut examples: Vec<&Example> = examples.iter().collect();
        examples.shuffle(random);
        // Like lengths together, so that little of a batch is padding.
        examples.sort_by_key(|example| (example.tokens.body.is_empty(), example.tokens.title.len() / 4));
        steps.extend(examples.chunks(DISTILLATION_BATCH).map(|batch| Step::Distillation(batch.to_vec())));
    }
    for _ in 0..LINK_PASSES {
        let mut links: Vec<&Link> = links.iter().collect();
        links.shuffle(random);
        steps.extend(links.chunks(TRIPLE_BATCH).map(|batch| Step::Links(batch.to_vec())));
    }
    steps.shuffle(random);
    steps
}

struct Student<'a> {
    history: &'a History<'a>,
    vocabulary: Vocabulary,
    /// Of each report.
    tokens: Vec<Tokens>,
    config: NetworkConfig,
    learner: Learner<Network>,
    device: Device,
}

impl<'a> Student<'a> {
    fn new(
        history: &'a History,
        vocabulary: Vocabulary,
        embeddings: Tensor<2>,
        earlier: Option<Encoder>,
        device: &Device,
    ) -> Result<Self> {
        let tokens: Vec<Tokens> =
            history.texts.par_iter().map(|text| vocabulary.tokens(text)).collect::<Result<_, _>>()?;
        let config = NetworkConfig::browser(vocabulary.size());
        let device = device.clone().autodiff();
        let embeddings = Tensor::from_data(embeddings.into_data(), &device);
        let network = earlier
            .map_or_else(|| config.init(&device), |it| it.network().clone().fork(&device).train())
            .with_words(embeddings, matrix(salience(&tokens, config.vocabulary), 1, &device));
        Ok(Self { history, vocabulary, tokens, config, learner: Learner::new(network), device })
    }

    /// `rate` gives the learning rate from the share of the steps that is done.
    fn run_stage(
        &mut self,
        stage: &str,
        steps: &[Step],
        rate: fn(f64) -> f64,
        random: &mut Random,
        progress: &dyn Progress,
    ) {
        progress.begin(stage, steps.len());
        for (done, step) in steps.iter().enumerate() {
            self.learn(step, rate(done as f64 / steps.len() as f64), random);
            progress.advance(1);
        }
    }

    fn learn(&mut self, step: &Step, rate: f64, random: &mut Random) {
        let Self { history, tokens, learner, device, .. } = self;
        let triples: Vec<_> = match step {
            Step::Distillation(examples) => {
                return learner.step(
                    rate,
                    &parts(examples, FEWEST_EXAMPLES, device),
                    0,
                    |network, &(part, share), _| steps::distillation_loss(network, part, device) * share,
                );
            }
            Step::MadeUp => (0..TRIPLE_BATCH).map(|_| triples::made_up(tokens, random)).collect(),
            Step::Links(links) => links.iter().map(|link| triples::linked(link, tokens, random)).collect(),
        };
        learner.step(
            rate,
            &parts(&triples, FEWEST_TRIPLES, device),
            random.random(),
            |network, &(part, share), random| {
                steps::pair_loss(network, part, history, device, random) * share
            },
        );
    }

    /// The network after a round trip through its stored form, so that the index and the ranker are
    /// made with the very weights that a browser will run.
    fn encoder(&self) -> Result<Encoder> {
        let stored = weights::save(self.learner.module.valid().to_device(&Device::flex()))?;
        let network = weights::load(self.config.init(&Device::flex()), &stored)?;
        Ok(Encoder::new(self.history.template.clone(), self.vocabulary.clone(), self.config, network))
    }
}

/// Each token's starting log-weight: its smooth inverse frequency (Arora et al., 2017).
fn salience(texts: &[Tokens], vocabulary: usize) -> Vec<f32> {
    let mut counts = vec![0u32; vocabulary];
    texts
        .iter()
        .flat_map(|it| it.title.iter().chain(&it.body))
        .for_each(|&token| counts[token as usize] += 1);
    let total = counts.iter().sum::<u32>().max(1) as f32;
    counts.into_iter().map(|count| -(count as f32 / total / COMMON_TOKEN).ln_1p()).collect()
}
