use dejabug_report::{Part, Report, Status};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::filing::Filing;

/// In characters. A longer name is a sentence, and no version.
const LONGEST_VERSION: usize = 60;

/// Whole hours since 1970. A page fetches two for each report, and finer times would rank no better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Hour(u32);

impl From<Timestamp> for Hour {
    fn from(time: Timestamp) -> Self {
        Self((time.as_second() / 3600).max(0) as u32)
    }
}

impl Hour {
    /// The hours from an earlier one, or zero from a later one.
    pub fn since(self, earlier: Self) -> f32 {
        self.0.saturating_sub(earlier.0) as f32
    }

    /// One for what has just happened, and a half after `half_life` hours.
    pub(crate) fn freshness_of(self, earlier: Self, half_life: f32) -> f32 {
        half_life / (half_life + self.since(earlier))
    }

    pub(crate) fn start(self) -> Timestamp {
        Timestamp::from_second(3600 * i64::from(self.0)).unwrap_or(Timestamp::MAX)
    }
}

/// What has become of a report since it was filed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// Where triagers left it.
    pub status: Option<Status>,
    /// When they closed it.
    pub resolved: Option<Hour>,
    /// How many public comments it has, up to 255.
    pub comments: u8,
    /// When the last was written.
    pub commented: Option<Hour>,
    /// Its place among the ledger's components.
    pub component: Option<u16>,
    /// Its place among the ledger's versions, if it is fixed.
    pub fixed_in: Option<u16>,
}

impl State {
    /// As it was at a draft's time: what was resolved later was still open.
    pub fn at(self, now: Option<Hour>) -> Self {
        if now.is_some() && self.resolved > now {
            return Self { status: Some(Status::Open), resolved: None, ..self };
        }
        self
    }

    /// Whether it is known to be open.
    pub fn is_open(self) -> bool {
        self.status == Some(Status::Open)
    }

    pub(super) fn is_fixed(self) -> bool {
        self.status == Some(Status::Fixed)
    }
}

/// What one export tells of a report's state. Where a field is `None`, it does not tell.
pub(crate) struct StateChange {
    status: Option<Status>,
    resolved: Option<Hour>,
    /// No earlier than it was resolved, for a tracker that does not say when that was.
    closed_by: Option<Hour>,
    comments: Option<(u8, Option<Hour>)>,
    pub(super) component: Option<Option<String>>,
    pub(super) fixed_in: Option<String>,
}

impl StateChange {
    pub fn new(report: &Report, filing: &Filing) -> Self {
        let last = report.comments.iter().filter_map(|it| it.created).max().map(Hour::from);
        Self {
            status: report.status,
            resolved: report.resolved.map(Hour::from),
            closed_by: report.closed_at().map(Hour::from),
            comments: report.knows(Part::Comments).then(|| (report.comments.len().min(255) as u8, last)),
            component: filing.component(report),
            fixed_in: report.fixed_in.as_deref().and_then(version),
        }
    }

    /// All but a new component or version, whose numbers only the ledger knows.
    pub(super) fn over(&self, old: State) -> State {
        let status = self.status.or(old.status);
        let resolved =
            self.resolved.or(old.resolved).or(self.closed_by).filter(|_| status != Some(Status::Open));
        let (comments, commented) = self.comments.unwrap_or((old.comments, old.commented));
        let fixed_in = old.fixed_in.filter(|_| status == Some(Status::Fixed));
        State { status, resolved, comments, commented, fixed_in, ..old }
    }
}

/// A milestone that has no number, such as "Backlog", is nothing to update to. One that has is not
/// redacted, which would take 1.2.3.4 for an address.
fn version(name: &str) -> Option<String> {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    (name.contains(char::is_numeric) && name.chars().count() <= LONGEST_VERSION).then_some(name)
}
