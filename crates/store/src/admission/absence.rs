//! What follows from a report's absence. A pull is whole, but only for its own address and its own time.

use std::collections::{BTreeMap, HashSet};

use dejabug_core::index::Entry;
use dejabug_report::{Report, id_hash};
use dejabug_trackers::{Export, Pull, Rule, Withholding};
use jiff::Timestamp;

use crate::holdings::Holdings;
use crate::registry::{Record, Registry, product_hash, tag_hash};

/// The bundle's reports that the export shows to be private or gone by lacking them.
pub fn find(
    export: &Export,
    is_whole: bool,
    holdings: Holdings,
    registry: &Registry,
) -> BTreeMap<u64, Withholding> {
    let mut absent = BTreeMap::new();
    if !is_whole && export.pulls.is_empty() {
        return absent;
    }
    let held: Vec<Held> = holdings.entries().filter_map(|entry| Held::new(entry, registry)).collect();
    if is_whole {
        let (as_of, ids) = (time_of(export), export.reports.iter().map(|it| id_hash(&it.id)));
        let ids: HashSet<u64> = ids.chain(export.withheld.keys().copied()).collect();
        let is_outdated = |it: &Report| {
            it.updated.is_some()
                && registry.records.get(&id_hash(&it.id)).is_some_and(|ours| it.updated < ours.updated)
        };
        // An export that is known to be old says nothing of what came after it.
        let is_old = export.reports.iter().any(is_outdated);
        let gone = held.iter().filter(|it| !ids.contains(&it.id) && !(is_old && it.is_after(as_of)));
        absent.extend(gone.map(|it| (it.id, Withholding { as_of, ..Withholding::default() })));
    }
    for pull in &export.pulls {
        let is_elsewhere =
            |id| export.pulls.iter().any(|other| other.from != pull.from && other.ids.contains(id));
        let gone = unlisted(pull, &held, registry).filter(|it| !is_elsewhere(&it.id));
        // A report whose product is not known may be another's, which a pull of any time may then bring back.
        let is_sure = |it: &Held| {
            !Pull::is_narrowed(&pull.from) || it.record.source.is_some() || it.record.product.is_some()
        };
        let withholding =
            |it: &Held| Withholding { rules: [Rule::Tracker].into(), as_of: is_sure(it).then_some(pull.at) };
        absent.extend(gone.map(|it| (it.id, withholding(it))));
    }
    absent
}

/// The reports that a pull would have if they were public.
fn unlisted<'a>(pull: &'a Pull, held: &'a [Held], registry: &Registry) -> impl Iterator<Item = &'a Held<'a>> {
    let source = registry.source(&pull.from);
    // The other sources of which it has reports, or none for exports: the same project, perhaps moved.
    let shared: HashSet<_> =
        held.iter().filter(|it| pull.ids.contains(&it.id)).map(|it| it.record.source).collect();
    let products: Vec<u32> = pull.filter("product").iter().map(|it| product_hash(it)).collect();
    let components: Vec<u32> = pull.filter("component").iter().map(|it| tag_hash(it)).collect();
    let own_pages = format!("{}/", pull.from.to_lowercase());
    let is_its_own = move |&Held { entry, record, .. }: &Held| {
        let passes = |filter: &[u32], value: Option<u32>| {
            filter.is_empty() || value.is_none_or(|it| filter.contains(&it))
        };
        let is_in_scope = Pull::can_list(&pull.from, &entry.id)
            && passes(&products, record.product)
            && passes(&components, record.component);
        let is_of_its_project = match record.source {
            // Two products share the bugs that move from one to the other.
            Some(_) => !Pull::is_narrowed(&pull.from) && shared.contains(&record.source),
            None => source.is_some() || shared.contains(&None),
        };
        (source.is_some() && record.source == source)
            || (is_in_scope && is_of_its_project)
            || entry.url.as_ref().is_some_and(|url| url.to_lowercase().starts_with(&own_pages))
    };
    let is_old = source.is_some_and(|source| pull.at <= registry.sources[source].1);
    let is_newer = move |it: &Held| it.record.as_of > Some(pull.at) || (is_old && it.is_after(Some(pull.at)));
    held.iter().filter(move |it| !pull.ids.contains(&it.id) && is_its_own(it) && !is_newer(it))
}

/// Whether a pull that is newer than this version of a report would have brought it, had it stayed public.
pub fn is_disproved(
    report: &Report,
    pull: Option<&Pull>,
    as_of: Option<Timestamp>,
    registry: &Registry,
) -> bool {
    registry.sources.iter().any(|(address, pulled)| {
        let would_list = pull.is_some_and(|it| it.from == *address)
            || (!Pull::is_narrowed(address) && Pull::can_list(address, &report.id));
        would_list && as_of.is_some_and(|time| time < *pulled)
    })
}

/// The earliest time at which an export can have been made, if it tells when its reports changed.
pub fn time_of(export: &Export) -> Option<Timestamp> {
    let pulled = export.pulls.iter().map(|pull| pull.at).max();
    let withheld = export.withheld.values().filter_map(|it| it.as_of).max();
    export.reports.iter().filter_map(|it| it.updated).max().max(pulled).max(withheld)
}

/// A report of the bundle.
struct Held<'a> {
    id: u64,
    entry: &'a Entry,
    record: &'a Record,
}

impl<'a> Held<'a> {
    fn new(entry: &'a Entry, registry: &'a Registry) -> Option<Self> {
        let id = id_hash(&entry.id);
        Some(Self { id, entry, record: registry.records.get(&id)? })
    }

    fn is_after(&self, time: Option<Timestamp>) -> bool {
        self.record.as_of.max(self.entry.created) > time
    }
}
