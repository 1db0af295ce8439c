//! What is known of a tracker so far.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use dejabug_core::Report;
use dejabug_core::ledger::hash;
use jiff::Timestamp;

use super::journal::Step;
use super::{Address, Error, Result};
use crate::report_file::{Notes, Pulled};
use crate::{Options, oldest_first};

#[derive(Default)]
pub struct Mirror {
    reports: BTreeMap<String, Report>,
    /// The hashed ids of reports that the tracker lists and that are private all the same, as by a label.
    withheld: BTreeSet<u64>,
}

impl Mirror {
    /// What the last pull wrote, and when it began, unless the file has been cut or added to since.
    pub fn of_file(path: &Path, address: &Address) -> Result<(Option<Timestamp>, Self)> {
        #[derive(serde::Deserialize)]
        struct FirstLine {
            pulled: Pulled,
        }
        let (file, from, mut mirror) = (path.display().to_string(), address.to_string(), Self::default());
        if !path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0) {
            return Ok((None, mirror));
        }
        let bytes =
            std::fs::read(path).map_err(|cause| crate::Error::Unreadable { file: file.clone(), cause })?;
        let first = serde_json::Deserializer::from_slice(&bytes).into_iter::<FirstLine>().next();
        let Some(FirstLine { pulled }) = first.and_then(|it| it.ok()).filter(|it| it.pulled.from == from)
        else {
            return Err(Error::Foreign { file, from });
        };
        let Ok(export) = crate::parse(&file, &bytes, &Options::default()) else { return Ok((None, mirror)) };
        mirror.apply(Step { reports: export.reports, withheld: export.withheld, next: None });
        Ok((export.is_whole.then_some(pulled.at), mirror))
    }

    pub fn apply(&mut self, Step { reports, withheld, .. }: Step) {
        if !withheld.is_empty() {
            self.reports.retain(|id, _| !withheld.contains(&hash(id)));
            self.withheld.extend(withheld);
        }
        for report in reports {
            self.withheld.remove(&hash(&report.id));
            self.reports.insert(report.id.clone(), report);
        }
    }

    pub fn keep_only(&mut self, listed: &HashSet<String>) {
        self.reports.retain(|id, _| listed.contains(id));
    }

    pub fn ids(&self) -> HashSet<String> {
        self.reports.keys().cloned().collect()
    }

    pub fn knows(&self, id: &str) -> bool {
        self.reports.contains_key(id) || self.withheld.contains(&hash(id))
    }

    /// The reports, oldest first, and the notes for their file.
    pub fn finish(
        self,
        listed: &HashSet<String>,
        address: &Address,
        began: Timestamp,
    ) -> (Vec<Report>, Notes) {
        let withheld = &listed.iter().map(|id| hash(id)).collect::<BTreeSet<_>>() & &self.withheld;
        let mut reports: Vec<Report> = self.reports.into_values().collect();
        reports.sort_by_key(|it| it.id.len());
        let pulled = Pulled { from: address.to_string(), at: began, reports: reports.len() };
        (oldest_first(reports), Notes::new(Some(pulled), withheld))
    }
}
