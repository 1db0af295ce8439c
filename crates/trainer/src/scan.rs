//! Finds the duplicates that were filed and never linked.

use dejabug_core::rank::SecondOpinion;
use dejabug_core::{Detector, Groups};
use dejabug_report::{CheckResult, Draft, Listing, Report, Status};
use pollster::block_on;
use serde::Serialize;

use crate::indexing::walk;
use crate::{Progress, Result};

/// An open report, and the report that it may duplicate.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "the fields are those of a match, for each of the two")]
pub struct Suspect {
    pub probability: f32,
    pub id: String,
    pub title: String,
    pub url: Option<String>,
    pub original_id: String,
    pub original_title: String,
    pub original_url: Option<String>,
    pub original_status: Option<Status>,
}

/// Checks each of these reports that the detector has as open and without a link against the reports
/// before it, as its reporter would have. Returns those that would have been warned, or shown a match of
/// at least this probability, likeliest first.
pub fn scan(
    detector: &Detector,
    opinion: &Option<SecondOpinion>,
    reports: &[Report],
    least: f32,
    progress: &dyn Progress,
) -> Result<Vec<Suspect>> {
    // The detector takes a burst of one title for a group, which a triager has yet to make it.
    let (ledger, groups) = (detector.ledger(), Groups::new(detector.ledger()));
    let mut open: Vec<(usize, &Report)> =
        reports.iter().filter_map(|it| Some((detector.position(&it.id)?, it))).collect();
    open.retain(|&(at, _)| {
        ledger.states[at].status.is_none_or(|it| it == Status::Open) && ledger.links_of(at).next().is_none()
    });
    open.sort_by_key(|&(at, _)| at);
    let positions: Vec<usize> = open.iter().map(|&(at, _)| at).collect();

    progress.begin("Checking the open reports", positions.len());
    let suspects = walk(detector, &positions, |at, past| {
        progress.advance(1);
        let (entry, report) = (detector.index().entry(at), open[positions.partition_point(|&it| it < at)].1);
        let draft = Draft { created: entry.created, ..report.into() };
        let CheckResult { matches, shown, warn, .. } = block_on(past.before(at).check_with(opinion, &draft))?;
        let likely = matches[..shown]
            .iter()
            .enumerate()
            .filter(|(rank, it)| it.probability >= least || (warn && *rank == 0));
        let mut likely =
            likely.filter_map(|(_, it)| Some((detector.position(&it.report.id)?, it.probability)));
        Ok(likely.find(|&(other, _)| !groups.are_joined(other, at)).map(|(other, probability)| {
            let Listing { id, title, url, status, .. } = detector.original(other);
            Suspect {
                probability,
                id: entry.id.clone(),
                title: entry.title.clone(),
                url: entry.url.clone(),
                original_id: id,
                original_title: title,
                original_url: url,
                original_status: status,
            }
        }))
    })?;
    let mut suspects: Vec<Suspect> = suspects.into_iter().flatten().collect();
    suspects.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    Ok(suspects)
}
