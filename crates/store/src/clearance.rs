use dejabug_report::{Part, Report};
use dejabug_trackers::Rule;
use serde::{Deserialize, Serialize};

/// The privacy rules by which one version of a report is shown to be public. On the others it is silent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clearance {
    tracker: bool,
    label: bool,
    marked: bool,
    mapped: bool,
}

impl Clearance {
    /// Of a report that no rule withheld, and that a pull may have listed.
    pub fn of(report: &Report, is_pulled: bool) -> Self {
        let says_public = report.private == Some(false);
        Self {
            tracker: is_pulled || says_public,
            label: report.knows(Part::Labels) && !report.lacks_own_labels,
            marked: says_public || report.passes_mapped_rules,
            mapped: report.passes_mapped_rules,
        }
    }

    /// Whether it speaks to each of these rules.
    pub fn lifts<'a>(self, rules: impl IntoIterator<Item = &'a Rule>) -> bool {
        rules.into_iter().all(|rule| match rule {
            Rule::Tracker => self.tracker,
            Rule::Label => self.label,
            Rule::Marked => self.marked,
            Rule::Mapped(_) => self.mapped,
        })
    }
}
