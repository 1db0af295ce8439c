use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Status;

/// The answer to a draft: the same from the command line, the JavaScript API and the element.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct CheckResult {
    /// The ten likeliest originals, best first, one for each duplicate group.
    pub matches: Vec<Match>,
    /// How many of the matches are worth a reporter's time.
    pub shown: usize,
    /// Whether the first match is likely enough to warn of.
    pub warn: bool,
    /// The number of the draft's topic.
    pub topic: Option<usize>,
    /// The words that name that topic.
    pub topic_name: Option<String>,
    /// The three likeliest of the tracker's own components, best first.
    pub components: Vec<Component>,
    /// The first of them, if it is sure enough to fill in.
    pub component: Option<String>,
    /// False while segments of the index are still missing.
    pub complete: bool,
    /// Whether the bundle's pair model had its say.
    pub second_opinion: bool,
}

/// A report that the draft may duplicate.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Match {
    /// The original of its group.
    #[serde(flatten)]
    pub report: Listing,
    /// The chance that the draft duplicates it.
    pub probability: f32,
    /// The words that made it match, if it is shown. They may be from another report of its group.
    pub words: Vec<String>,
}

/// A component that triagers may file the draft under.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Component {
    /// As the tracker spells it.
    pub name: String,
    /// The chance that they will.
    pub probability: f32,
}

/// What is shown of a report.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Listing {
    /// The report's id in its tracker.
    pub id: String,
    /// Its title.
    pub title: String,
    /// Its page in the tracker.
    pub url: Option<String>,
    /// Where triagers left it.
    pub status: Option<Status>,
    /// The version that has its fix, if it is fixed and the tracker says.
    pub fixed_in: Option<String>,
    /// When it was filed.
    pub created: Option<Timestamp>,
    /// How often the bug was reported, this report included.
    pub reports: usize,
}
