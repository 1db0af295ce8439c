//! Chooses the reports that fit an index of a given size. Training sees only those, which also
//! bounds its time and memory.

use dejabug_core::{Groups, Report, Status};

/// An open report is kept as long as a resolved one of this many times less its age.
const OPEN_WORTH: usize = 16;

/// Keeps the open, the recent and the often duplicated of reports that come oldest first.
pub fn within(bytes: usize, reports: Vec<Report>) -> Vec<Report> {
    if reports.iter().map(cost).sum::<usize>() <= bytes {
        return reports;
    }
    let groups = Groups::from_links(&reports);
    let staleness = |at: usize| {
        let worth = if reports[at].status == Some(Status::Open) { OPEN_WORTH } else { 1 };
        let reported = groups.members(&at).len();
        // An original must outlast its duplicates, or their row would lead nowhere.
        let worth = worth * reported * if groups.original(at) == at { reported } else { 1 };
        (reports.len() - at) as f64 / worth as f64
    };
    let mut freshest: Vec<(f64, usize)> = (0..reports.len()).map(|at| (staleness(at), at)).collect();
    freshest.sort_by(|a, b| a.0.total_cmp(&b.0));

    let (mut is_kept, mut spent) = (vec![false; reports.len()], 0);
    for (_, at) in freshest {
        spent += cost(&reports[at]);
        is_kept[at] = spent <= bytes;
    }
    reports.into_iter().zip(is_kept).filter_map(|(report, is_kept)| is_kept.then_some(report)).collect()
}

/// A little more than a report takes in a segment: its vectors, its title at about half its bytes, and
/// its body's terms, of which the first are word pairs too.
fn cost(report: &Report) -> usize {
    let length = report.body.len();
    let body = if length == 0 { 0 } else { 45 + length.min(80) / 2 + length.min(1000) / 12 };
    52 + report.title.len().min(600) * 3 / 5 + body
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
        let kept = within(12 * cost(&report(0)), (0..100).map(report).collect());
        let ids: Vec<usize> = kept.iter().map(|it| it.id.parse().unwrap()).collect();
        assert_eq!(ids, [0, 5].into_iter().chain(90..100).collect::<Vec<_>>());
    }
}
