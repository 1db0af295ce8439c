//! The stored form of a detector: a manifest, a model, a ledger, and the index in segments.
//! `docs/formats.md` describes the files.

mod body_terms;
mod envelope;
mod manifest;
pub mod model;
pub mod opinion;
pub mod segment;

use crate::ledger::Ledger;
use crate::{Error, Result};
pub use manifest::{ExportSettings, Form, Manifest, Settings};

/// The version of the format that is written, and the newest that is read.
pub const FORMAT: u32 = 1;

/// A file of a bundle.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// Its name in the bundle's folder.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// The data files of a bundle, each named by its hash.
#[derive(Clone, Debug, PartialEq)]
pub struct Bundle {
    /// What training learnt.
    pub model: File,
    /// The reports' states and links.
    pub ledger: File,
    /// The index, newest first.
    pub segments: Vec<File>,
    /// The second opinion, in parts. Most bundles have none.
    pub opinion: Vec<File>,
}

impl Bundle {
    /// From its segments, oldest first, and the ledger of their reports.
    pub fn new(model: File, ledger: &Ledger, mut segments: Vec<File>) -> Self {
        segments.reverse();
        // The ledger goes by position, so it names the segments that it is true of.
        let ledger = envelope::seal("ledger", &(names(&segments), ledger));
        Self { model, ledger, segments, opinion: Vec::new() }
    }

    /// Its manifest, as yet without a site.
    pub fn manifest(&self) -> Manifest {
        Manifest {
            format: FORMAT,
            model: self.model.name.clone(),
            ledger: self.ledger.name.clone(),
            segments: names(&self.segments),
            opinion: names(&self.opinion),
            site: Vec::new(),
            settings: Settings::default(),
        }
    }

    /// All its files.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        [&self.model, &self.ledger].into_iter().chain(&self.segments).chain(&self.opinion)
    }
}

impl Manifest {
    /// Verifies and reads the bytes of the ledger file.
    pub fn read_ledger(&self, bytes: &[u8]) -> Result<Ledger> {
        let (segments, ledger): (Vec<String>, Ledger) = envelope::open(&self.ledger, bytes)?;
        if segments != self.segments || !ledger.is_sound() {
            return Err(self.mismatch());
        }
        Ok(ledger)
    }

    /// The error for a ledger and segments that are not of one history.
    pub fn mismatch(&self) -> Error {
        Error::damaged(Self::NAME, "its segments are not the tracker's whole history, in order")
    }
}

fn names(files: &[File]) -> Vec<String> {
    files.iter().map(|file| file.name.clone()).collect()
}
