//! Fits the ranker on a replay of the history.
//!
//! Most trackers have too few links to fit one from nothing. So a default, fitted on several public
//! trackers, is the start, and it is moved by a number of steps that grows with the links.

mod cases;
mod choice;

use dejabug_core::rank::{Ranker, Thresholds, probabilities, warning_chance};
use dejabug_core::{Device, Report};
use rand::SeedableRng;

use crate::{Options, Progress, Random, Result};
pub(crate) use cases::Cases;
use cases::{Attended, Case};
use choice::{Choice, Pace};

/// Made by `scripts/fit-default-ranker`.
const DEFAULT: &[u8] = include_bytes!("default.bpk");
const DEFAULT_PACE: Pace = Pace { steps: 6000, rate: 0.01 };
/// The pace of adapting it to a tracker: a step for each duplicate, up to this many.
const ADAPTING_PACE: Pace = Pace { steps: 1500, rate: 0.004 };
/// The share of new reports that may be warned, short of the one in twenty that is promised,
/// since the future differs from the history.
const FALSE_ALARMS: f32 = 0.04;

/// The default ranker, adapted to one tracker.
pub(crate) fn adapt(cases: &Cases, random: &mut Random, progress: &dyn Progress) -> Result<Ranker> {
    let duplicates = cases.cases.iter().filter(|case| case.is_duplicate).count();
    let pace = Pace { steps: duplicates.min(ADAPTING_PACE.steps), ..ADAPTING_PACE };
    let default = Ranker::from_weights(DEFAULT, Thresholds::default())?;
    let (mut ranker, attended) = fit(default, std::slice::from_ref(cases), pace, random, progress)?;

    let mut chances_of_new = Vec::new();
    for (_, Attended { mut scores, attention, .. }) in
        cases.cases.iter().zip(attended).filter(|it| !it.0.is_duplicate)
    {
        ranker.refine(&mut scores, &attention);
        scores.sort_by(|a, b| b.total_cmp(a));
        chances_of_new.push(warning_chance(&probabilities(&scores)));
    }
    chances_of_new.sort_by(|a, b| b.total_cmp(a));
    if let Some(&too_low) = chances_of_new.get((chances_of_new.len() as f32 * FALSE_ALARMS) as usize) {
        ranker.thresholds.warn = ranker.thresholds.warn.max(too_low.next_up());
    }
    Ok(ranker)
}

/// Fits a ranker from nothing on several trackers, and returns its weights: the next default.
pub fn fit_default(trackers: &[Vec<Report>], options: &Options, progress: &dyn Progress) -> Result<Vec<u8>> {
    let learnt = trackers
        .iter()
        .map(|reports| crate::learn(reports, options, progress))
        .collect::<Result<Vec<_>>>()?;
    let mut random = Random::seed_from_u64(options.seed);
    let cases =
        (learnt.iter().map(|(history, encoded, _)| Cases::replay(history, encoded, &mut random, progress)))
            .collect::<Result<Vec<_>>>()?;
    let (ranker, _) = fit(Ranker::blank(&Device::flex()), &cases, DEFAULT_PACE, &mut random, progress)?;
    Ok(ranker.weights()?)
}

/// Fits the screen, and then the refinement of what that screen puts first.
fn fit(
    mut ranker: Ranker,
    trackers: &[Cases],
    pace: Pace,
    random: &mut Random,
    progress: &dyn Progress,
) -> Result<(Ranker, Vec<Attended>)> {
    let all_cases =
        || trackers.iter().flat_map(|tracker| tracker.cases.iter().map(move |case| (tracker, case)));
    let screening = |(tracker, case): (&Cases, &Case)| Choice {
        features: case.candidates.iter().flat_map(|it| it.features.0).collect(),
        scores: vec![0.0; case.candidates.len()],
        answer: tracker.answer(case, &case.candidates),
        weight: case.weight,
    };
    ranker.screen =
        choice::fit(ranker.screen, &all_cases().map(screening).collect::<Vec<_>>(), pace, random, progress);

    let mut attended = Vec::new();
    for tracker in trackers {
        attended.extend(tracker.attend(&ranker, progress)?);
    }
    let refining = |((_, case), it): ((&Cases, &Case), &Attended)| Choice {
        features: it
            .attention
            .iter()
            .zip(&it.scores)
            .flat_map(|(attention, &score)| attention.features(score))
            .collect(),
        scores: it.scores.clone(),
        answer: it.answer,
        weight: case.weight,
    };
    let choices: Vec<Choice> = all_cases().zip(&attended).map(refining).collect();
    ranker.refine = choice::fit(ranker.refine, &choices, pace, random, progress);
    Ok((ranker, attended))
}
