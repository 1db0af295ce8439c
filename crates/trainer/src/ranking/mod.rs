//! Fits the ranker on a replay of the history.
//!
//! Most trackers have too few links to fit one from nothing. So a default, fitted on several public
//! trackers, is the start, and it is moved by a number of steps that grows with the links.

mod ablation;
mod cases;
mod choice;
mod components;
mod laxness;
mod opinion;
mod thresholds;
mod upkeep;
mod young;

use dejabug_core::rank::{Features, Perceptron, Ranker, Ranking, Screened, SecondOpinion, Thresholds};

use crate::figures::{Figures, Outcome};
use crate::stage::Stage;
use crate::{FineTuning, Progress, Random, Result};
use ablation::{Mask, deafen, masked};
use cases::Case;
pub use cases::Cases;
use choice::Schedule;

const DEFAULT_STEPS: usize = 6000;
const DEFAULT_RATE: f64 = 0.01;
/// Adapting the default takes a step for each duplicate, up to this many...
const ADAPTING_STEPS: usize = 1500;
/// ...and slowly: at a higher rate it forgets what other trackers taught, and finds less.
const ADAPTING_RATE: f64 = 0.0005;

/// The components take a step for so many cases...
const CASES_A_STEP: usize = 8;
/// ...up to this many, and at least at this rate.
const COMPONENTS_STEPS: usize = 3000;
const COMPONENTS_RATE: f64 = 0.003;

/// What ranks one tracker's drafts.
pub struct Adapted {
    pub ranker: Ranker,
    pub opinion: Option<SecondOpinion>,
    /// How they fare on whole drafts that are newer than those they were adapted to.
    pub validation: Figures,
}

/// Adapts the default ranker to one tracker, and makes a second opinion of a classifier if there is one.
pub fn adapt(
    mut cases: Cases,
    tuning: Option<FineTuning>,
    random: &mut Random,
    progress: &dyn Progress,
) -> Result<Adapted> {
    let default = Ranker::default_weights()?;
    cases.laxness = laxness::unlinked_share(&cases, &default);
    for case in cases.cases.iter_mut().filter(|it| !it.is_duplicate) {
        case.unmarked = case.unmarked.max(cases.laxness);
    }
    let cases = &cases;
    let schedule = Schedule { steps: cases.fitted_duplicates().min(ADAPTING_STEPS), rate: ADAPTING_RATE };
    let (ranker, screened) =
        fit(Some(default), &[(cases, cases.fitted())], (schedule, &Mask::of(|_| true)), random, progress)?;
    let (ranker, scores) = with_thresholds(ranker, cases, &screened);
    let (opinion, scores) = match tuning {
        // It draws from a copy, so that all else in the bundle is the same with it and without.
        Some(it) => opinion::fit(it, cases, (&ranker, &screened), scores, &mut random.clone(), progress)
            .map(|(it, scores)| (Some(it), scores))?,
        None => (None, scores),
    };

    let thresholds = opinion.as_ref().map_or(ranker.thresholds, |it| it.thresholds);
    let validation = judge(cases, &screened, &scores, thresholds).split_off(cases.fitted()).into_iter();
    let outcomes: Vec<Outcome> =
        validation.filter(|it| it.case.stage == Stage::Full).map(|it| it.outcome).collect();
    Ok(Adapted { ranker, opinion, validation: Figures::of_detector(&outcomes) })
}

/// A ranker fitted from nothing to one tracker, with only the features whose names pass. The default
/// leans on them all.
pub fn ablate(
    cases: &Cases,
    is_kept: impl Fn(&str) -> bool,
    random: &mut Random,
    progress: &dyn Progress,
) -> Result<Ranker> {
    let schedule = Schedule { steps: ADAPTING_STEPS, rate: DEFAULT_RATE };
    let (ranker, screened) =
        fit(None, &[(cases, cases.cases.len())], (schedule, &Mask::of(is_kept)), random, progress)?;
    Ok(with_thresholds(ranker, cases, &screened).0)
}

/// Sets a ranker's thresholds. Also returns its scores of each case's candidates.
fn with_thresholds(ranker: Ranker, cases: &Cases, screened: &[Screened]) -> (Ranker, Vec<Vec<f32>>) {
    let scores: Vec<Vec<f32>> = screened.iter().map(|it| ranker.refined(it)).collect();
    let usual = Thresholds { component: components::threshold(cases, &ranker), ..ranker.thresholds };
    let thresholds = thresholds::choose(&judge(cases, screened, &scores, usual), cases.laxness, usual);
    (Ranker { thresholds, ..ranker }, scores)
}

/// Fits a ranker from nothing on several trackers.
pub fn fit_default(trackers: &[Cases], random: &mut Random, progress: &dyn Progress) -> Result<Ranker> {
    let trackers: Vec<_> = trackers.iter().map(|tracker| (tracker, tracker.cases.len())).collect();
    let schedule = Schedule { steps: DEFAULT_STEPS, rate: DEFAULT_RATE };
    Ok(fit(None, &trackers, (schedule, &Mask::of(|_| true)), random, progress)?.0)
}

/// Fits the screen, and then the refinement of what that screen puts first, on so many of each
/// tracker's cases, from a start or from nothing. Also returns all the cases as screened.
fn fit(
    start: Option<Ranker>,
    trackers: &[(&Cases, usize)],
    (schedule, mask): (Schedule, &Mask),
    random: &mut Random,
    progress: &dyn Progress,
) -> Result<(Ranker, Vec<Screened>)> {
    let mut choices = Vec::new();
    for &(tracker, count) in trackers {
        choices.extend(tracker.cases[..count].iter().map(|case| {
            let features = masked(case.candidates.iter().flat_map(|it| it.features.0), &mask.screen);
            tracker.choice(case, &case.candidates, features, vec![0.0; case.candidates.len()])
        }));
    }
    let mut fit_screen =
        |start| deafen(choice::fit(start, &choices, schedule, random, progress), &mask.screen);
    let mut ranker = match start {
        Some(start) => Ranker { screen: fit_screen(start.screen), ..start },
        None => {
            let members = [(); Ranker::COMMITTEE]
                .map(|()| fit_screen(Perceptron::new(Features::COUNT, Ranker::SCREEN_WIDTH)));
            Ranker { screen: Perceptron::mean(&members), ..Ranker::blank(Thresholds::default()) }
        }
    };

    choices.clear();
    let mut all_screened = Vec::new();
    for &(tracker, count) in trackers {
        let screened = tracker.screen(&ranker, progress)?;
        choices.extend(tracker.cases[..count].iter().zip(&screened).map(|(case, it)| {
            let features = masked(it.attention_features().flatten(), &mask.refine);
            tracker.choice(case, &it.candidates, features, it.scores.clone())
        }));
        all_screened.extend(screened);
    }
    ranker.refine = deafen(choice::fit(ranker.refine, &choices, schedule, random, progress), &mask.refine);

    // Every report teaches the components, so they need no links and take larger steps.
    let choices = Vec::from_iter(trackers.iter().flat_map(|it| components::choices(it.0)));
    let rate = schedule.rate.max(COMPONENTS_RATE);
    let schedule = Schedule { steps: (choices.len() / CASES_A_STEP).min(COMPONENTS_STEPS), rate };
    ranker.components = choice::fit(ranker.components, &choices, schedule, random, progress);
    // Rounded as a bundle stores it.
    Ok((Ranker::from_bytes(&ranker.to_bytes()?, ranker.thresholds)?, all_screened))
}

/// What a ranker made of a case.
struct Judged<'a> {
    case: &'a Case,
    ranking: Ranking,
    outcome: Outcome,
}

fn judge<'a>(
    cases: &'a Cases,
    screened: &[Screened],
    scores: &[Vec<f32>],
    thresholds: Thresholds,
) -> Vec<Judged<'a>> {
    let judge = |(at, case): (usize, &'a Case)| {
        let ranking = screened[at].conclude(&scores[at], thresholds);
        let is_original = |at: usize| cases.history.groups.are_joined(at, case.position);
        let matches = ranking.matches.iter().map(|&(at, probability)| (is_original(at), probability));
        let outcome = Outcome::new(case.is_duplicate, matches, ranking.shown, ranking.warn);
        Judged { case, ranking, outcome }
    };
    cases.cases.iter().enumerate().map(judge).collect()
}
