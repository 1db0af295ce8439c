//! Fine-tunes a pair classifier on the tracker's links, and fits how much the ranker should heed it.

use std::collections::{BTreeSet, HashMap};

use dejabug_core::rank::{Ranker, Screened, SecondOpinion};
use dejabug_core::{Device, bundle};
use rand::RngExt;

use super::choice::{self, Choice, Schedule};
use super::{Cases, judge, thresholds};
use crate::fine_tuning::FineTuning;
use crate::{Pair, Progress, Random, Result, links};

/// Each link is drawn so often, each time with another original if it has several, and another hard negative.
const DRAWS: usize = 3;
/// The weighing starts from nothing, and takes a step for each duplicate up to this many.
const WEIGHING_STEPS: usize = 600;
const WEIGHING_RATE: f64 = 0.01;

/// The second opinion on what `ranker` makes of the cases, with all the cases' corrected scores.
pub(super) fn fit(
    tuning: FineTuning,
    cases: &Cases,
    (ranker, screened): (&Ranker, &[Screened]),
    mut scores: Vec<Vec<f32>>,
    random: &mut Random,
    progress: &dyn Progress,
) -> Result<(SecondOpinion, Vec<Vec<f32>>)> {
    let titles: Vec<&str> = cases.history.texts.iter().map(|it| it.title.as_str()).collect();
    let tokens = tuning.tokens(&titles, SecondOpinion::TOKENS)?;
    let links = links::mine(cases.history, cases.detector, progress)?;
    let pairs: Vec<Pair> =
        links.iter().cycle().take(DRAWS * links.len()).flat_map(|it| it.pairs(random)).collect();
    let mut tuning = tuning.learn(&tokens, &pairs, 1, random.random())?;

    // It is weighed as a bundle will hold it, after rounding.
    let device = tuning.classifier.network.device();
    let classifier = tuning.classifier.to_device(&Device::flex());
    let stored = bundle::opinion::seal(&SecondOpinion {
        classifier,
        weigh: tuning.weigh.clone(),
        thresholds: ranker.thresholds,
    })?;
    let mut opinion = bundle::opinion::open(&stored)?.expect("a sealed opinion has a file");
    tuning.classifier = opinion.classifier.clone().to_device(&device);

    let log_odds = hear(&tuning, &tokens, cases, screened);

    let choices: Vec<Choice> = (0..cases.fitted())
        .map(|at| {
            let features = SecondOpinion::features(&scores[at], &log_odds[at]).flatten().collect();
            cases.choice(&cases.cases[at], &screened[at].candidates, features, scores[at].clone())
        })
        .collect();
    let schedule = Schedule { steps: cases.fitted_duplicates().min(WEIGHING_STEPS), rate: WEIGHING_RATE };
    opinion.weigh = choice::fit(opinion.weigh, &choices, schedule, random, progress);
    scores.iter_mut().zip(&log_odds).for_each(|(scores, log_odds)| opinion.correct(scores, log_odds));
    opinion.thresholds = thresholds::choose(
        &judge(cases, screened, &scores, opinion.thresholds),
        cases.laxness,
        opinion.thresholds,
    );
    Ok((opinion, scores))
}

/// The log-odds of each case's leading candidates. A report's cases mostly share theirs.
fn hear(tuning: &FineTuning, tokens: &[Vec<u32>], cases: &Cases, screened: &[Screened]) -> Vec<Vec<f32>> {
    let pairs = |at: usize| {
        screened[at].leaders().map(move |q| Pair { p: cases.cases[at].position, q, is_duplicate: false })
    };
    let distinct = Vec::from_iter(BTreeSet::from_iter((0..screened.len()).flat_map(pairs)));
    let log_odds: HashMap<&Pair, f32> = distinct.iter().zip(tuning.judge(tokens, &distinct)).collect();
    (0..screened.len()).map(|at| pairs(at).map(|pair| log_odds[&pair]).collect()).collect()
}
