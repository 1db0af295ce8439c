//! What every part of dejabug speaks of: a tracker's [`Report`], a reporter's [`Draft`], and the
//! [`CheckResult`] that answers it.

mod draft;
mod markup;
mod report;
mod result;
mod symptoms;

pub use draft::Draft;
pub use markup::Markup;
pub use report::{Comment, Part, Report, Status};
pub use result::{CheckResult, Component, Listing, Match};
pub use symptoms::{SEARCHED_CHARACTERS, symptoms};

/// What stands for the id of a report that may be private.
pub fn id_hash(id: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(id.as_bytes())
}

/// The first `characters` of `text`.
pub fn prefix(text: &str, characters: usize) -> &str {
    if text.len() <= characters {
        return text;
    }
    text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end])
}
