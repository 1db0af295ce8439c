//! Writes dejabug's own export: JSON Lines, a report a line. [`crate::read`] reads it as any other.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use dejabug_core::Report;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// What a file says of itself, in fields of its first report, so that every line is still a report.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Notes {
    #[serde(skip_serializing_if = "Option::is_none")]
    pulled: Option<Pulled>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    withheld: Vec<String>,
}

impl Notes {
    /// `withheld` has the hashed ids of the private reports that were left out, so that an update can
    /// remove them.
    pub fn new(pulled: Option<Pulled>, withheld: impl IntoIterator<Item = u64>) -> Self {
        Self { pulled, withheld: withheld.into_iter().map(|hash| format!("{hash:x}")).collect() }
    }
}

/// What a pull notes. The next pull goes on from it, and an update
/// knows by it that a report which the file lacks is gone from the tracker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pulled {
    /// The tracker's address.
    pub from: String,
    /// The tracker's time when the pull began.
    pub at: Timestamp,
    /// How many reports the file has.
    pub reports: usize,
}

/// Writes reports to a stream.
pub fn write(out: impl Write, reports: &[Report], mut notes: Notes) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        #[serde(flatten)]
        report: Option<&'a Report>,
        #[serde(flatten)]
        notes: Notes,
    }
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let is_only_notes = reports.is_empty() && !notes.withheld.is_empty();
    for report in reports.iter().map(Some).chain(is_only_notes.then_some(None)) {
        serde_json::to_writer(&mut out, &Line { report, notes: std::mem::take(&mut notes) })?;
        out.write_all(b"\n")?;
    }
    out.flush()
}

/// Writes a file in one step, so that a failure leaves an earlier one whole.
pub fn replace(path: &Path, write: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    // Renaming over a device or a pipe would put a file in its place.
    if path.metadata().is_ok_and(|it| !it.is_file()) {
        return write(&File::create(path)?);
    }
    let folder = path.parent().unwrap_or(path);
    // Created as any other file is, since a web server could not read a private temporary one.
    let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    write(draft.as_file())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}
