use dejabug_core::text::Text;
use dejabug_report::Report;
use dejabug_trainer::{FineTuning, History, Options, Pair, Progress, Random};
use rand::{RngExt, SeedableRng};
use serde::Serialize;

use crate::classifier::PairClassifier;
use crate::dual_attention::DualAttention;
use crate::ngrams::Ngrams;
use crate::sample::{self, Parts};
use crate::{Model, Protocol, Scores, scores};

/// Why a protocol could not be run.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error("there are too few pairs of duplicates to train on some and test on others")]
    TooFewPairs,

    #[error(transparent)]
    Training(#[from] dejabug_trainer::Error),
}

type Result<T> = std::result::Result<T, Error>;

/// The tokens of a pair that the thesis's classifier reads.
const CLASSIFIER_TOKENS: usize = 160;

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
    if let Some(tuning) = FineTuning::start(options, progress)? {
        // Product and component come before the description, which is what gets cut.
        let labelled = reports.iter().chain(others.iter().flatten()).zip(&texts);
        let texts: Vec<String> = labelled
            .map(|(it, text)| format!("{} {} {}", text.title, Vec::from_iter(it.tags()).join(" "), text.body))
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
    fn run(self, start: impl PairClassifier) -> Result<Evaluation> {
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
