use dejabug_core::Groups;
use dejabug_core::text::{Bag, Template, Text};
use dejabug_report::{Report, Status};
use rayon::prelude::*;

use crate::{Error, Result};

/// The fewest reports that can be trained on.
pub const FEWEST_REPORTS: usize = 20;

/// The share of the duplicates, from the newest, whose links are kept from the network. The ranker is
/// fitted on them: on links that the network had seen, it would learn to trust the network too much.
const HELD_OUT_SHARE: f64 = 0.25;
/// On a tracker with few links they are up to a half, to reach the number that sets the thresholds well.
const FEWEST_HELD_OUT: usize = 400;

/// A tracker's reports, cleaned and grouped. Everything is indexed by position, oldest first.
pub struct History<'a> {
    pub(crate) reports: &'a [Report],
    pub(crate) template: Template,
    /// Their cleaned texts.
    pub texts: Vec<Text>,
    pub(crate) terms: Vec<Bag>,
    /// What their links make of them.
    pub groups: Groups,
    /// The position of the first report whose links are kept from the network.
    pub(crate) held_out: usize,
}

impl<'a> History<'a> {
    /// Of reports that come oldest first.
    pub fn new(reports: &'a [Report]) -> Result<Self> {
        let template = Template::learn(reports);
        let texts: Vec<Text> =
            reports.par_iter().map(|report| Text::clean(&report.title, &report.body, &template)).collect();
        let terms: Vec<Bag> = texts.par_iter().map(Bag::of).collect();
        let found = terms.iter().filter(|terms| !terms.is_empty()).count();
        if found < FEWEST_REPORTS {
            return Err(Error::TooFewReports { found, needed: FEWEST_REPORTS });
        }

        let mut history =
            Self { reports, template, texts, terms, groups: Groups::from_links(reports), held_out: 0 };
        let duplicates: Vec<usize> =
            (0..reports.len()).filter(|&at| history.groups.has_earlier(at)).collect();
        let count = duplicates.len();
        let held_out = ((count as f64 * HELD_OUT_SHARE) as usize).max(FEWEST_HELD_OUT.min(count.div_ceil(2)));
        history.held_out = duplicates.get(count - held_out).map_or(0, |&at| at);
        Ok(history)
    }

    /// The reports of the same group that came before the one at `position`.
    pub(crate) fn earlier_duplicates(&self, position: usize) -> Vec<usize> {
        self.groups.members(&position).iter().copied().filter(|&other| other < position).collect()
    }

    /// Whether the bug was new. A duplicate of an unknown or later report is neither.
    pub(crate) fn is_new(&self, position: usize) -> bool {
        let report = &self.reports[position];
        !self.groups.has_earlier(position)
            && report.duplicate_of.is_empty()
            && report.status != Some(Status::Duplicate)
    }
}
