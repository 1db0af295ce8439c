use std::fmt::Display;
use std::io::{Write, stderr};

use dejabug_report::Status;

/// Text from reports and files, made safe to print: nothing in it moves the cursor, changes a
/// colour or turns the line around.
pub fn printable(text: &str) -> String {
    let steers = |c: char| c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    text.replace(steers, " ")
}

/// Tells the user something on standard error. A log that nobody reads any more is no reason to stop.
pub fn note(message: impl Display) {
    writeln!(stderr(), "{message}").ok();
}

/// Tells the user why nothing happens.
pub fn note_waiting() {
    note("Waiting for another dejabug that is writing this bundle.");
}

/// The width of a column of ids. A longer one pushes its own row aside, and not all.
pub fn id_width<'a>(ids: impl Iterator<Item = &'a String>) -> usize {
    const WIDEST: usize = 40;
    ids.map(|id| id.chars().count()).max().unwrap_or(0).min(WIDEST)
}

/// Such as ` (fixed)`.
pub fn status_suffix(status: Option<Status>) -> String {
    status.map_or(String::new(), |status| format!(" ({status})"))
}
