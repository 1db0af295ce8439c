//! A bundle in memory.

use dejabug_core::bundle::{self, FORMAT, File, Manifest, Settings, model, segment};
use dejabug_core::index::Entry;
use dejabug_core::rank::SecondOpinion;
use dejabug_core::{Detector, Model};
use rayon::prelude::*;

use crate::Result;
use crate::registry::Registry;

/// A bundle's settings and its data files, which are verified as they are opened.
#[derive(Clone, Debug)]
pub struct Bundle {
    /// What its maintainer chose.
    pub settings: Settings,
    /// The second opinion, in parts. Most bundles have none.
    pub opinion: Vec<File>,
    pub(crate) model: File,
    pub(crate) words: File,
    pub(crate) ledger: File,
    pub(crate) registry: File,
    /// Newest first.
    pub(crate) segments: Vec<File>,
}

/// The parts of a bundle that an update leaves as they are.
#[derive(Clone)]
pub struct Fixed {
    pub model: File,
    pub opinion: Vec<File>,
}

impl Bundle {
    /// Packs a detector, whose entries are in these segments, oldest first.
    pub(crate) fn new(
        detector: &Detector,
        registry: &Registry,
        mut segments: Vec<File>,
        Fixed { model, opinion }: Fixed,
        settings: Settings,
    ) -> Self {
        // A page waits for the newest segment, so there always is one.
        if segments.is_empty() {
            segments.push(segment::seal(&[]));
        }
        segments.reverse();
        Self {
            words: model::seal_words(detector.model()),
            ledger: bundle::seal_ledger(detector.ledger(), &names(&segments)),
            registry: registry.seal(detector.index().entries()),
            settings,
            opinion,
            model,
            segments,
        }
    }

    /// The segments of a whole index, oldest first.
    pub(crate) fn segments_of(detector: &Detector) -> Vec<File> {
        let entries: Vec<Entry> = detector.index().entries().cloned().collect();
        segment::cut(&entries).into_par_iter().map(segment::seal).collect()
    }

    /// Its manifest, which names these scripts and pages.
    pub(crate) fn manifest(&self, site: Vec<String>) -> Manifest {
        Manifest {
            format: FORMAT,
            model: self.model.name.clone(),
            words: self.words.name.clone(),
            ledger: self.ledger.name.clone(),
            registry: self.registry.name.clone(),
            segments: names(&self.segments),
            opinion: names(&self.opinion),
            settings: self.settings.clone(),
            site,
        }
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &File> {
        [&self.model, &self.words, &self.ledger, &self.registry]
            .into_iter()
            .chain(&self.segments)
            .chain(&self.opinion)
    }

    /// What training learnt.
    pub fn model(&self) -> Result<Model> {
        Ok(model::open(&self.model, &self.words)?)
    }

    /// Its second opinion, if it has one.
    pub fn second_opinion(&self) -> Result<Option<SecondOpinion>> {
        Ok(bundle::opinion::open(&self.opinion)?)
    }

    /// Its detector, with every report.
    pub fn detector(&self) -> Result<Detector> {
        Ok(self.detector_and_lengths()?.0)
    }

    /// Also returns how many reports each segment has, oldest first.
    pub(crate) fn detector_and_lengths(&self) -> Result<(Detector, Vec<usize>)> {
        let ledger = self.manifest(Vec::new()).read_ledger(&self.ledger.bytes)?;
        let entries = open_segments(&self.segments)?;
        let lengths = entries.iter().map(Vec::len).collect();
        Ok((Detector::new(self.model()?, ledger, entries.into_iter().flatten().collect())?, lengths))
    }
}

/// From files that come newest first to entries that come oldest first.
pub fn open_segments(files: &[File]) -> Result<Vec<Vec<Entry>>> {
    files.par_iter().rev().map(|file| Ok(segment::open(&file.name, &file.bytes)?)).collect()
}

fn names(files: &[File]) -> Vec<String> {
    files.iter().map(|file| file.name.clone()).collect()
}
