//! The topics of a tracker: clusters of its reports, named by their words.

use crate::encoder::Query;
use crate::index::dot;

/// Words that make a topic's name.
const WORDS_IN_NAME: usize = 3;

/// A draft is shorter than the reports, and did not help to place the centroids, so it may lie further off.
const DRAFT_ALLOWANCE: f32 = 0.75;

/// One cluster of reports.
#[derive(Clone, Debug)]
pub struct Topic {
    /// The words that set its titles apart, most telling first.
    pub words: Vec<String>,
    /// The direction of their mean topic vector, of length one.
    pub centroid: Vec<f32>,
    /// The cosine with its centroid that nearly every report has.
    pub reach: f32,
}

impl Topic {
    /// Its first words, such as `ajax, request, json`, or its number once it has lost them all.
    pub fn name(&self, number: usize) -> String {
        if self.words.is_empty() {
            return format!("topic {number}");
        }
        self.words[..self.words.len().min(WORDS_IN_NAME)].join(", ")
    }
}

/// The number of the topic of a text that says anything, and whether the text is within its reach. It
/// depends on the text alone, so that a draft has the topic that it will be filed under.
pub fn assign(topics: &[Topic], query: &Query) -> Option<(u8, bool)> {
    let centroids = topics.iter().map(|topic| &topic.centroid[..]);
    let (number, cosine) = nearest(centroids, &query.topic_vector).filter(|_| !query.gist.is_empty())?;
    Some((number.try_into().ok()?, cosine >= DRAFT_ALLOWANCE * topics[number].reach))
}

/// The number of the unit centroid that is nearest to a unit vector, and their cosine.
pub fn nearest<'a>(centroids: impl IntoIterator<Item = &'a [f32]>, vector: &[f32]) -> Option<(usize, f32)> {
    centroids.into_iter().map(|centroid| dot(centroid, vector)).enumerate().max_by(|a, b| a.1.total_cmp(&b.1))
}
