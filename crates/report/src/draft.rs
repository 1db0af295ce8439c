use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Report;

/// What a reporter has typed so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Draft {
    /// The one-line summary.
    pub title: String,
    /// The description.
    #[serde(default)]
    pub body: String,
    /// When it was written. The command line and the browser take the present for a draft without one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub created: Option<Timestamp>,
    /// Whether its markup is gone already, as a report's is.
    #[serde(skip)]
    pub is_plain: bool,
}

impl Draft {
    /// A draft with no time of its own.
    pub fn new(title: &str, body: &str) -> Self {
        Self { title: title.to_owned(), body: body.to_owned(), ..Self::default() }
    }

    /// The draft before its description was typed.
    pub fn title_only(self) -> Self {
        Self { body: String::new(), ..self }
    }
}

impl From<&Report> for Draft {
    fn from(report: &Report) -> Self {
        Self {
            created: report.created,
            is_plain: !report.typed_in.is_plain(),
            ..Self::new(&report.title, &report.body)
        }
    }
}
