//! Fits the choice of a component, and sets where it is filled in.

use dejabug_core::rank::{Ranker, Thresholds};

use super::cases::{Case, Cases};
use super::choice::Choice;
use crate::stage::Stage;

/// The share of the filled fields that should be right: three in four, and a margin for the future.
const PRECISION: f32 = 0.84;
/// Reports with a component that it takes to measure that share.
const FEWEST_REPORTS: usize = 100;
/// However right the surer ones are, none is filled in that is likelier wrong by far.
const LEAST_CHANCE: f32 = 0.35;

/// The cases that triagers gave a component, with its name.
fn filed<'a>(cases: &'a Cases) -> impl Iterator<Item = (&'a Case, &'a str)> {
    let named = |case: &'a Case| Some((case, cases.detector.ledger().component_of(case.position)?));
    cases.cases.iter().filter(|case| !case.components.is_empty()).filter_map(named)
}

pub fn choices(cases: &Cases) -> impl Iterator<Item = Choice> {
    filed(cases).map(|(case, name)| Choice {
        features: case.components.iter().flat_map(|it| it.features).collect(),
        scores: vec![0.0; case.components.len()],
        answers: case.components.iter().position(|it| it.name == name).into_iter().collect(),
        unmarked: 0.0,
        weight: case.weight,
    })
}

/// The lowest probability above which enough components of whole drafts are right.
pub fn threshold(cases: &Cases, ranker: &Ranker) -> f32 {
    let first = |(case, name): (&Case, &str)| {
        let first = ranker.rank_components(&case.components).into_iter().next()?;
        Some((first.probability, first.name == name, case.weight))
    };
    let mut surest_first =
        Vec::from_iter(filed(cases).filter(|it| it.0.stage == Stage::Full).filter_map(first));
    if surest_first.len() < FEWEST_REPORTS {
        return Thresholds::default().component;
    }
    surest_first.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut right, mut filled, mut bar) = (0.0, 0.0, PRECISION);
    for (chance, is_right, weight) in surest_first.into_iter().take_while(|it| it.0 >= LEAST_CHANCE) {
        (right, filled) = (right + weight * f32::from(is_right), filled + weight);
        if right >= PRECISION * filled {
            bar = chance.min(bar);
        }
    }
    bar
}
