//! The list of a tracker's reports. What it lacks is removed, so it must show that it is whole.

use std::collections::HashMap;

use dejabug_report::id_hash;

use super::Result;
use super::api::{Api, Listed};
use super::client::Client;
use super::paging::each_page;

#[derive(Default)]
pub struct Listing {
    /// By their hashed ids.
    reports: HashMap<u64, Listed>,
    /// The tracker's count on each page. They differ when reports come and go meanwhile.
    counts: Vec<u64>,
}

impl Listing {
    /// Lists the tracker. If that seems to lack any report, by a count or by the `known` ids, it lists it
    /// again and joins the two: a deletion shifts pages that go by offset, and one reply may be odd.
    pub fn confirmed(api: &dyn Api, client: &Client, known: &[String]) -> Result<Self> {
        let mut listing = Self::default();
        listing.add(api, client)?;
        let is_short = |it: &Self, count: Option<&u64>| count > Some(&(it.reports.len() as u64));
        if is_short(&listing, listing.counts.iter().max()) || known.iter().any(|id| listing.get(id).is_none())
        {
            listing.counts.clear();
            listing.add(api, client)?;
        }
        match listing.counts.iter().min() {
            Some(count) if is_short(&listing, Some(count)) => {
                Err(client.incomplete(format!("it counts {count}, and lists {}", listing.reports.len())))
            }
            None if listing.reports.is_empty() && !known.is_empty() => Err(client.shows_nothing()),
            _ if listing.get("").is_some() => Err(client.incomplete("one has no id")),
            _ => Ok(listing),
        }
    }

    fn add(&mut self, api: &dyn Api, client: &Client) -> Result<()> {
        each_page(
            client,
            None,
            |cursor| api.list(cursor),
            |page| {
                self.counts.extend(page.total);
                self.reports.extend(page.items.into_iter().map(|it| (id_hash(&it.id), it)));
                Ok(())
            },
        )
    }

    pub fn get(&self, id: &str) -> Option<&Listed> {
        self.reports.get(&id_hash(id))
    }

    /// Whether it has a public report with this hashed id.
    pub fn shows(&self, id: u64) -> bool {
        self.reports.get(&id).is_some_and(|it| !it.is_confidential)
    }

    pub fn is_public(&self, id: &str) -> bool {
        self.shows(id_hash(id))
    }

    pub fn public(&self) -> impl Iterator<Item = &Listed> {
        self.reports.values().filter(|it| !it.is_confidential)
    }
}
