use dejabug_core::index::mean_direction;
use dejabug_core::topics::nearest;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use crate::Random;

const MOST_ROUNDS: usize = 40;

/// Spherical k-means from a k-means++ start: the centroids, and the points' summed cosine with theirs.
pub fn k_means(points: &[Vec<f32>], count: usize, random: &mut Random) -> (Vec<Vec<f32>>, f32) {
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
        for (cluster, centroid) in centroids.iter_mut().enumerate() {
            let members = points.iter().zip(&assigned).filter(|(_, it)| it.0 == cluster);
            *centroid = mean_direction(members.map(|(point, _)| point), centroid.len());
        }
    }
    (centroids, fit)
}

/// The number of the nearest centroid, and the point's cosine with it.
pub fn closest(centroids: &[Vec<f32>], point: &[f32]) -> (usize, f32) {
    nearest(centroids.iter().map(Vec::as_slice), point).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn k_means_separates_clear_clusters() {
        let points =
            [[1.0, 0.1], [1.0, -0.1], [0.1, 1.0], [-0.1, 1.0]].map(|point| mean_direction([point], 2));
        let (mut centroids, _) = k_means(&points, 2, &mut Random::seed_from_u64(0));
        centroids.sort_by(|a, b| a[0].total_cmp(&b[0]));
        assert_eq!(centroids, [[0.0, 1.0], [1.0, 0.0]]);
    }

    #[test]
    fn identical_points_make_one_cluster() {
        assert_eq!(k_means(&vec![vec![1.0, 0.0]; 5], 3, &mut Random::seed_from_u64(0)).0.len(), 1);
    }
}
