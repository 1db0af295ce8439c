//! Clusters the reports by k-means on their topic vectors, and names each cluster.

mod k_means;
mod names;

use std::cmp::Reverse;

use dejabug_core::encoder::Query;
use dejabug_core::index::{PackedVector, QueryVector, dot, mean_direction};
use dejabug_core::network::WIDTH;
use dejabug_core::rank::{MATCHES, best_first};
use dejabug_core::topics::Topic;
use dejabug_report::Report;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use crate::{Progress, Random};
use k_means::{closest, k_means};

/// The paper's number of topics, and as many as a triager can keep apart.
const MOST_TOPICS: usize = 20;
/// Reports that place the centroids. More would not move them.
const MOST_POINTS: usize = 10_000;
/// K-means finds a local optimum, so it is run this often and the tightest result is kept.
const STARTS: usize = 6;
/// The share of the reports that lie beyond their topic's reach.
const STRAYS: f32 = 0.01;

/// The topic vectors, each drawn towards its nearest neighbours.
fn among_neighbours(queries: &[&Query]) -> Vec<Vec<f32>> {
    let packed: Vec<PackedVector> = queries.iter().map(|it| PackedVector::new(&it.whole_vector)).collect();
    let point = |query: &&Query| {
        let vector = QueryVector::new(&query.whole_vector);
        let nearest = best_first(&packed.iter().map(|other| vector.cosine(other)).collect::<Vec<_>>(), 0);
        // The nearest is the report itself.
        among(&query.topic_vector, nearest.into_iter().skip(1).take(MATCHES).map(|at| &packed[at]))
    };
    queries.par_iter().map(point).collect()
}

/// A topic vector drawn towards the reports like it, each as far as it is alike. What they have in
/// common is the topic, and the rest is each one's own bug.
fn among<'a>(vector: &[f32], neighbours: impl Iterator<Item = &'a PackedVector>) -> Vec<f32> {
    let (text, theta) = vector.split_at(WIDTH);
    let weighted = neighbours.map(PackedVector::direction).map(|it| {
        let weight = dot(&it, text).max(0.0);
        it.map(|x| weight * x).to_vec()
    });
    let length = dot(text, text).sqrt();
    let direction = mean_direction(weighted.chain([text.to_vec()]), WIDTH);
    direction.into_iter().map(|x| length * x).chain(theta.iter().copied()).collect()
}

/// The topics of the reports, which were encoded as `queries`, largest first.
pub fn find(
    reports: &[Report],
    queries: &[Query],
    count: Option<usize>,
    random: &mut Random,
    progress: &dyn Progress,
) -> Vec<Topic> {
    progress.begin("Finding the topics", STARTS);
    let reports: Vec<(&Report, &Query)> =
        reports.iter().zip(queries).filter(|it| !it.1.terms.is_empty()).collect();
    // Eight topics at 400 reports, and all twenty from 2,400.
    let count = count.unwrap_or(((reports.len() as f32 / 6.0).sqrt().round() as usize).clamp(2, MOST_TOPICS));
    let points = among_neighbours(&reports.sample(random, MOST_POINTS).map(|it| it.1).collect::<Vec<_>>());
    let starts = (0..STARTS).map(|_| k_means(&points, count, random)).inspect(|_| progress.advance(1));
    let (centroids, _) = starts.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();

    let mut members = vec![Vec::new(); centroids.len()];
    let mut cosines = Vec::new();
    for (report, query) in reports {
        let (topic, cosine) = closest(&centroids, &query.topic_vector);
        members[topic].push((report, query.own_title()));
        cosines.push(cosine);
    }
    cosines.sort_by(f32::total_cmp);
    let reach = cosines[(cosines.len() as f32 * STRAYS) as usize];

    let mut topics: Vec<_> = members.iter().map(Vec::len).zip(centroids).zip(names::name(&members)).collect();
    topics.retain(|&((size, _), _)| size > 0);
    topics.sort_by_key(|&((size, _), _)| Reverse(size));
    topics.into_iter().map(|((_, centroid), words)| Topic { words, centroid, reach }).collect()
}
