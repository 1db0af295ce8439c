//! Merges exports into a bundle, in memory.

mod room;
mod segments;

use std::collections::HashSet;

use dejabug_core::bundle::Settings;
use dejabug_core::index::Entry;
use dejabug_core::rank::Ranker;
use dejabug_core::text::Text;
use dejabug_core::{Applied, Detector};
use dejabug_report::{Part, Report};
use dejabug_trackers::Export;
use pollster::block_on;
use rayon::prelude::*;

use crate::admission::{Admission, Admitted, admit};
use crate::bundle::Fixed;
use crate::holdings::Holdings;
use crate::identity::{self, Identity};
use crate::registry::Registry;
use crate::{Bundle, Error, Omitted, Reading, Result, permission};
use segments::Segments;

/// How many reports a merge touched.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Changes {
    /// New ones.
    pub added: usize,
    /// Those with another text, date or address.
    pub edited: usize,
    /// Those with another state or other links.
    pub triaged: usize,
    /// Those that are private or gone.
    pub removed: usize,
    /// Those that the export did not mention, and that stay.
    pub unmentioned: usize,
    /// Those that were not taken, or had to make room.
    pub omitted: Omitted,
}

/// A bundle that can change. Between merges its detector answers as the saved bundle would.
pub struct Writer {
    /// What [`Self::seal`] will save.
    pub settings: Settings,
    reading: Reading,
    detector: Detector,
    registry: Registry,
    segments: Segments,
    fixed: Fixed,
    /// No less than what the index takes of the budget.
    spent: usize,
}

impl Writer {
    /// Opens a bundle whose exports are read in this way from now on.
    pub fn open(bundle: &Bundle, reading: Reading) -> Result<Self> {
        let (detector, lengths) = bundle.detector_and_lengths()?;
        let mut registry = Registry::open(&bundle.registry, detector.index().entries())?;
        registry.keep_mapped_rules(|name| reading.has_rule(name));
        Ok(Self {
            settings: bundle.settings.clone(),
            segments: Segments::new(&bundle.segments, &lengths, detector.index()),
            fixed: Fixed { model: bundle.model.clone(), opinion: bundle.opinion.clone() },
            spent: registry.spent(&detector),
            reading,
            detector,
            registry,
        })
    }

    /// The detector with all that was merged so far.
    pub fn detector(&self) -> &Detector {
        &self.detector
    }

    /// Has the detector rank with another ranker. That is not saved.
    pub fn set_ranker(&mut self, ranker: Ranker) {
        self.detector.set_ranker(ranker);
    }

    /// Takes in an export whose reports come oldest first. With `is_whole`, any report that it lacks is gone.
    pub fn merge(&mut self, export: &Export, is_whole: bool) -> Result<Changes> {
        self.ensure_mergeable(export, is_whole)?;
        self.reading.adopt_rules(export);
        let held = self.detector.index().positions().len();
        let Admission { mut reports, mut removed, mut omitted } =
            admit(export, is_whole, Holdings(Some(&self.detector)), &mut self.registry);
        removed.extend(self.renumbered(&reports));
        let mentioned = reports.iter().filter(|it| self.registry.records.contains_key(&it.id)).count();
        omitted.outdated += reports.extract_if(.., |it| it.is_outdated).count();

        let (known, mut new): (Vec<_>, Vec<_>) =
            reports.iter().partition(|it| self.registry.records.contains_key(&it.id));
        let (Applied { edited, triaged, mut outdated, .. }, lost_a_label) = self.apply(&known, &removed)?;
        let (wanted, evicted) = (new.len(), self.make_room(&reports, &mut new));
        omitted.over_budget = wanted - new.len() + evicted.len();
        let (applied, _) = self.apply(&new, &evicted)?;
        outdated.extend(applied.outdated);

        self.segments.outdate(&outdated, &self.detector);
        if lost_a_label || !outdated.is_empty() {
            self.registry.prune(&mut self.detector, &outdated)?;
        }
        let unmentioned = held - mentioned - removed.len();
        Ok(Changes { added: applied.added, edited, triaged, removed: removed.len(), unmentioned, omitted })
    }

    /// The bundle as it now is. Each file without a change is the one that it was.
    pub fn seal(&self) -> Bundle {
        let mut settings = self.settings.clone();
        self.reading.store_in(&mut settings);
        let segments = self.segments.seal(self.detector.index());
        Bundle::new(&self.detector, &self.registry, segments, self.fixed.clone(), settings)
    }

    fn ensure_mergeable(&self, export: &Export, is_whole: bool) -> Result<()> {
        permission::ensure(export, &self.reading)?;
        let holdings = Holdings(Some(&self.detector));
        if export.reports.iter().any(|it| !it.knows(Part::Id)) {
            if !is_whole {
                return Err(Error::WithoutIds);
            }
        } else if let Identity::Another(why) = identity::of(export, &self.reading, holdings, &self.registry) {
            return Err(Error::AnotherTracker(why));
        }
        if !is_whole {
            return Ok(());
        }
        let titles: HashSet<&str> = holdings.entries().map(|entry| entry.title.as_str()).collect();
        let is_known = |it: &&Report| match it.knows(Part::Id) {
            true => holdings.entry(&it.id).is_some(),
            false => titles.contains(&*Text::title(&it.title)),
        };
        let known = export.reports.iter().filter(is_known).count();
        let held = self.detector.index().positions().len();
        if export.is_partial {
            Err(Error::Partial)
        } else if export.pulls.is_empty() && 2 * (known + export.withheld.len()) < held {
            Err(Error::AnotherTracker(format!(
                "has only {known} of the bundle's {held} reports, and is given as whole"
            )))
        } else {
            Ok(())
        }
    }

    /// Unregisters the reports whose numbers now stand for other rows, which must inherit nothing from them.
    fn renumbered(&mut self, reports: &[Admitted]) -> Vec<u64> {
        let holdings = Holdings(Some(&self.detector));
        let is_another = |it: &&Admitted| {
            let differs = |entry: &Entry| entry.title != Text::title(&it.report.title);
            !it.report.knows(Part::Id) && holdings.entry(&it.report.id).is_some_and(differs)
        };
        let ids = reports.iter().filter(is_another).map(|it| it.id);
        ids.filter(|id| self.registry.records.remove(id).is_some()).collect()
    }

    /// Also says whether any report lost a label.
    fn apply(&mut self, reports: &[&Admitted], removed: &[u64]) -> Result<(Applied, bool)> {
        let changes = reports.par_iter().map(|it| block_on(self.detector.prepare(it.report)));
        let applied = self.detector.apply(changes.collect::<Result<_, _>>()?, removed);
        let now = self.detector.index().newest().max(reports.iter().filter_map(|it| it.report.updated).max());
        let lost_a_label = reports.iter().fold(false, |any, it| it.register(&mut self.registry, now) | any);
        Ok((applied, lost_a_label))
    }
}
