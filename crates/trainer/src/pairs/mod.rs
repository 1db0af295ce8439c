//! The papers' protocols: tell pairs of duplicates from random pairs.
//!
//! That is far easier than finding an original among all reports, so it shows that the models are the
//! papers', and says little of the product. The replay in [`evaluation`](crate::evaluation) does that.

mod dual_attention;
mod ngrams;
mod sample;
mod scores;

use std::rc::Rc;
use std::str::FromStr;

use dejabug_core::Report;
use dejabug_core::text::Text;
use rand::{RngExt, SeedableRng};
use serde::Serialize;

use crate::fine_tuning::Tuning;
use crate::history::History;
use crate::{Error, Options, Progress, Random, Result};
use dual_attention::DualAttention;
use ngrams::Ngrams;
pub(crate) use sample::Pair;
use sample::Parts;
pub use scores::Scores;

/// The tokens of a pair that the thesis's classifier reads.
const CLASSIFIER_TOKENS: usize = 160;

/// Which pairs are drawn, and what is done with them.
#[derive(Clone, Debug)]
pub struct Protocol {
    /// What is trained, unless the options have a pair model.
    pub model: Model,
    /// How the pairs are divided.
    pub split: Split,
    /// How many runs to average, and with folds how many of them to test on.
    pub runs: usize,
    /// The share of the pairs that are duplicates.
    pub duplicate_share: f64,
    /// The most pairs that are drawn from one tracker.
    pub most_pairs: usize,
    /// Passes over the training pairs.
    pub passes: usize,
    /// Whether to test without training on the tracker's own pairs.
    pub is_unseen: bool,
}

impl Default for Protocol {
    /// Poddar et al.'s on Eclipse Platform.
    fn default() -> Self {
        let (model, split) = (Model::DualAttention, Split::Random);
        Self {
            model,
            split,
            runs: 5,
            duplicate_share: 0.12,
            most_pairs: 500_000,
            passes: 2,
            is_unseen: false,
        }
    }
}

/// A model of Poddar et al.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Model {
    /// Theirs.
    DualAttention,
    /// Theirs, trained on the decision alone.
    NoTopicLoss,
    /// A Siamese BiGRU, which has no topic vector either.
    NoAttention,
    /// Logistic regression.
    Ngrams,
}

impl FromStr for Model {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "dual-attention" => Ok(Self::DualAttention),
            "no-topic-loss" => Ok(Self::NoTopicLoss),
            "no-attention" => Ok(Self::NoAttention),
            "ngrams" => Ok(Self::Ngrams),
            _ => Err("write dual-attention, no-topic-loss, no-attention or ngrams"),
        }
    }
}

/// How pairs are divided between training and test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Split {
    /// 80/10/10 at random, anew for each run. The same reports are on both sides.
    Random,
    /// 80/10/10 by the later report of each pair.
    Time,
    /// So many folds, each with the same share of duplicates.
    Folds(usize),
}

/// The result of [`evaluate`].
#[derive(Debug, Serialize)]
pub struct Evaluation {
    /// The mean over the runs.
    #[serde(flatten)]
    pub scores: Scores,
    /// Each run.
    pub runs: Vec<Run>,
}

/// One model, trained and tested.
#[derive(Debug, Serialize)]
pub struct Run {
    /// On the test pairs.
    #[serde(flatten)]
    pub scores: Scores,
    /// On the pairs that chose the threshold, if the split has such. Settings are to be chosen by this.
    pub validation: Option<Scores>,
    /// How many of the tracker's own pairs it was trained on.
    pub trained_on: usize,
    /// How many it was tested on.
    pub tested_on: usize,
}

/// What the protocol can be run on.
trait Judge: Clone {
    fn learn(self, pairs: &[Pair], seed: u64) -> Result<Self>;

    fn log_odds(&self, pairs: &[Pair]) -> Vec<f32>;
}

/// The thesis's classifier, with the tokens of each text and its passes.
impl Judge for (Tuning<'_>, Rc<[Vec<u32>]>, usize) {
    fn learn(self, pairs: &[Pair], seed: u64) -> Result<Self> {
        let (tuning, tokens, passes) = self;
        Ok((tuning.learn(&tokens, pairs, passes, seed)?, tokens, passes))
    }

    fn log_odds(&self, pairs: &[Pair]) -> Vec<f32> {
        self.0.judge(&self.1, pairs)
    }
}

/// Runs a protocol on a tracker's reports, oldest first. The model first learns from the pairs of the
/// `other` trackers, if there are any.
pub fn evaluate(
    reports: &[Report],
    others: &[Vec<Report>],
    protocol: &Protocol,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Evaluation> {
    let random = &mut Random::seed_from_u64(options.seed);
    let history = History::new(reports)?;
    let runs = sample::split(&history, protocol, random);
    let has_both =
        |pairs: &[Pair]| [true, false].iter().all(|&class| pairs.iter().any(|it| it.is_duplicate == class));
    if !runs.iter().all(|it| has_both(&it.training) && has_both(&it.test)) {
        return Err(Error::TooFewPairs);
    }
    let (mut texts, mut first): (Vec<Text>, Vec<Pair>) = (history.texts, Vec::new());
    for other in others {
        let (history, start) = (History::new(other)?, texts.len());
        let pairs = sample::draw(&history, protocol, random).into_iter();
        first.extend(pairs.map(|it| Pair::of(start + it.p, start + it.q, it.is_duplicate)));
        texts.extend(history.texts);
    }

    let plan = Plan { first, runs, is_unseen: protocol.is_unseen, seed: random.random() };
    if let Some(tuning) = Tuning::start(options, progress)? {
        // Product and component come before the description, which is what gets cut.
        let labelled = reports.iter().chain(others.iter().flatten()).zip(&texts);
        let texts: Vec<String> = labelled
            .map(|(it, text)| format!("{} {} {}", text.title, it.labels.join(" "), text.body))
            .collect();
        let tokens = tuning.tokens(&texts, CLASSIFIER_TOKENS)?.into();
        plan.run((tuning, tokens, protocol.passes))
    } else if protocol.model == Model::Ngrams {
        plan.run(Ngrams::new(&texts, protocol.passes))
    } else {
        plan.run(DualAttention::new(&texts, protocol.model, protocol.passes, options, progress)?)
    }
}

struct Plan {
    /// The other trackers' pairs.
    first: Vec<Pair>,
    runs: Vec<Parts>,
    is_unseen: bool,
    seed: u64,
}

impl Plan {
    fn run(self, start: impl Judge) -> Result<Evaluation> {
        let start = start.learn(&self.first, self.seed)?;
        let run = |(number, Parts { training, validation, test }): (u64, &Parts)| {
            let [training, validation] =
                [training, validation].map(|it| if self.is_unseen { &[] } else { &it[..] });
            let judge = start.clone().learn(training, self.seed.wrapping_add(number << 48))?;
            let log_odds = judge.log_odds(validation);
            let threshold = scores::best_threshold(validation, &log_odds);
            Ok(Run {
                scores: Scores::new(test, &judge.log_odds(test), threshold),
                validation: (!validation.is_empty()).then(|| Scores::new(validation, &log_odds, threshold)),
                trained_on: training.len(),
                tested_on: test.len(),
            })
        };
        let runs: Vec<Run> = (1..).zip(&self.runs).map(run).collect::<Result<_>>()?;
        Ok(Evaluation { scores: Scores::mean(&runs.iter().map(|it| it.scores).collect::<Vec<_>>()), runs })
    }
}
