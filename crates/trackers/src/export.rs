//! What exports hold, once they are read.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use dejabug_report::Report;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Summary;

/// One tracker's reports, from any number of files.
#[derive(Clone, Debug, Default)]
pub struct Export {
    /// The public reports.
    pub reports: Vec<Report>,
    /// The private ones, by their [hashed](dejabug_report::id_hash) ids.
    pub withheld: BTreeMap<u64, Withholding>,
    /// The files among them that a pull wrote.
    pub pulls: Vec<Pull>,
    /// Whether a page says that there are more reports than these.
    pub is_partial: bool,
    /// What was read, and what was dropped.
    pub summary: Summary,
}

impl From<Vec<Report>> for Export {
    fn from(reports: Vec<Report>) -> Self {
        Self { reports, ..Self::default() }
    }
}

/// All that was public at one address at one time.
#[derive(Clone, Debug)]
pub struct Pull {
    /// The address.
    pub from: String,
    /// The tracker's time when the pull began.
    pub at: Timestamp,
    /// The hashed ids of its reports.
    pub ids: HashSet<u64>,
}

impl Pull {
    /// Whether the address takes only some of its site's reports, as a Bugzilla product does, and
    /// their ids do not show which.
    pub fn is_narrowed(address: &str) -> bool {
        address.split_once('?').is_some_and(|(_, query)| !query.is_empty())
    }

    /// The values to which it is narrowed in a field, `product` or `component`.
    pub fn filter(&self, field: &str) -> Vec<String> {
        let url = reqwest::Url::parse(&self.from);
        url.iter()
            .flat_map(|it| it.query_pairs())
            .filter(|it| it.0 == field)
            .map(|it| it.1.into_owned())
            .collect()
    }

    /// Whether a report with this id can be at the address. Jira's ids begin with their project's key.
    pub fn can_list(address: &str, id: &str) -> bool {
        address
            .rsplit_once("/browse/")
            .is_none_or(|(_, key)| id.rsplit_once('-').is_some_and(|it| it.0 == key))
    }
}

/// Why a report is kept out of a bundle. Only an export that can speak to that lets it back in.
#[derive(
    Clone,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase")]
pub enum Rule {
    /// Its tracker says that it is private, or no longer lists it.
    Tracker,
    /// It has the label `confidential`.
    Label,
    /// A table or a report file says so, perhaps by hand. The tracker may know nothing of that.
    Marked,
    /// This field, which `--map private` names, says so. A report file keeps no such field, and so
    /// counts it as a mark.
    #[strum(serialize = "mapped")]
    Mapped(String),
}

/// That a report is private.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Withholding {
    /// What says so.
    pub rules: BTreeSet<Rule>,
    /// The time of the export that says so, if the report's record had one.
    pub as_of: Option<Timestamp>,
}

impl Withholding {
    /// Joins what another file says of the same report. A mark without a time may be the newest.
    pub(crate) fn join(&mut self, other: Self) {
        self.as_of = self.as_of.zip(other.as_of).map(|(ours, theirs)| ours.max(theirs));
        self.rules.extend(other.rules);
    }
}

/// Puts reports in the order in which they were filed. One without a date stays right behind the
/// report before it.
pub fn oldest_first(reports: Vec<Report>) -> Vec<Report> {
    let mut time = None;
    let mut timed: Vec<_> = (reports.into_iter())
        .map(|report| {
            time = report.created.or(time);
            (time, report)
        })
        .collect();
    timed.sort_by_key(|&(time, _)| time);
    timed.into_iter().map(|(_, report)| report).collect()
}
