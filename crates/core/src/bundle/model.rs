//! The model's file.

use serde::{Deserialize, Serialize};

use super::{File, envelope};
use crate::model::Reader;
use crate::network::{NetworkConfig, weights};
use crate::rank::{Levels, Ranker};
use crate::text::{Template, Vocabulary};
use crate::topics::Topic;
use crate::{Device, Model, Result};

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    template: Template,
    tokenizer: String,
    config: NetworkConfig,
    network: &'a [u8],
    ranker: &'a [u8],
    levels: Levels,
    topics: Vec<Topic>,
}

/// Packs a model.
pub fn seal(Model { reader, ranker, topics }: &Model) -> Result<File> {
    let stored = Stored {
        template: reader.template.clone(),
        tokenizer: reader.vocabulary.json().to_owned(),
        config: reader.config,
        network: &weights::save(reader.network().clone())?,
        ranker: &ranker.weights()?,
        levels: ranker.levels,
        topics: topics.clone(),
    };
    Ok(envelope::seal("model", &stored))
}

/// Verifies and reads the bytes of the file called `name`.
pub fn open(name: &str, bytes: &[u8]) -> Result<Model> {
    let content = envelope::unwrap(name, bytes)?;
    let stored: Stored = envelope::parse(name, &content)?;
    let network = weights::load(stored.config.init(&Device::flex()), stored.network)?;
    Ok(Model {
        reader: Reader::new(
            stored.template,
            Vocabulary::from_json(stored.tokenizer)?,
            stored.config,
            network,
        ),
        ranker: Ranker::from_weights(stored.ranker, stored.levels)?,
        topics: stored.topics,
    })
}
