//! The records of one file, or of one pull within a file that joins several.

use std::collections::{BTreeSet, HashSet};

use dejabug_report::{Part, Status, id_hash};

use super::version::{Calendar, Version};
use crate::dates::Date;
use crate::report_file::Pulled;
use crate::{DateOrder, Error, Options, Place, Pull, Rule, Withholding};

#[derive(Default)]
pub struct Batch {
    pub versions: Vec<Version>,
    /// Each private record's hashed id and rules, and when it last changed.
    pub private: Vec<(u64, BTreeSet<Rule>, Option<Date>)>,
    pub has_ids: Option<bool>,
    pub is_report_file: bool,
    /// Whether its tracker has private reports, which only a field of their own tells apart...
    pub needs_privacy: bool,
    /// ...and whether any record has that field.
    pub shows_privacy: bool,
    pub pulled: Option<Pulled>,
    /// The first record that is only a link.
    pub first_link: Option<Place>,
    /// The order of day and month in its language.
    pub date_order: Option<DateOrder>,
    /// Its rows so far, and those at which its tracker cuts a table off.
    pub rows: usize,
    pub most_rows: Option<usize>,
}

/// A batch with its dates read.
pub struct Settled {
    pub versions: Vec<Version>,
    pub withheld: Vec<(u64, Withholding)>,
    pub pull: Option<Pull>,
    pub dates_in_future: usize,
}

impl Batch {
    pub fn settle(mut self, file: &str, options: &Options) -> Result<Settled, Error> {
        let pull = self.pull(file)?;
        let shown_order = || self.versions.iter().find_map(Version::date_order);
        let mut calendar = Calendar::new(options.dates.or_else(shown_order).or(self.date_order));
        // A report in a closed state always has a closing date, and a reopened one may keep it.
        let open = self.versions.iter().filter(|it| it.report.status == Some(Status::Open));
        let open_states: HashSet<_> = open.filter_map(|it| it.own_state).collect();
        for version in &mut self.versions {
            if version.own_state.is_some_and(|it| open_states.contains(&it)) {
                version.reopen();
            }
            version.settle(&mut calendar)?;
            version
                .report
                .unknown
                .extend((self.needs_privacy && !self.shows_privacy).then_some(Part::Private));
        }
        // Trackers list the newest first, and without dates only the ids tell.
        if !self.is_report_file && self.versions.iter().all(Version::is_only_numbered) {
            self.versions
                .sort_by(|a, b| (a.report.id.len(), &a.report.id).cmp(&(b.report.id.len(), &b.report.id)));
        }

        // A file is at least as new as its newest change, which says less of a private report than its
        // own time would. A mark in a pulled file was added by hand, at any later time.
        let times: Vec<_> =
            self.private.iter().map(|it| calendar.read(it.2).filter(|_| pull.is_none())).collect();
        let as_of =
            self.versions.iter().map(|it| it.report.updated).chain(times.iter().copied()).max().flatten();
        let withholding =
            |((id, rules, _), time): (_, Option<_>)| (id, Withholding { rules, as_of: time.and(as_of) });
        Ok(Settled {
            withheld: self.private.into_iter().zip(times).map(withholding).collect(),
            versions: self.versions,
            dates_in_future: calendar.in_future,
            pull,
        })
    }

    fn pull(&mut self, file: &str) -> Result<Option<Pull>, Error> {
        let Some(Pulled { from, at, reports: pulled }) = self.pulled.take() else { return Ok(None) };
        let public = self.versions.iter().map(|it| id_hash(&it.report.id));
        let ids: HashSet<u64> = public.chain(self.private.iter().map(|it| it.0)).collect();
        if ids.len() < pulled {
            return Err(Error::Incomplete { file: file.to_owned(), found: ids.len(), pulled });
        }
        Ok(Some(Pull { from, at, ids }))
    }
}
