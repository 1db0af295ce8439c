//! Follows an API's pages to their end, and not round in a circle.

use std::collections::HashSet;
use std::hash::{BuildHasher, Hash};

use super::Result;
use super::client::Client;

/// A tracker may filter a page after cutting it, so a few in a row can be empty.
const MOST_BARREN_PAGES: u32 = 10;

/// Some items, and the cursor of the next ones if there are more.
pub struct Page<T> {
    pub items: Vec<T>,
    pub next: Option<String>,
    /// How many items all the pages have at least, if the tracker counts them.
    pub total: Option<u64>,
}

impl<T> Page<T> {
    pub fn new(items: Vec<T>, next: Option<String>) -> Self {
        Self { items, next, total: None }
    }

    pub fn map<U>(self, map: impl FnMut(T) -> U) -> Page<U> {
        Page { items: self.items.into_iter().map(map).collect(), next: self.next, total: self.total }
    }

    /// Fetches something for each item, and leaves out those that are no longer there.
    pub fn fetch_each<U>(self, fetch: impl FnMut(T) -> Result<Option<U>>) -> Result<Page<U>> {
        let items = self.items.into_iter().map(fetch).filter_map(Result::transpose);
        Ok(Page::new(items.collect::<Result<_>>()?, self.next))
    }
}

/// Hands each page from `cursor` on to `take`.
pub fn each_page<T: Hash>(
    client: &Client,
    mut cursor: Option<String>,
    mut fetch: impl FnMut(Option<&str>) -> Result<Page<T>>,
    mut take: impl FnMut(Page<T>) -> Result<()>,
) -> Result<()> {
    let (mut seen, mut barren) = (HashSet::<u64>::new(), 0);
    loop {
        let (page, before) = (fetch(cursor.as_deref())?, seen.len());
        let hashes = Vec::from_iter(page.items.iter().map(|item| seen.hasher().hash_one(item)));
        seen.extend(hashes);
        barren = if seen.len() > before { 0 } else { barren + 1 };
        if page.next.is_some() && (page.next == cursor || barren == MOST_BARREN_PAGES) {
            return Err(client.incomplete("its pages repeat themselves"));
        }
        cursor.clone_from(&page.next);
        take(page)?;
        if cursor.is_none() {
            return Ok(());
        }
    }
}

/// The items of every page from `cursor` on.
pub fn all<T: Hash>(
    client: &Client,
    cursor: Option<String>,
    fetch: impl FnMut(Option<&str>) -> Result<Page<T>>,
) -> Result<Vec<T>> {
    let mut items = Vec::new();
    each_page(client, cursor, fetch, |page| {
        items.extend(page.items);
        Ok(())
    })?;
    Ok(items)
}
