//! What is known of a tracker so far.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use dejabug_report::{Report, id_hash};
use jiff::Timestamp;

use super::journal::Step;
use super::{Address, Error, Result};
use crate::report_file::{Notes, Pulled};
use crate::{Options, Rule, Withholding, oldest_first, output};

#[derive(Default)]
pub struct Mirror {
    reports: BTreeMap<String, Report>,
    /// The hashed ids of reports that the tracker lists and that are private all the same, as by a label.
    withheld: BTreeMap<u64, Withholding>,
    /// What someone wrote into the file as a report's `private`, by its hashed id. It outlasts every pull.
    marks: BTreeMap<u64, bool>,
}

impl Mirror {
    /// What the last pull wrote, and when it began, unless the file has been cut or added to since.
    pub fn of_file(path: &Path, address: &Address) -> Result<(Option<Timestamp>, Self)> {
        #[derive(serde::Deserialize)]
        struct FirstLine {
            pulled: Pulled,
        }
        let (file, from, mut mirror) = (path.display().to_string(), address.to_string(), Self::default());
        if !path.exists() {
            output::ensure_folder(path)?;
        }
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

        // Each line is read alone too, since a damaged file is pulled afresh and its marks must still count.
        let lines =
            bytes.split(|&byte| byte == b'\n').filter_map(|it| serde_json::from_slice::<Report>(it).ok());
        for report in lines.filter(|it| !it.id.is_empty()) {
            if let Some(is_private) = report.private {
                *mirror.marks.entry(id_hash(&report.id)).or_default() |= is_private;
            }
            mirror.reports.entry(report.id.clone()).or_insert(report);
        }
        let Ok(export) = crate::parse(&file, &bytes, &Options::default()) else { return Ok((None, mirror)) };
        for (id, withholding) in export.withheld {
            if withholding.rules.contains(&Rule::Marked) {
                mirror.marks.insert(id, true);
            } else {
                mirror.withheld.insert(id, withholding);
            }
        }
        Ok(((mirror.reports.len() == pulled.reports).then_some(pulled.at), mirror))
    }

    pub fn apply(&mut self, Step { reports, withheld, .. }: Step) {
        if !withheld.is_empty() {
            self.reports.retain(|id, _| !withheld.contains_key(&id_hash(id)));
            self.withheld.extend(withheld);
        }
        for report in reports {
            self.withheld.remove(&id_hash(&report.id));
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
        self.reports.contains_key(id) || self.withheld.contains_key(&id_hash(id))
    }

    /// The reports, oldest first, and the notes for their file.
    pub fn finish(
        mut self,
        listed: &HashSet<String>,
        address: &Address,
        began: Timestamp,
        is_private: bool,
    ) -> (Vec<Report>, Notes) {
        let listed: HashSet<u64> = listed.iter().map(|id| id_hash(id)).collect();
        self.withheld.retain(|id, _| listed.contains(id));
        let mut reports: Vec<Report> = self.reports.into_values().collect();
        reports.sort_by_key(|it| it.id.len());
        for report in &mut reports {
            report.privacy_fields = None;
            (report.private, report.private_repository) =
                (self.marks.remove(&id_hash(&report.id)), is_private);
        }
        for (id, _) in self.marks.into_iter().filter(|&(_, is_private)| is_private) {
            self.withheld.entry(id).or_default().rules.insert(Rule::Marked);
        }
        self.withheld.values_mut().for_each(|it| it.as_of = Some(began));
        let pulled = Pulled { from: address.to_string(), at: began, reports: reports.len() };
        (oldest_first(reports), Notes { pulled: Some(pulled), withheld: self.withheld, is_partial: false })
    }
}
