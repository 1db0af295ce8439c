//! What is known of a tracker so far.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use dejabug_report::{Report, id_hash};
use jiff::{SignedDuration, Timestamp};

use super::api::Listed;
use super::journal::Step;
use super::listing::Listing;
use super::{Address, Error, Outcome, Result};
use crate::report_file::{self, Heading, Notes, Pulled};
use crate::{Options, Rule, Withholding, oldest_first, output};

#[derive(Default)]
pub struct Mirror {
    /// When the last pull began, unless its file has been cut or added to since.
    pub since: Option<Timestamp>,
    /// The tracker's form at that time.
    pub new_report: Option<String>,
    reports: BTreeMap<String, Report>,
    revisions: HashMap<String, u64>,
    /// The hashed ids of reports that the tracker lists and that are private all the same, as by a label.
    withheld: BTreeMap<u64, Withholding>,
    /// What someone wrote into the file as a report's `private`, by its hashed id. It outlasts every pull.
    marks: BTreeMap<u64, bool>,
    is_private: bool,
    /// The ids of the reports that are new or differ since the last pull...
    changed: HashSet<String>,
    /// ...and whether anything else does.
    has_changed: bool,
}

impl Mirror {
    /// What the last pull wrote.
    pub fn of_file(path: &Path, address: &Address) -> Result<Self> {
        let (file, from, mut mirror) = (path.display().to_string(), address.to_string(), Self::default());
        if !path.exists() {
            output::ensure_folder(path)?;
        }
        if !path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0) {
            return Ok(mirror);
        }
        let bytes =
            std::fs::read(path).map_err(|cause| crate::Error::Unreadable { file: file.clone(), cause })?;
        let Some(Heading { pulled, new_report }) = Heading::read(&*bytes).filter(|it| it.pulled.from == from)
        else {
            return Err(Error::Foreign { file, from });
        };

        // Each line is read alone too, since a damaged file is pulled afresh and its marks must still count.
        for (report, revision) in report_file::pulled_lines(&bytes) {
            if let Some(is_private) = report.private {
                *mirror.marks.entry(id_hash(&report.id)).or_default() |= is_private;
            }
            mirror.revisions.extend(revision.map(|it| (report.id.clone(), it)));
            mirror.reports.entry(report.id.clone()).or_insert(report);
        }
        let Ok(export) = crate::parse(&file, &bytes, &Options::default()) else { return Ok(mirror) };
        // Whether the tracker itself still hides a report is for the next listing to say.
        for (id, withholding) in export.withheld {
            if withholding.rules.contains(&Rule::Marked) {
                mirror.marks.insert(id, true);
            } else if !withholding.rules.contains(&Rule::Tracker) {
                mirror.withheld.insert(id, withholding);
            }
        }
        let is_whole = [mirror.reports.len(), mirror.revisions.len()] == [pulled.reports; 2];
        Ok(Self { since: is_whole.then_some(pulled.at), new_report, ..mirror })
    }

    /// The tracker's clock gives whole seconds, and a pull must be later than the last to undo what that did.
    pub fn time_after(&self, now: Timestamp) -> Timestamp {
        let in_same_second = self.since.filter(|it| it.as_second() == now.as_second());
        in_same_second.map_or(now, |it| it + SignedDuration::from_millis(1))
    }

    /// Whether the project is private as a whole.
    pub fn set_private(&mut self, is_private: bool) {
        self.has_changed |= self.reports.values().any(|it| it.private_repository != is_private);
        self.reports.values_mut().for_each(|it| it.private_repository = is_private);
        self.is_private = is_private;
    }

    pub fn apply(&mut self, Step { reports, withheld, .. }: Step) {
        if withheld.keys().any(|id| !self.withheld.contains_key(id)) {
            self.reports.retain(|id, _| !withheld.contains_key(&id_hash(id)));
            self.withheld.extend(withheld);
            self.has_changed = true;
        }
        for (mut report, revision) in reports {
            let (id, older) = (report.id.clone(), self.reports.remove(&report.id));
            // What a reply left out is not blank. A fix version, though, can be taken away.
            if let Some(older) = &older {
                report.fill_from(Report { fixed_in: None, ..older.clone() });
            }
            (report.private, report.private_repository, report.privacy_fields) =
                (self.marks.get(&id_hash(&id)).copied(), self.is_private, None);
            self.has_changed |= self.revisions.insert(id.clone(), revision) != Some(revision);
            if serde_json::json!(older) != serde_json::json!(report) {
                self.changed.insert(id.clone());
            }
            self.withheld.remove(&id_hash(&id));
            self.reports.insert(id, report);
        }
    }

    pub fn keep_only(&mut self, listing: &Listing) {
        let before = self.reports.len() + self.withheld.len();
        self.reports.retain(|id, _| listing.is_public(id));
        self.withheld.retain(|&id, _| listing.shows(id));
        self.has_changed |= self.reports.len() + self.withheld.len() < before;
    }

    pub fn ids(&self) -> Vec<String> {
        self.reports.keys().cloned().collect()
    }

    /// The ids of the reports that have comments.
    pub fn discussed(&self) -> Vec<String> {
        self.reports.values().filter(|it| !it.comments.is_empty()).map(|it| it.id.clone()).collect()
    }

    pub fn has(&self, id: &str) -> bool {
        self.reports.contains_key(id)
    }

    pub fn knows(&self, id: &str) -> bool {
        self.has(id) || self.withheld.contains_key(&id_hash(id))
    }

    pub fn is_behind(&self, Listed { id, revision, .. }: &Listed) -> bool {
        if self.has(id) { self.revisions.get(id) != Some(revision) } else { !self.knows(id) }
    }

    pub fn finish(mut self, address: &Address, began: Timestamp, new_report: Option<String>) -> Outcome {
        let mut reports: Vec<Report> = self.reports.into_values().collect();
        reports.sort_by_key(|it| it.id.len());
        for report in &mut reports {
            (report.private, report.privacy_fields) = (self.marks.remove(&id_hash(&report.id)), None);
        }
        for (id, _) in self.marks.into_iter().filter(|&(_, is_private)| is_private) {
            self.withheld.entry(id).or_default().rules.insert(Rule::Marked);
        }
        self.withheld.values_mut().for_each(|it| it.as_of = Some(began));
        let pulled = Pulled { from: address.to_string(), at: began, reports: reports.len() };
        Outcome {
            reports: oldest_first(reports),
            notes: Notes { pulled: Some(pulled), withheld: self.withheld, is_partial: false },
            is_news: self.has_changed
                || !self.changed.is_empty()
                || self.since.is_none()
                || self.new_report != new_report,
            new_report,
            changed: self.changed,
            revisions: self.revisions,
            fetched: 0,
            removed: 0,
        }
    }
}
