//! Chooses the reports that fit an index of a given size. Training sees only those, which also
//! bounds its time and memory.

use std::collections::HashMap;

use dejabug_core::Groups;
use dejabug_core::bundle::Settings;
use dejabug_core::ledger::{Ledger, State, Target};
use dejabug_report::{Report, Status, id_hash};
use jiff::Timestamp;

/// The body's length past which a report costs no more.
pub const COSTLIEST_BODY: usize = 1000;
/// In bytes. It holds some 50,000 reports with bodies.
const DEFAULT: usize = 12_000_000;
/// An open report is kept as long as a resolved one of this many times less its age.
const OPEN_WORTH: usize = 16;
/// An index that overflows is cut to this share of its budget, so that the next report does not
/// rewrite an old segment again.
const REFILL: f64 = 0.98;

/// The bytes that a bundle's index may take.
pub fn of(settings: &Settings) -> usize {
    settings.budget.map_or(DEFAULT, |bytes| bytes as usize)
}

/// A report's claim to a place in the index.
pub struct Claim {
    pub id: u64,
    /// When it was filed, changed or turned public, whichever was last.
    pub active: Option<Timestamp>,
    pub status: Option<Status>,
    /// The hashed ids of the reports that it duplicates.
    pub links: Vec<u64>,
    pub cost: usize,
}

impl From<&Report> for Claim {
    fn from(report: &Report) -> Self {
        Self {
            id: id_hash(&report.id),
            active: report.created.max(report.updated),
            status: report.status,
            links: report.duplicate_of.iter().map(|id| id_hash(id)).collect(),
            cost: cost(&report.title, report.body.len(), !report.comments.is_empty()),
        }
    }
}

/// A little more than a report takes in a segment: its vectors, its title at about half its bytes,
/// its body's terms, of which the first are word pairs too, and those of its comments.
pub fn cost(title: &str, body_length: usize, has_comments: bool) -> usize {
    let body = if body_length == 0 {
        0
    } else {
        45 + body_length.min(80) / 2 + body_length.min(COSTLIEST_BODY) / 12
    };
    52 + title.len().min(600) * 3 / 5 + body + if has_comments { 30 } else { 0 }
}

/// Which claims are granted: those of the open, the lately active and the often duplicated. One without
/// a time counts as later than those before it.
pub fn grant(bytes: usize, claims: &[Claim]) -> Vec<bool> {
    if claims.iter().map(|it| it.cost).sum::<usize>() <= bytes {
        return vec![true; claims.len()];
    }
    let groups = groups(claims);
    let mut latest = None;
    let mut by_time: Vec<_> = (claims.iter().zip(0..))
        .map(|(claim, at): (_, usize)| {
            latest = latest.max(claim.active);
            (claim.active.or(latest).map(Timestamp::as_second), at)
        })
        .collect();
    by_time.sort_unstable();

    let staleness = |((_, at), age): ((_, usize), usize)| {
        let worth = if claims[at].status == Some(Status::Open) { OPEN_WORTH } else { 1 };
        let reported = groups.members(&at).len();
        // An original must outlast its duplicates, or their row would lead nowhere.
        let worth = worth * reported * if groups.original(at) == at { reported } else { 1 };
        (age as f64 / worth as f64, at)
    };
    let mut freshest: Vec<(f64, usize)> = by_time.into_iter().rev().zip(1..).map(staleness).collect();
    freshest.sort_by(|a, b| a.0.total_cmp(&b.0));

    let (mut is_granted, mut spent) = (vec![false; claims.len()], 0);
    for (_, at) in freshest {
        spent += claims[at].cost;
        is_granted[at] = spent as f64 <= REFILL * bytes as f64;
    }
    is_granted
}

fn groups(claims: &[Claim]) -> Groups {
    let positions: HashMap<u64, usize> = claims.iter().map(|it| it.id).zip(0..).collect();
    let target = |&id: &u64| Target::of(id, |id| positions.get(&id).copied());
    let links =
        claims.iter().enumerate().flat_map(|(at, it)| it.links.iter().map(move |id| (at, target(id))));
    Groups::new(&Ledger {
        states: claims.iter().map(|it| State { status: it.status, ..State::default() }).collect(),
        links: links.collect(),
        ..Ledger::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_open_the_recent_and_the_often_duplicated_stay() {
        let report = |at: usize| Report {
            id: at.to_string(),
            status: Some(if at == 5 { Status::Open } else { Status::Fixed }),
            duplicate_of: if (1..4).contains(&at) { vec!["0".into()] } else { Vec::new() },
            ..Report::default()
        };
        let claims: Vec<Claim> = (0..100).map(|at| Claim::from(&report(at))).collect();
        let is_granted = grant(13 * claims[0].cost, &claims);
        let kept: Vec<usize> = (0..100).filter(|&at| is_granted[at]).collect();
        assert_eq!(kept, [0, 5].into_iter().chain(90..100).collect::<Vec<_>>());
    }
}
