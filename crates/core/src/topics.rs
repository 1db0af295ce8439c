//! The topics of a tracker: clusters of its reports, named by their words.

use serde::{Deserialize, Serialize};

use crate::index::{PackedVector, WIDTH, dot, mean_direction};

/// Words that make a topic's name.
const WORDS_IN_NAME: usize = 3;

/// A draft is shorter than the reports, and did not help to place the centroids, so it may lie further off.
const DRAFT_ALLOWANCE: f32 = 0.75;

/// One cluster of reports.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Topic {
    /// The words that set its titles apart, most telling first.
    pub words: Vec<String>,
    /// The direction of their mean topic vector, of length one.
    pub centroid: Vec<f32>,
    /// The cosine with its centroid that nearly every report has.
    pub reach: f32,
}

impl Topic {
    /// Its first words, such as `ajax, request, json`.
    pub fn name(&self) -> String {
        self.words[..self.words.len().min(WORDS_IN_NAME)].join(", ")
    }
}

/// The number of a draft's topic, given the vectors of its matches, if it is near enough to any.
pub fn fitting<'a>(
    topics: &[Topic],
    vector: &[f32],
    matches: impl Iterator<Item = &'a PackedVector>,
) -> Option<usize> {
    let centroids = || topics.iter().map(|topic| &topic.centroid[..]);
    let (number, cosine) = nearest(centroids(), vector)?;
    let (best, _) = nearest(centroids(), &among(vector, matches))?;
    (cosine >= DRAFT_ALLOWANCE * topics[number].reach).then_some(best)
}

/// A topic vector drawn towards the reports like it, each as far as it is alike. What they have in
/// common is the topic, and the rest is each one's own bug.
pub fn among<'a>(vector: &[f32], neighbours: impl Iterator<Item = &'a PackedVector>) -> Vec<f32> {
    let (text, theta) = vector.split_at(WIDTH);
    let weighted = neighbours.map(PackedVector::direction).map(|it| {
        let weight = dot(&it, text).max(0.0);
        it.map(|x| weight * x).to_vec()
    });
    let length = dot(text, text).sqrt();
    let direction = mean_direction(weighted.chain([text.to_vec()]), WIDTH);
    direction.into_iter().map(|x| length * x).chain(theta.iter().copied()).collect()
}

/// The number of the topic that a report with this unit vector is filed under. Unlike a draft, it
/// always has one.
pub fn nearest_topic(topics: &[Topic], vector: &[f32]) -> Option<u8> {
    nearest(topics.iter().map(|topic| &topic.centroid[..]), vector)?.0.try_into().ok()
}

/// The number of the unit centroid that is nearest to a unit vector, and their cosine.
pub fn nearest<'a>(centroids: impl IntoIterator<Item = &'a [f32]>, vector: &[f32]) -> Option<(usize, f32)> {
    centroids.into_iter().map(|centroid| dot(centroid, vector)).enumerate().max_by(|a, b| a.1.total_cmp(&b.1))
}
