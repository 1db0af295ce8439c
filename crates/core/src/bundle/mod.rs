//! The stored form of a detector: a manifest, a model, a ledger, and the index in segments.
//! `docs/formats.md` describes the files.

mod envelope;
mod manifest;

use serde::{Deserialize, Serialize};

use crate::index::Entry;
use crate::model::Reader;
use crate::network::{NetworkConfig, weights};
use crate::rank::{Levels, Ranker};
use crate::text::{Template, Vocabulary};
use crate::topics::Topic;
use crate::{Device, Error, Groups, Model, Result, Status};
pub use manifest::Manifest;

/// The version of the format that is written, and the newest that is read.
pub const FORMAT: u32 = 1;

/// Reports in a segment. Cuts fall at multiples of it, so new reports change only the last one.
const SEGMENT_REPORTS: usize = 4096;

/// A file of a bundle.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// Its name in the bundle's folder.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// A bundle that is ready to be written.
#[derive(Debug)]
pub struct Bundle {
    /// Names the files.
    pub manifest: Manifest,
    /// The model, the ledger and the segments, each named by its hash.
    pub files: Vec<File>,
}

/// What can change about a report after it is filed, kept apart so that segments never do.
#[derive(Debug, Serialize, Deserialize)]
pub struct Ledger {
    /// By position.
    pub statuses: Vec<Option<Status>>,
    /// The duplicate groups.
    pub groups: Groups,
}

#[derive(Serialize, Deserialize)]
struct StoredModel {
    template: Template,
    tokenizer: String,
    config: NetworkConfig,
    network: Vec<u8>,
    ranker: Vec<u8>,
    levels: Levels,
    topics: Vec<Topic>,
}

#[derive(Serialize, Deserialize)]
struct Segment<Entries> {
    first: usize,
    entries: Entries,
}

impl Bundle {
    /// Packs a model and the reports that it encoded, oldest first.
    pub fn new(model: &Model, ledger: &Ledger, entries: &[Entry]) -> Result<Self> {
        let Model { reader, ranker, topics } = model;
        let model = StoredModel {
            template: reader.template.clone(),
            tokenizer: reader.vocabulary.json().to_owned(),
            config: reader.config,
            network: weights::save(reader.network().clone())?,
            ranker: ranker.weights()?,
            levels: ranker.levels,
            topics: topics.clone(),
        };
        let (model, ledger) = (envelope::seal("model", &model), envelope::seal("ledger", ledger));
        let segments: Vec<File> = (entries.chunks(SEGMENT_REPORTS).enumerate().rev())
            .map(|(number, entries)| {
                envelope::seal("segment", &Segment { first: number * SEGMENT_REPORTS, entries })
            })
            .collect();
        let manifest = Manifest {
            format: FORMAT,
            model: model.name.clone(),
            ledger: ledger.name.clone(),
            segments: segments.iter().map(|file| file.name.clone()).collect(),
            site: Vec::new(),
        };
        Ok(Self { manifest, files: [model, ledger].into_iter().chain(segments).collect() })
    }
}

impl Manifest {
    /// Verifies and reads the bytes of the model file.
    pub fn read_model(&self, bytes: &[u8]) -> Result<Model> {
        let stored: StoredModel = envelope::open(&self.model, bytes)?;
        let network = weights::load(stored.config.init(&Device::flex()), &stored.network)?;
        Ok(Model {
            reader: Reader::new(
                stored.template,
                Vocabulary::from_json(stored.tokenizer)?,
                stored.config,
                network,
            ),
            ranker: Ranker::from_weights(&stored.ranker, stored.levels)?,
            topics: stored.topics,
        })
    }

    pub(crate) fn read_ledger(&self, bytes: &[u8]) -> Result<Ledger> {
        envelope::open(&self.ledger, bytes)
    }
}

/// Verifies and reads the segment whose reports come right before position `end`.
pub(crate) fn read_segment(name: &str, bytes: &[u8], end: usize, is_oldest: bool) -> Result<Vec<Entry>> {
    let Segment::<Vec<Entry>> { first, entries } = envelope::open(name, bytes)?;
    if first.checked_add(entries.len()) != Some(end) || is_oldest != (first == 0) {
        return Err(Error::damaged(
            Manifest::NAME,
            "its segments are not the tracker's whole history, in order",
        ));
    }
    Ok(entries)
}
