//! What can be decided only once every file is read.

use std::collections::HashMap;
use std::mem::take;

use dejabug_report::{Report, id_hash};

use super::version::Version;
use super::{Collector, NO_TITLE};
use crate::{Dropped, Error, Export, Rule, Withholding, links};

impl Collector<'_> {
    /// Of two pulls of one address, what only the older has is private or gone.
    fn withhold_unlisted(&mut self) {
        let pulls = take(&mut self.export.pulls);
        for older in &pulls {
            let newest =
                pulls.iter().filter(|it| it.from == older.from).max_by_key(|it| it.at).unwrap_or(older);
            let is_listed = |id| {
                pulls.iter().any(|it| (it.from != older.from || it.at == newest.at) && it.ids.contains(id))
            };
            for &id in older.ids.iter().filter(|id| !is_listed(id)) {
                self.withhold((id, Withholding { rules: [Rule::Tracker].into(), as_of: Some(newest.at) }));
            }
        }
        self.export.pulls = pulls;
    }

    /// For a report whose project is private by another file.
    fn exclude_with_project(&mut self, report: &mut Report) {
        report.private_repository = true;
        if !self.options.private_repository {
            *self.export.summary.dropped.entry(Dropped::PrivateRepository).or_default() += 1;
            self.withhold((id_hash(&report.id), Withholding { rules: [Rule::Tracker].into(), as_of: None }));
        }
    }

    pub fn finish(mut self) -> Result<Export, Error> {
        if let Some(mapping) = self.unmet.first() {
            return Err(Error::Unmapped(mapping.complaint()));
        }
        if let Some(place) = self.first_link.take().filter(|_| self.versions.is_empty()) {
            return Err(
                place.error(format_args!("{NO_TITLE}, or if these are links, give their reports too"))
            );
        }
        self.withhold_unlisted();
        let (mut claims, mut ids) = (Vec::new(), HashMap::new());
        for Version { mut report, claims: own, alias, .. } in take(&mut self.versions) {
            self.asides.complete(&mut report);
            if self.asides.is_of_private_project(&report) {
                self.exclude_with_project(&mut report);
            }
            claims.extend(own);
            ids.extend(alias.filter(|_| self.asides.has_links()).map(|alias| (alias, report.id.clone())));
            self.export.reports.push(report);
        }
        let Export { reports, withheld, summary, is_partial, .. } = &mut self.export;
        links::settle(reports, &self.position_of, self.asides.join_claims(claims, &ids));
        // A report that is private in one export is private, whatever another says.
        reports.retain(|report| !withheld.contains_key(&id_hash(&report.id)));

        let targets = reports.iter().flat_map(|report| &report.duplicate_of);
        let is_inside =
            |&id: &&String| self.position_of.contains_key(id) && !withheld.contains_key(&id_hash(id));
        summary.reports = reports.len();
        summary.links = targets.clone().filter(is_inside).count();
        summary.outside_links = targets.count() - summary.links;
        let pull_requests = summary.dropped.get(&Dropped::PullRequest).copied().unwrap_or(0);
        *is_partial |= self.paging.has_more_than(reports.len() + withheld.len() + pull_requests);
        Ok(self.export)
    }
}
