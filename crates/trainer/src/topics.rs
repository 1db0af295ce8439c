//! Clusters the reports by k-means on their topic vectors, and names each cluster by its titles.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use dejabug_core::model::Query;
use dejabug_core::text::{content_words, stem};
use dejabug_core::topics::{Topic, nearest};
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use crate::{Progress, Random};

/// The paper's number of topics, and as many as a triager can keep apart.
const MOST_TOPICS: usize = 20;
/// Reports that place the centroids. More would not move them.
const MOST_POINTS: usize = 20_000;
/// K-means finds a local optimum, so it is run this often and the tightest result is kept.
const STARTS: usize = 6;
const MOST_ROUNDS: usize = 40;
const WORDS_A_TOPIC: usize = 8;

/// The topics of the reports, largest first.
pub fn find(reports: &[Query], random: &mut Random, progress: &dyn Progress) -> Vec<Topic> {
    progress.begin("Finding the topics", STARTS);
    let reports: Vec<&Query> = reports.iter().filter(|report| !report.terms.is_empty()).collect();
    // Eight topics at 400 reports, and all twenty from 2,400.
    let count = ((reports.len() as f32 / 6.0).sqrt().round() as usize).clamp(2, MOST_TOPICS);
    let points: Vec<Vec<f32>> =
        reports.sample(random, MOST_POINTS).map(|it| normalised(it.topic_vector.clone())).collect();
    let starts = (0..STARTS).map(|_| k_means(&points, count, random)).inspect(|_| progress.advance(1));
    let (centroids, _) = starts.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();

    let mut titles = vec![Vec::new(); centroids.len()];
    for report in &reports {
        titles[closest(&centroids, &report.topic_vector).0].push(report.text.title.as_str());
    }
    let all = WordCounts::of(titles.iter().flatten().copied());
    let mut topics: Vec<Topic> = (centroids.into_iter().zip(titles).filter(|(_, titles)| !titles.is_empty()))
        .map(|(centroid, titles)| Topic {
            size: titles.len(),
            words: WordCounts::of(titles).telling(&all),
            centroid,
        })
        .collect();
    topics.sort_by_key(|topic| Reverse(topic.size));
    topics
}

/// Spherical k-means from a k-means++ start: the centroids, and the points' summed cosine with theirs.
fn k_means(points: &[Vec<f32>], count: usize, random: &mut Random) -> (Vec<Vec<f32>>, f32) {
    let mut centroids: Vec<Vec<f32>> = Vec::new();
    while centroids.len() < count {
        // This fails when every point already lies on a centroid.
        let Ok(far) = points.choose_weighted(random, |point| (1.0 - closest(&centroids, point).1).max(0.0))
        else {
            break;
        };
        centroids.push(far.clone());
    }

    let mut fit = f32::MIN;
    for _ in 0..MOST_ROUNDS {
        let assigned: Vec<(usize, f32)> = points.par_iter().map(|point| closest(&centroids, point)).collect();
        let new_fit = assigned.iter().map(|(_, cosine)| cosine).sum();
        if new_fit <= fit {
            break;
        }
        fit = new_fit;
        centroids.iter_mut().for_each(|centroid| centroid.fill(0.0));
        for (point, (cluster, _)) in points.iter().zip(assigned) {
            centroids[cluster].iter_mut().zip(point).for_each(|(sum, x)| *sum += x);
        }
        centroids = centroids.into_iter().map(normalised).collect();
    }
    (centroids, fit)
}

fn closest(centroids: &[Vec<f32>], point: &[f32]) -> (usize, f32) {
    nearest(centroids.iter().map(Vec::as_slice), point).unwrap_or_default()
}

fn normalised(vector: Vec<f32>) -> Vec<f32> {
    let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    vector.into_iter().map(|x| x / length).collect()
}

/// For each stem, how many titles have each spelling of it.
struct WordCounts {
    stems: BTreeMap<String, BTreeMap<String, usize>>,
    titles: usize,
}

impl WordCounts {
    fn of<'a>(titles: impl IntoIterator<Item = &'a str>) -> Self {
        let mut counts = Self { stems: BTreeMap::new(), titles: 0 };
        for title in titles {
            counts.titles += 1;
            let is_name = |word: &String| word.len() > 1 && word.contains(char::is_alphabetic);
            for word in content_words(title).filter(is_name).collect::<BTreeSet<_>>() {
                *counts.stems.entry(stem(&word)).or_default().entry(word).or_default() += 1;
            }
        }
        counts
    }

    /// The words that are both frequent here and rare in `all`, each in its commonest spelling.
    fn telling(&self, all: &Self) -> Vec<String> {
        let share = |counts: &Self, stem: &str| {
            counts.stems[stem].values().sum::<usize>() as f32 / counts.titles as f32
        };
        let weight = |stem: &str| share(self, stem) * (share(self, stem) / share(all, stem)).ln();
        let mut stems: Vec<_> =
            self.stems.iter().map(|(stem, spellings)| (weight(stem), spellings)).collect();
        stems.sort_by(|a, b| b.0.total_cmp(&a.0));
        let commonest =
            stems.into_iter().filter_map(|(_, spellings)| spellings.iter().min_by_key(|it| Reverse(it.1)));
        commonest.take(WORDS_A_TOPIC).map(|(word, _)| word.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn k_means_separates_clear_clusters() {
        let points =
            [[1.0, 0.1], [1.0, -0.1], [0.1, 1.0], [-0.1, 1.0]].map(|point| normalised(point.to_vec()));
        let (mut centroids, _) = k_means(&points, 2, &mut Random::seed_from_u64(0));
        centroids.sort_by(|a, b| a[0].total_cmp(&b[0]));
        assert_eq!(centroids, [[0.0, 1.0], [1.0, 0.0]]);
    }

    #[test]
    fn identical_points_make_one_cluster() {
        assert_eq!(k_means(&vec![vec![1.0, 0.0]; 5], 3, &mut Random::seed_from_u64(0)).0.len(), 1);
    }

    #[test]
    fn a_topic_is_named_by_what_sets_it_apart() {
        let printing = ["error printing", "error printing 2 pages", "print error"];
        let all =
            WordCounts::of(printing.into_iter().chain(["login error", "error in search", "blank pages"]));
        assert_eq!(WordCounts::of(printing).telling(&all)[0], "printing");
    }
}
