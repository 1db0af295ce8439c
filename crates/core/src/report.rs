use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// A report as its tracker holds it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The tracker's name for it, unique in the tracker.
    pub id: String,
    /// The one-line summary.
    pub title: String,
    /// The description, which may be empty.
    pub body: String,
    /// When it was filed.
    pub created: Option<Timestamp>,
    /// Where triagers left it.
    pub status: Option<Status>,
    /// The ids of the reports that it duplicates.
    pub duplicate_of: Vec<String>,
    /// Its component and labels. They name topics, and nothing is learnt from them.
    pub labels: Vec<String>,
    /// Its page in the tracker.
    pub url: Option<String>,
}

/// Where triagers left a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Not resolved yet.
    Open,
    /// Resolved by a change.
    Fixed,
    /// Resolved without one.
    Closed,
    /// Closed in favour of another report.
    Duplicate,
}

impl Status {
    /// Every status.
    pub const ALL: [Self; 4] = [Self::Open, Self::Fixed, Self::Closed, Self::Duplicate];

    /// Its name in report files and results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Fixed => "fixed",
            Self::Closed => "closed",
            Self::Duplicate => "duplicate",
        }
    }
}

/// What a reporter has typed so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// The one-line summary.
    pub title: Option<String>,
    /// The description.
    pub body: Option<String>,
    /// When it was written. Without it, the time of the newest report stands in, so that an old
    /// bundle ranks as a fresh one does.
    pub created: Option<Timestamp>,
}

impl Draft {
    /// A draft with no time of its own.
    pub fn new(title: &str, body: &str) -> Self {
        Self { title: Some(title.to_owned()), body: Some(body.to_owned()), created: None }
    }

    /// The draft before its description was typed.
    pub fn title_only(self) -> Self {
        Self { body: None, ..self }
    }
}

impl From<&Report> for Draft {
    fn from(report: &Report) -> Self {
        Self { created: report.created, ..Self::new(&report.title, &report.body) }
    }
}
