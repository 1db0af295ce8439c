//! The second opinion's files.

use serde::{Deserialize, Serialize};

use super::{File, envelope};
use crate::Result;
use crate::classifier::{Classifier, Design};
use crate::network::weights;
use crate::rank::{SecondOpinion, Thresholds};

/// It is cut into files of so many bytes, since hosts refuse one over 25 MiB.
const PART: usize = 16 << 20;

#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    design: Design,
    network: &'a [u8],
    weigh: &'a [u8],
    thresholds: Thresholds,
}

/// Packs a second opinion.
pub fn seal(SecondOpinion { classifier, weigh, thresholds }: &SecondOpinion) -> Result<Vec<File>> {
    let stored = Stored {
        design: (*classifier.design).clone(),
        network: &weights::save_in_blocks(classifier.network.clone())?,
        weigh: &weights::save(weigh.clone())?,
        thresholds: *thresholds,
    };
    Ok(envelope::pack(&stored).chunks(PART).map(|part| envelope::wrap("opinion", part)).collect())
}

/// Verifies and reads its files. A bundle without any has no second opinion.
pub fn open(files: &[File]) -> Result<Option<SecondOpinion>> {
    let Some(first) = files.first() else { return Ok(None) };
    let mut content = Vec::new();
    for File { name, bytes } in files {
        content.extend(envelope::unwrap(name, bytes)?);
    }
    let stored: Stored = envelope::parse(&first.name, &content)?;
    let mut classifier = Classifier::new(stored.design)?;
    classifier.network = weights::load(classifier.network, stored.network)?;
    let weigh = weights::load(SecondOpinion::neutral(), stored.weigh)?;
    Ok(Some(SecondOpinion { classifier, weigh, thresholds: stored.thresholds }))
}
