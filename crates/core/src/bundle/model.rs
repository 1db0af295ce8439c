//! A model as two files. Its readable words are apart from its weights, since they follow the reports
//! that are removed, and the weights stay until the next training.

use serde::{Deserialize, Serialize};

use super::{File, envelope};
use crate::encoder::Encoder;
use crate::filing::Filing;
use crate::network::{NetworkConfig, weights};
use crate::rank::{Ranker, Thresholds};
use crate::text::{Template, Vocabulary};
use crate::topics::Topic;
use crate::{Device, Model, Result};

#[derive(Serialize, Deserialize)]
struct Weights<'a> {
    template: Template,
    config: NetworkConfig,
    network: &'a [u8],
    ranker: &'a [u8],
    thresholds: Thresholds,
    filing: Filing,
    /// Each topic's centroid and reach.
    topics: Vec<(Vec<f32>, f32)>,
}

#[derive(Serialize, Deserialize)]
struct Words {
    tokenizer: String,
    topics: Vec<Vec<String>>,
}

/// Packs a model's weights.
pub fn seal_weights(Model { encoder, ranker, topics, filing }: &Model) -> Result<File> {
    let stored = Weights {
        template: encoder.template.clone(),
        config: encoder.config,
        network: &weights::save(encoder.network().clone())?,
        ranker: &ranker.to_bytes()?,
        thresholds: ranker.thresholds,
        filing: filing.clone(),
        topics: topics.iter().map(|topic| (topic.centroid.clone(), topic.reach)).collect(),
    };
    Ok(envelope::seal("model", &stored))
}

/// Packs its tokenizer and its topics' names.
pub fn seal_words(Model { encoder, topics, .. }: &Model) -> File {
    let topics = topics.iter().map(|topic| topic.words.clone()).collect();
    envelope::seal("words", &Words { tokenizer: encoder.vocabulary.json().to_owned(), topics })
}

/// Verifies and reads both files.
pub fn open(model: &File, words: &File) -> Result<Model> {
    let content = envelope::unwrap(&model.name, &model.bytes)?;
    let stored: Weights = envelope::parse(&model.name, &content)?;
    let words: Words = envelope::open(&words.name, &words.bytes)?;
    let network = weights::load(stored.config.init(&Device::flex()), stored.network)?;
    let topic = |((centroid, reach), words)| Topic { words, centroid, reach };
    Ok(Model {
        encoder: Encoder::new(
            stored.template,
            Vocabulary::from_json(words.tokenizer)?,
            stored.config,
            network,
        ),
        ranker: Ranker::from_bytes(stored.ranker, stored.thresholds)?,
        filing: stored.filing,
        topics: stored.topics.into_iter().zip(words.topics).map(topic).collect(),
    })
}
