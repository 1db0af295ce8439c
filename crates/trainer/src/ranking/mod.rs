//! Fits the ranker on a replay of the history.
//!
//! Most trackers have too few links to fit one from nothing. So a default, fitted on several public
//! trackers, is the start, and it is moved by a number of steps that grows with the links.

mod cases;
mod choice;
mod lagging;
mod levels;
mod opinion;
mod young;

use dejabug_core::rank::{Features, Levels, Perceptron, Ranker, Screened, SecondOpinion, Verdict};
use dejabug_core::{Device, Report};
use rand::SeedableRng;

use crate::evaluation::{Figures, Outcome};
use crate::fine_tuning::Tuning;
use crate::{Learnt, Options, Progress, Random, Result};
use cases::Case;
pub(crate) use cases::Cases;
use choice::{Choice, Pace};

/// Made by `scripts/fit-default-ranker`.
const DEFAULT: &[u8] = include_bytes!("default.bpk");
const DEFAULT_STEPS: usize = 6000;
const DEFAULT_RATE: f64 = 0.01;
/// Adapting the default takes a step for each duplicate, up to this many...
const ADAPTING_STEPS: usize = 1500;
/// ...and slowly: at a higher rate it forgets what other trackers taught, and finds less.
const ADAPTING_RATE: f64 = 0.0005;

/// What ranks one tracker's drafts.
pub(crate) struct Adapted {
    pub ranker: Ranker,
    pub opinion: Option<SecondOpinion>,
    /// How they fare on whole drafts that are newer than those they were adapted to.
    pub validation: Figures,
}

/// Adapts the default ranker to one tracker, and makes a second opinion of a classifier if there is one.
pub(crate) fn adapt(
    cases: &Cases,
    tuning: Option<Tuning>,
    random: &mut Random,
    progress: &dyn Progress,
) -> Result<Adapted> {
    let pace = Pace { steps: cases.fitted_duplicates().min(ADAPTING_STEPS), rate: ADAPTING_RATE };
    let default = Ranker::from_weights(DEFAULT, levels::USUAL)?;
    let (ranker, screened) = fit(Some(default), &[(cases, cases.fitted())], pace, random, progress)?;
    let (ranker, scores) = with_levels(ranker, cases, &screened);
    let (opinion, scores) = match tuning {
        // It draws from a copy, so that all else in the bundle is the same with it and without.
        Some(it) => opinion::fit(it, cases, (&ranker, &screened), scores, &mut random.clone(), progress)
            .map(|(it, scores)| (Some(it), scores))?,
        None => (None, scores),
    };

    let levels = opinion.as_ref().map_or(ranker.levels, |it| it.levels);
    let validation = judge(cases, &screened, &scores, levels).split_off(cases.fitted()).into_iter();
    let outcomes: Vec<Outcome> = validation.filter(|it| it.case.is_whole).map(|it| it.outcome).collect();
    Ok(Adapted { ranker, opinion, validation: Figures::of_detector(&outcomes) })
}

/// A ranker fitted from nothing to one tracker, for an ablation: the default leans on every signal.
pub(crate) fn refit(cases: &Cases, random: &mut Random, progress: &dyn Progress) -> Result<Ranker> {
    let pace = Pace { steps: ADAPTING_STEPS, rate: DEFAULT_RATE };
    let (ranker, screened) = fit(None, &[(cases, cases.cases.len())], pace, random, progress)?;
    Ok(with_levels(ranker, cases, &screened).0)
}

/// Sets a ranker's levels. Also returns its scores of each case's candidates.
fn with_levels(ranker: Ranker, cases: &Cases, screened: &[Screened]) -> (Ranker, Vec<Vec<f32>>) {
    let scores: Vec<Vec<f32>> = screened.iter().map(|it| ranker.refined(it)).collect();
    (Ranker { levels: levels::choose(&judge(cases, screened, &scores, ranker.levels)), ..ranker }, scores)
}

/// Fits a ranker from nothing on several trackers, and returns its weights: the next default.
pub fn fit_default(trackers: &[Vec<Report>], options: &Options, progress: &dyn Progress) -> Result<Vec<u8>> {
    let learnt: Vec<_> =
        trackers.iter().map(|reports| crate::learn(reports, options, progress)).collect::<Result<_>>()?;
    Device::flex().seed(options.seed);
    let mut random = Random::seed_from_u64(options.seed);
    let cases: Vec<Cases> = learnt
        .iter()
        .map(|Learnt { history, encoded, .. }| {
            Cases::replay(history, encoded, None, &mut random, progress)?.for_default()
        })
        .collect::<Result<_>>()?;
    let trackers: Vec<_> = cases.iter().map(|tracker| (tracker, tracker.cases.len())).collect();
    let pace = Pace { steps: DEFAULT_STEPS, rate: DEFAULT_RATE };
    Ok(fit(None, &trackers, pace, &mut random, progress)?.0.weights()?)
}

/// Fits the screen, and then the refinement of what that screen puts first, on so many of each
/// tracker's cases, from a start or from nothing. Also returns all the cases as screened.
fn fit(
    start: Option<Ranker>,
    trackers: &[(&Cases, usize)],
    pace: Pace,
    random: &mut Random,
    progress: &dyn Progress,
) -> Result<(Ranker, Vec<Screened>)> {
    let mut choices = Vec::new();
    for &(tracker, count) in trackers {
        choices.extend(tracker.cases[..count].iter().map(|case| Choice {
            features: case.candidates.iter().flat_map(|it| it.features.0).collect(),
            scores: vec![0.0; case.candidates.len()],
            answers: tracker.answers(case, &case.candidates),
            weight: case.weight,
        }));
    }
    let mut fit_screen = |start| choice::fit(start, &choices, pace, random, progress);
    let mut ranker = match start {
        Some(start) => Ranker { screen: fit_screen(start.screen), ..start },
        None => {
            let members = [(); Ranker::COMMITTEE]
                .map(|()| fit_screen(Perceptron::new(Features::COUNT, Ranker::SCREEN_WIDTH)));
            Ranker { screen: Perceptron::mean(&members), ..Ranker::blank(levels::USUAL) }
        }
    };

    choices.clear();
    let mut all_screened = Vec::new();
    for &(tracker, count) in trackers {
        let screened = tracker.screen(&ranker, progress)?;
        choices.extend(tracker.cases[..count].iter().zip(&screened).map(|(case, it)| Choice {
            features: it.attention_features().flatten().collect(),
            scores: it.scores.clone(),
            answers: tracker.answers(case, &it.candidates),
            weight: case.weight,
        }));
        all_screened.extend(screened);
    }
    ranker.refine = choice::fit(ranker.refine, &choices, pace, random, progress);
    // Rounded as a bundle stores it.
    Ok((Ranker::from_weights(&ranker.weights()?, ranker.levels)?, all_screened))
}

/// What a ranker made of a case.
struct Judged<'a> {
    case: &'a Case,
    verdict: Verdict,
    outcome: Outcome,
}

fn judge<'a>(
    cases: &'a Cases,
    screened: &[Screened],
    scores: &[Vec<f32>],
    levels: Levels,
) -> Vec<Judged<'a>> {
    let judge = |(at, case): (usize, &'a Case)| {
        let verdict = screened[at].conclude(scores[at].clone(), levels, case.has_body);
        let outcome = Outcome::new(&verdict, case.is_duplicate, |at| {
            cases.history.groups.are_joined(at, case.position)
        });
        Judged { case, verdict, outcome }
    };
    cases.cases.iter().enumerate().map(judge).collect()
}
