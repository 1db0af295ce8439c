//! The stored form of a detector: a manifest, a model with its words, a ledger, and the index in
//! segments. `docs/formats.md` describes the files.

mod body_terms;
pub mod envelope;
mod manifest;
pub mod model;
pub mod opinion;
pub mod segment;

use crate::ledger::Ledger;
use crate::{Error, Result};
pub use manifest::{ExportSettings, Form, Manifest, Settings};

/// The version of the format. The store migrates older ones.
pub const FORMAT: u32 = 2;

/// A file of a bundle.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// Its name in the bundle's folder.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// Packs a ledger. It goes by position, so it names the segments that it is true of, newest first.
pub fn seal_ledger(ledger: &Ledger, segments: &[String]) -> File {
    envelope::seal("ledger", &(segments, ledger))
}

impl Manifest {
    /// Verifies and reads the bytes of the ledger file.
    pub fn read_ledger(&self, bytes: &[u8]) -> Result<Ledger> {
        let (segments, ledger): (Vec<String>, Ledger) = envelope::open(&self.ledger, bytes)?;
        if segments != self.segments || !ledger.is_sound() {
            return Err(Self::mismatch());
        }
        Ok(ledger)
    }

    /// The error for files that are not of one history.
    pub fn mismatch() -> Error {
        Error::damaged(Self::NAME, "its segments are not the tracker's whole history, in order")
    }
}
