//! The tracker as a detector knew it when each report was filed.

use std::collections::BTreeSet;

use dejabug_core::Detector;
use dejabug_core::ledger::Ledger;
use dejabug_report::{Part, Report, Status};
use jiff::SignedDuration;
use pollster::block_on;

use crate::Result;
use crate::timeline::{Due, STALE_BY, Timeline};

/// What reaches a detector. The default ranker meets each, so that it misses only what it is not told.
#[derive(Clone, Copy, Debug, PartialEq, strum::VariantArray)]
pub enum Upkeep {
    /// Everything, at once.
    Live,
    /// Everything, a day late.
    Nightly,
    /// States, but not since when, and no comments.
    WithoutTimes,
    /// Neither states nor comments.
    WithoutStates,
    /// No duplicate is ever marked.
    WithoutLinks,
}

impl Upkeep {
    /// Calls `visit` for each of the ascending `positions`, with a detector of that moment. The `present`
    /// one lends it the encoded texts.
    pub fn walk<T>(
        self,
        present: &Detector,
        timeline: &Timeline,
        positions: &[usize],
        mut visit: impl FnMut(usize, &Detector) -> Result<T>,
    ) -> Result<Vec<T>> {
        let Some((&first, &last)) = positions.first().zip(positions.last()) else { return Ok(Vec::new()) };
        let delay = if self == Self::Nightly { STALE_BY } else { SignedDuration::ZERO };
        let mut then = Detector::new(present.model().clone(), Ledger::default(), Vec::new())?;
        let (mut pending, mut visited) = (BTreeSet::from_iter(0..first), Vec::new());
        for Due { before, now, changed } in timeline.updates(first, delay).take(last + 1 - first) {
            pending.extend(changed);
            if positions.binary_search(&before).is_ok() {
                let reports =
                    std::mem::take(&mut pending).into_iter().map(|at| self.show(timeline.before(now, at)));
                then.apply(reports.map(|it| block_on(present.prepare(&it))).collect::<Result<_, _>>()?, &[]);
                visited.push(visit(before, &then)?);
            }
        }
        Ok(visited)
    }

    fn show(self, report: Report) -> Report {
        // The present detector has the body, and need not read it again.
        let report = Report { body: String::new(), unknown: vec![Part::Body], ..report };
        match self {
            Self::Live | Self::Nightly => report,
            Self::WithoutTimes => Report { resolved: None, comments: Vec::new(), ..report },
            Self::WithoutStates => Report { status: None, ..Self::WithoutTimes.show(report) },
            Self::WithoutLinks => {
                let status =
                    report.status.map(|it| if it == Status::Duplicate { Status::Closed } else { it });
                Report { status, duplicate_of: Vec::new(), ..report }
            }
        }
    }
}
