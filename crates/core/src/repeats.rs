//! After a bad release one bug is filed again and again, faster than triagers link it. Apart, those
//! reports would split the chance between them, and fill the list.

use jiff::SignedDuration;
use rustc_hash::FxHashMap;

use crate::index::Index;
use crate::ledger::{Ledger, Target};
use crate::text::{Text, telling_words};

/// The newest reports that are searched, which keeps the cost of an update from growing with the tracker.
const SEARCHED: usize = 2048;
/// After a longer pause, the same title is likelier another bug.
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_hours(7 * 24);

/// The links that triagers have yet to make: from each unresolved report to the last one with its title.
pub fn repeats(index: &Index, ledger: &Ledger) -> Vec<(usize, Target)> {
    let newest = index.positions().skip(index.positions().len().saturating_sub(SEARCHED));
    let unresolved = newest.filter(|&at| ledger.states[at].status.is_none() || ledger.states[at].is_open());
    let mut last_with = FxHashMap::default();
    let repeat = |at: usize| {
        let entry = index.entry(at);
        let last = last_with.insert(Text::folded(&entry.title), at)?;
        let pause = entry.created?.duration_since(index.entry(last).created?);
        let names_a_bug = telling_words(&entry.title).nth(1).is_some();
        (pause <= LONGEST_PAUSE && names_a_bug && ledger.links_of(at).next().is_none())
            .then_some((at, Target::Present(last)))
    };
    unresolved.filter_map(repeat).collect()
}
