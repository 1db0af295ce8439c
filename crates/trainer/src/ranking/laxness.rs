//! Tells a tracker whose triagers seldom link from one that has few duplicates.
//!
//! Where most duplicates go unlinked, right warnings look wrong, and fitting would silence them. The
//! default ranker knows how often a sure match is linked elsewhere, so the shortfall is laxness. Fitting
//! then takes an unlinked report for one that may be new (Elkan and Noto, 2008).

use dejabug_core::rank::{Ranker, Ranking};
use rayon::prelude::*;

use super::cases::{Case, Cases};

/// The probability from which a first match is sure enough to judge the triagers by.
const SURE: f32 = 0.3;
/// Trackers that link as others do differ by chance and by kind, down to this share of the expected links.
const USUAL: f32 = 0.6;
/// So many sure matches are assumed to have been linked, so that a few unlucky ones decide nothing.
const BENEFIT_OF_DOUBT: f32 = 6.0;

/// The share of a tracker's duplicates that have no link.
pub fn unlinked_share(cases: &Cases, default: &Ranker) -> f32 {
    let first = |case: &Case| {
        let screened = default.screen(case.candidates.clone());
        let Ranking { matches, .. } = screened.conclude(&screened.scores, default.thresholds);
        let chance = matches.first().map(|it| it.1).filter(|&it| it >= SURE)?;
        Some(
            [chance, f32::from(cases.history.groups.are_joined(matches[0].0, case.position))]
                .map(|it| case.weight * it),
        )
    };
    let sure: Vec<[f32; 2]> = cases.cases.par_iter().filter_map(first).collect();
    let [expected, linked] = [0, 1].map(|at| BENEFIT_OF_DOUBT + sure.iter().map(|it| it[at]).sum::<f32>());
    1.0 - (linked / expected / USUAL).min(1.0)
}
