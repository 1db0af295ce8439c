//! What a tracker showed of each report at any moment. A detector is told nothing before its time.

use std::collections::{BTreeSet, HashMap};

use dejabug_report::{Report, Status};
use jiff::{SignedDuration, Timestamp};

/// When a report is taken to have been triaged, where the export does not say when it was resolved.
const USUAL_TRIAGE: SignedDuration = SignedDuration::from_hours(72);

/// How late a stale index hears of everything, as with a nightly job.
pub const STALE_BY: SignedDuration = SignedDuration::from_hours(24);

/// What a detector has to be told before one report is checked.
pub struct Due {
    /// The position of that report.
    pub before: usize,
    /// The time up to which it hears of the others.
    pub now: Timestamp,
    /// The positions of those that were filed or changed since it last did.
    pub changed: BTreeSet<usize>,
}

pub struct Timeline<'a> {
    reports: &'a [Report],
    /// When each was filed. Unless all have a date, they are taken to be an hour apart.
    filed: Vec<Timestamp>,
    /// When each one's state, labels and component became known.
    triaged: Vec<Timestamp>,
    /// Each one's links to other reports of the export, with the time at which they were made.
    links: Vec<Vec<(&'a String, Timestamp)>>,
    /// Without times of resolution, a state would tell of the future.
    has_states: bool,
    pub has_dates: bool,
}

impl<'a> Timeline<'a> {
    /// Of reports that come oldest first.
    pub fn new(reports: &'a [Report]) -> Self {
        let dates: Option<Vec<Timestamp>> = reports.iter().map(|it| it.created).collect();
        let has_dates = dates.is_some();
        let hourly = |at: usize| Timestamp::UNIX_EPOCH + SignedDuration::from_hours(at as i64);
        let filed = dates.unwrap_or_else(|| (0..reports.len()).map(hourly).collect());
        let resolved = |report: &Report| report.closed_at().filter(|_| has_dates);
        let triaged: Vec<Timestamp> = reports
            .iter()
            .zip(&filed)
            .map(|(it, &filed)| resolved(it).unwrap_or(filed + USUAL_TRIAGE))
            .collect();
        let filed_by_id: HashMap<&String, Timestamp> =
            reports.iter().map(|it| &it.id).zip(filed.iter().copied()).collect();
        let links = |(report, &triaged): (&'a Report, &Timestamp)| {
            report
                .duplicate_of
                .iter()
                .filter_map(|id| Some((id, triaged.max(*filed_by_id.get(id)?))))
                .collect()
        };
        Self {
            links: reports.iter().zip(&triaged).map(links).collect(),
            has_states: reports.iter().any(|it| resolved(it).is_some()),
            reports,
            filed,
            triaged,
            has_dates,
        }
    }

    pub fn filed(&self, at: usize) -> Timestamp {
        self.filed[at]
    }

    /// The report at a position, as it was just before `now`.
    pub fn before(&self, now: Timestamp, at: usize) -> Report {
        let (report, is_triaged) = (&self.reports[at], self.triaged[at] < now);
        let comments = report.comments.iter().filter(|it| it.created.is_some_and(|time| time < now));
        Report {
            id: report.id.clone(),
            title: report.title.clone(),
            body: report.body.clone(),
            typed_in: report.typed_in,
            created: report.created,
            duplicate_of: self.links[at]
                .iter()
                .filter(|link| link.1 < now)
                .map(|link| link.0.clone())
                .collect(),
            comments: comments.cloned().collect(),
            status: if is_triaged { report.status } else { Some(Status::Open) }.filter(|_| self.has_states),
            resolved: report.closed_at().filter(|_| is_triaged && self.has_states),
            component: report.component.clone().filter(|_| is_triaged),
            labels: if is_triaged { report.labels.clone() } else { Vec::new() },
            ..Report::default()
        }
    }

    /// What is due before each position from `start`, for a detector that hears of everything `delay` late.
    pub fn updates(&self, start: usize, delay: SignedDuration) -> impl Iterator<Item = Due> {
        let today = self.filed[start];
        let changes = (0..self.reports.len()).flat_map(|at| {
            let commented = self.reports[at].comments.iter().filter_map(|it| it.created);
            self.links[at]
                .iter()
                .map(|link| link.1)
                .chain(commented)
                .chain([self.triaged[at]])
                .map(move |time| (time, at))
        });
        let mut changes =
            changes.filter(|change| change.0 >= today).collect::<BTreeSet<_>>().into_iter().peekable();
        let mut told = start;
        (start..self.reports.len()).map(move |at| {
            let now = today.max(self.filed[at] - delay);
            let first = told;
            told += self.filed[told..at].partition_point(|&time| time <= now);
            let changed =
                std::iter::from_fn(|| changes.next_if(|change| change.0 < now)).map(|change| change.1);
            Due {
                before: at,
                now,
                changed: changed.filter(|&other| other < told).chain(first..told).collect(),
            }
        })
    }
}
