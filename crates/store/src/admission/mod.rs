//! Which of an export's reports are public and current, and which of the bundle's must go.
//!
//! Silence never publishes, and older data never replaces newer.

mod absence;

use dejabug_report::{Report, id_hash};
use dejabug_trackers::{Export, Pull, Withholding};
use jiff::Timestamp;

use crate::clearance::Clearance;
use crate::holdings::Holdings;
use crate::registry::{Registry, Tombstone};

/// How many of an export's reports were not taken, by the reason.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Omitted {
    /// The bundle knows something newer of them.
    pub outdated: usize,
    /// They were withheld, and the export does not show that they have since turned public.
    pub still_withheld: usize,
    /// The index has no room for them.
    pub over_budget: usize,
}

/// A report that may be published.
pub struct Admitted<'a> {
    pub report: &'a Report,
    pub id: u64,
    /// The time at which it is known to have been true.
    pub as_of: Option<Timestamp>,
    pub source: Option<usize>,
    clearance: Clearance,
    /// Whether it was withheld until now.
    pub has_returned: bool,
    /// Whether the bundle has a newer version of it.
    pub is_outdated: bool,
}

pub struct Admission<'a> {
    /// In the export's order.
    pub reports: Vec<Admitted<'a>>,
    /// The hashed ids of the bundle's reports that are private or gone.
    pub removed: Vec<u64>,
    pub omitted: Omitted,
}

/// Decides, and notes in the registry what is withheld from now on. With `is_whole`, any report that the
/// export lacks is gone.
pub fn admit<'a>(
    export: &'a Export,
    is_whole: bool,
    holdings: Holdings,
    registry: &mut Registry,
) -> Admission<'a> {
    let mut admission = Admission { reports: Vec::new(), removed: Vec::new(), omitted: Omitted::default() };
    let absent = absence::find(export, is_whole, holdings, registry);
    for (id, withholding) in export.withheld.iter().chain(&absent) {
        match withhold(*id, withholding, registry) {
            Some(true) => admission.removed.push(*id),
            Some(false) => {}
            None => admission.omitted.outdated += 1,
        }
    }
    for Pull { from, at, .. } in &export.pulls {
        match registry.source(from) {
            Some(source) => registry.sources[source].1 = registry.sources[source].1.max(*at),
            None => registry.sources.push((from.clone(), *at)),
        }
    }

    let export_time = absence::time_of(export);
    for report in &export.reports {
        let id = id_hash(&report.id);
        let pull = export.pulls.iter().filter(|pull| pull.ids.contains(&id)).max_by_key(|pull| pull.at);
        let as_of = report.updated.max(pull.map(|pull| pull.at));
        let clearance = Clearance::of(report, pull.is_some());
        let (record, tombstone) = (registry.records.get(&id), registry.withheld.get(&id));
        if tombstone.is_some_and(|it| !lifts(clearance, as_of, export_time, it)) {
            admission.omitted.still_withheld += 1;
        } else if record.is_none() && absence::is_disproved(report, pull, as_of, registry) {
            admission.omitted.outdated += 1;
        } else {
            admission.reports.push(Admitted {
                is_outdated: record.is_some_and(|it| as_of.is_some() && as_of < it.as_of),
                source: pull.and_then(|pull| registry.source(&pull.from)),
                has_returned: registry.withheld.remove(&id).is_some(),
                report,
                clearance,
                id,
                as_of,
            });
        }
    }
    admission
}

/// Says whether the report was in the index, or nothing if it has been shown to be public since.
fn withhold(id: u64, Withholding { rules, as_of }: &Withholding, registry: &mut Registry) -> Option<bool> {
    let cleared = registry.records.get(&id).and_then(|record| record.cleared);
    let cleared = cleared.filter(|(_, clearance)| clearance.lifts(rules)).map(|(time, _)| time);
    if as_of.is_some() && *as_of < cleared && !rules.is_empty() {
        return None;
    }
    let record = registry.records.remove(&id);
    let tombstone = registry.withheld.entry(id).or_default();
    tombstone.rules.extend(rules.iter().cloned());
    tombstone.as_of = tombstone.as_of.max(as_of.or_else(|| record.as_ref()?.as_of));
    tombstone.is_dated |= as_of.is_some();
    Some(record.is_some())
}

/// Whether a version of a report shows that what withheld it holds no more.
fn lifts(
    clearance: Clearance,
    as_of: Option<Timestamp>,
    export_time: Option<Timestamp>,
    tombstone: &Tombstone,
) -> bool {
    let is_newer = match as_of {
        None => !tombstone.is_dated,
        // What an export left out by a slip has not changed, so the time of the whole export counts.
        Some(_) if tombstone.rules.is_empty() => as_of.max(export_time) >= tombstone.as_of,
        Some(_) => as_of > tombstone.as_of,
    };
    is_newer && clearance.lifts(&tombstone.rules)
}

impl Admitted<'_> {
    /// Notes it in the registry, and says whether that cost it a label. `now` is the tracker's latest time.
    pub fn register(&self, registry: &mut Registry, now: Option<Timestamp>) -> bool {
        let record = registry.records.entry(self.id).or_default();
        record.as_of = record.as_of.max(self.as_of);
        if self.clearance != Clearance::default() && !self.is_outdated {
            record.cleared = self.as_of.map(|time| (time, self.clearance)).or(record.cleared);
        }
        record.source = self.source.or(record.source);
        record.updated = record.updated.max(now.filter(|_| self.has_returned));
        record.follow(self.report)
    }
}
