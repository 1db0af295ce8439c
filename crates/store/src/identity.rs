//! Whether an export is of the bundle's own tracker. Another's would replace the reports whose numbers
//! it shares.

use dejabug_core::index::Entry;
use dejabug_core::text::{Bag, Text, redact_url};
use dejabug_report::{Report, id_hash};
use dejabug_trackers::Export;
use jiff::SignedDuration;

use crate::Reading;
use crate::holdings::Holdings;
use crate::registry::Registry;

/// How far two exports may differ on a date, when one of them does not name its zone.
const ANY_ZONE: SignedDuration = SignedDuration::from_hours(26);
/// Where only titles can be compared, fewer than this many may all have been rewritten.
const FEWEST_UNRELATED: usize = 3;

pub enum Identity {
    Same,
    /// It shares nothing with the bundle, as a week's new reports do not.
    Unknown,
    /// With what it has that shows it.
    Another(String),
}

/// What a report says of the entry with its id.
#[derive(PartialEq)]
enum Evidence {
    Agrees,
    /// An edit changes the title, and a move the address, but neither changes two things.
    Conflicts,
    /// Their titles have no word in common, and nothing else can be compared.
    Unrelated,
}

pub fn of(export: &Export, reading: &Reading, holdings: Holdings, registry: &Registry) -> Identity {
    let own_pulls: Vec<_> = export.pulls.iter().filter(|it| registry.source(&it.from).is_some()).collect();
    let unproven = || {
        export.reports.iter().filter(|it| !own_pulls.iter().any(|pull| pull.ids.contains(&id_hash(&it.id))))
    };
    // A template gives every export the same addresses.
    let has_own_addresses = reading.options.url.is_none();
    let evidence: Vec<Evidence> =
        unproven().filter_map(|it| Some(compare(it, holdings.entry(&it.id)?, has_own_addresses))).collect();
    let count = |kind| evidence.iter().filter(|&it| *it == kind).count();
    let (conflicts, unrelated) = (count(Evidence::Conflicts), count(Evidence::Unrelated));

    let against = conflicts + if unrelated >= FEWEST_UNRELATED { unrelated } else { 0 };
    if 2 * against > evidence.len() {
        return Identity::Another(format!("has other reports under {against} of the bundle's ids"));
    }
    if !evidence.is_empty() {
        return Identity::Same;
    }
    let theirs = unproven().find_map(|it| home(&it.id, it.url.as_deref())).filter(|_| has_own_addresses);
    let mut ours = holdings.entries().rev().filter_map(|it| home(&it.id, it.url.as_deref())).peekable();
    match theirs.map(redact_url) {
        Some(home) if ours.peek().is_some() && !ours.any(|it| it.eq_ignore_ascii_case(&home)) => {
            Identity::Another(format!("has its reports at {home}, where the bundle has none"))
        }
        _ if own_pulls.is_empty() => Identity::Unknown,
        _ => Identity::Same,
    }
}

fn compare(report: &Report, entry: &Entry, has_own_addresses: bool) -> Evidence {
    let title = Text::title(&report.title);
    let addresses = report.url.as_deref().zip(entry.url.as_deref()).filter(|_| has_own_addresses);
    let differences = [
        Some(title != entry.title),
        addresses.map(|(theirs, ours)| theirs != ours && redact_url(theirs) != ours),
        report.created.zip(entry.created).map(|(theirs, ours)| theirs.duration_since(ours).abs() > ANY_ZONE),
    ];
    match differences {
        _ if differences.iter().filter(|&&it| it == Some(true)).count() > 1 => Evidence::Conflicts,
        [Some(true), None, None] if !Bag::of_title(&title).shares_title_word(&entry.terms) => {
            Evidence::Unrelated
        }
        _ => Evidence::Agrees,
    }
}

/// What the addresses of a project's reports begin with.
fn home<'a>(id: &str, url: Option<&'a str>) -> Option<&'a str> {
    url?.strip_suffix(id)
}
