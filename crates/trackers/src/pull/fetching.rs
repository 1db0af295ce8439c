//! Brings the mirror up to the listing.

use dejabug_report::Part;
use jiff::SignedDuration;
use serde_json::Value;

use super::api::{Api, Listed, Wanted};
use super::client::Client;
use super::journal::{Journal, Step};
use super::listing::Listing;
use super::mirror::Mirror;
use super::paging::{Page, each_page};
use super::{Error, Result};
use crate::Options;

/// How long before the last pull changes are asked for: search indexes lag behind their trackers.
const OVERLAP: SignedDuration = SignedDuration::from_mins(10);

pub struct Fetching<'a> {
    pub api: &'a dyn Api,
    pub client: &'a Client<'a>,
    pub options: &'a Options,
    pub listing: &'a Listing,
    pub mirror: &'a mut Mirror,
    /// Of the reports fetched so far.
    pub count: usize,
}

impl<'a> Fetching<'a> {
    /// Returns how many reports it fetched.
    pub fn run(mut self, journal: &mut Journal) -> Result<usize> {
        let (wanted, resumed) = (self.changed()?, journal.cursor());
        match self.fetch(&wanted, resumed.clone(), Some(journal)) {
            // The cursor of an interrupted pull may have expired.
            Err(Error::Refused { .. } | Error::Incomplete { .. }) if resumed.is_some() && self.count == 0 => {
                self.fetch(&wanted, None, Some(journal))?;
            }
            result => result?,
        }

        // A report can appear without having changed, as when a permission does, or slip between two pages.
        let since = self.behind().map(|it| it.updated).min().flatten();
        let rest = Wanted::new(since, self.behind().map(|it| it.id.clone()).collect());
        if !rest.is_empty() {
            self.fetch(&rest, None, None)?;
        }
        self.ensure_whole()?;
        Ok(self.count)
    }

    /// The listed reports that the mirror lacks, or has in another revision.
    fn behind(&self) -> impl Iterator<Item = &'a Listed> {
        self.listing.public().filter(|it| self.mirror.is_behind(it))
    }

    fn changed(&self) -> Result<Wanted> {
        let mut ids = Vec::from_iter(self.behind().map(|it| it.id.clone()));
        // A change in the very second of the last pull may have left the revision as it was.
        if let Some(since) = self.mirror.since.map(|it| it - SignedDuration::from_secs(1)) {
            ids.extend(self.listing.public().filter(|it| it.updated >= Some(since)).map(|it| it.id.clone()));
            let doubtful = self.api.doubtful(since, self.mirror.discussed())?;
            ids.extend(doubtful.into_iter().filter(|id| self.listing.is_public(id)));
        }
        Ok(Wanted::new(self.mirror.since.map(|it| it - OVERLAP), ids))
    }

    fn fetch(
        &mut self,
        wanted: &Wanted,
        cursor: Option<String>,
        mut journal: Option<&mut Journal>,
    ) -> Result<()> {
        let api = self.api;
        each_page(
            self.client,
            cursor,
            |cursor| api.fetch(wanted, cursor),
            |page| {
                let step = self.read(page)?;
                journal.as_mut().map_or(Ok(()), |it| it.record(&step))?;
                self.count += step.reports.len();
                self.client.host.fetched(self.count);
                self.mirror.apply(step);
                Ok(())
            },
        )
    }

    fn read(&self, Page { items, next, .. }: Page<Value>) -> Result<Step> {
        let (name, json) = (self.client.address.to_string(), Value::from(items).to_string());
        let mut page = crate::parse(&name, json.as_bytes(), self.options)?;
        page.withheld.retain(|&id, _| self.listing.shows(id));
        let reports = page.reports.into_iter().map(|mut report| {
            // The listing tells what is private, whether or not a page does.
            report.unknown.retain(|&part| part != Part::Private);
            // The next pull fetches a report that came without its description once more.
            let listed = self.listing.get(&report.id).filter(|_| report.knows(Part::Body));
            (report, listed.map_or(0, |it| it.revision))
        });
        Ok(Step { reports: reports.collect(), withheld: page.withheld, next })
    }

    /// Fails if a listed report never came, unless it has gone since.
    fn ensure_whole(&self) -> Result<()> {
        let lacking = self.listing.public().filter(|it| !self.mirror.knows(&it.id));
        let mut lacking = Vec::from_iter(lacking.map(|it| it.id.clone()));
        if !lacking.is_empty() {
            let listing = Listing::confirmed(self.api, self.client, &lacking)?;
            lacking.retain(|id| listing.is_public(id));
        }
        match lacking.iter().min() {
            Some(id) => Err(self.client.incomplete(format!("it lists {id}, and does not send it"))),
            None => Ok(()),
        }
    }
}
