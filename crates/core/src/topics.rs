//! The topics of a tracker: clusters of its reports, named by their words.

use serde::{Deserialize, Serialize};

use crate::index::dot;

/// Words that make a topic's name.
const WORDS_IN_NAME: usize = 3;

/// One cluster of reports.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Topic {
    /// The words that set its titles apart, most telling first.
    pub words: Vec<String>,
    /// How many reports it had in training.
    pub size: usize,
    /// The direction of their mean topic vector, of length one.
    pub centroid: Vec<f32>,
    /// The least cosine with the centroid at which a draft belongs to it.
    pub reach: f32,
}

impl Topic {
    /// Its first words, such as `ajax, request, json`.
    pub fn name(&self) -> String {
        self.words[..self.words.len().min(WORDS_IN_NAME)].join(", ")
    }
}

/// The number of the topic that a unit vector belongs to, if it is near enough to any.
pub fn fitting(topics: &[Topic], vector: &[f32]) -> Option<usize> {
    let (number, cosine) = nearest(topics.iter().map(|topic| &topic.centroid[..]), vector)?;
    (cosine >= topics[number].reach).then_some(number)
}

/// The number of the unit centroid that is nearest to a unit vector, and their cosine.
pub fn nearest<'a>(centroids: impl IntoIterator<Item = &'a [f32]>, vector: &[f32]) -> Option<(usize, f32)> {
    centroids.into_iter().map(|centroid| dot(centroid, vector)).enumerate().max_by(|a, b| a.1.total_cmp(&b.1))
}
