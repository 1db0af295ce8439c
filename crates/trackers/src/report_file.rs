//! Writes dejabug's own export: JSON Lines, a report a line. [`crate::read`] reads it as any other.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use dejabug_core::Report;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// What a pull notes on the first report of its file. The next pull goes on from it, and an update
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
pub fn write(out: impl Write, reports: &[Report], mut pulled: Option<Pulled>) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        #[serde(flatten)]
        report: &'a Report,
        #[serde(skip_serializing_if = "Option::is_none")]
        pulled: Option<Pulled>,
    }
    let mut out = BufWriter::with_capacity(1 << 16, out);
    for report in reports {
        serde_json::to_writer(&mut out, &Line { report, pulled: pulled.take() })?;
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
