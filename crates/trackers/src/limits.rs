//! The limits of size. `docs/formats.md` states them.

use dejabug_report::{Report, prefix};

/// A file is read whole, and its tree can take three times as much again.
pub const LARGEST_FILE: u64 = 4 << 30;

/// An archive may unpack to this many times its size. Exports reach a tenth of that.
pub const UNPACKED_RATIO: u64 = 100;
/// A small one may unpack to this many bytes, whatever its ratio.
pub const UNPACKED_ANYWAY: u64 = 256 << 20;
/// Archives and compression within each other. A `.tar.gz` is two.
pub const PACKED_LAYERS: usize = 4;

// Text is cut to these. A body keeps all that training can read, even behind a long template.
pub const TITLE_CHARACTERS: usize = 1_000;
pub const BODY_CHARACTERS: usize = 16_000;
pub const COMMENT_CHARACTERS: usize = 4_000;
pub const COMMENTS: usize = 500;

// A name that is cut would name something else, so past these an export is refused.
const ID_CHARACTERS: usize = 256;
const LABEL_CHARACTERS: usize = 256;
const ADDRESS_CHARACTERS: usize = 2_048;
const LABELS: usize = 1_000;

/// Fails if one of a report's names is past its limit. A link may be an address.
pub fn check<'a>(report: &'a Report, links: impl Iterator<Item = &'a str>) -> Result<(), String> {
    if report.labels.len() > LABELS {
        return Err(format!("it has over {LABELS} labels; name the right field with --map labels=NAME"));
    }
    let mut names = (report.tags().map(|it| ("labels", it, LABEL_CHARACTERS)))
        .chain([("id", &*report.id, ID_CHARACTERS)])
        .chain(report.fixed_in.as_deref().map(|it| ("fixed_in", it, LABEL_CHARACTERS)))
        .chain(report.url.as_deref().map(|it| ("url", it, ADDRESS_CHARACTERS)))
        .chain(links.map(|it| ("duplicate_of", it, ADDRESS_CHARACTERS)));
    match names.find(|&(_, text, limit)| prefix(text, limit).len() < text.len()) {
        Some((field, _, limit)) => Err(format!(
            "a value of {field:?} is over the limit of {limit} characters; name the right field with --map {field}=NAME"
        )),
        None => Ok(()),
    }
}
