use dejabug_report::{Draft, Report};
use serde::Serialize;

/// How much of a report has been typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// All of it.
    Full,
    /// The title, and the first words of the description.
    Started,
    /// The title.
    Title,
}

impl Stage {
    /// A report as it was typed up to here, where a started description has so many words.
    pub(crate) fn of(self, report: &Report, words: usize) -> Draft {
        let body = match self {
            Self::Full => report.body.clone(),
            Self::Started => Vec::from_iter(report.body.split_whitespace().take(words)).join(" "),
            Self::Title => String::new(),
        };
        Draft { body, ..report.into() }
    }
}
