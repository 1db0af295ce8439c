//! How each candidate stands among the others of its shortlist. Many like reports that nobody
//! linked are a series, such as one task for each release, and of a series the newest counts.

use super::Signal::{self, Time, Vectors};
use crate::index::{Index, QueryVector};

pub(super) const MEASURES: usize = 6;

/// The cosine around which two reports count as lookalikes.
const LOOKALIKE: f32 = 0.75;

/// The measures of each candidate, given its position and how far its likeness stands out.
pub(super) fn measures(
    index: &Index,
    closest: &[usize],
    prominence: &[f32],
) -> Vec<[(Signal, f32); MEASURES]> {
    let vectors: Vec<_> = closest.iter().map(|&at| *index.entry(at).whole_vector()).collect();
    let odds: Vec<f32> = prominence.iter().map(|it| (1.5 * it).exp()).collect();
    let total: f32 = odds.iter().sum();

    let of = |own: usize| {
        let vector = QueryVector::new(&vectors[own].direction());
        let (mut centrality, mut overshadowed) = (0.0, 0.0f32);
        // Each of these counts the older rivals, then the newer.
        let (mut lookalikes, mut betters) = ([0.0; 2], [0.0; 2]);
        for other in (0..closest.len()).filter(|&other| other != own) {
            let (cosine, age) = (vector.cosine(&vectors[other]), usize::from(closest[other] > closest[own]));
            let better = ramp(0.7 * (prominence[other] - prominence[own]));
            centrality += cosine * odds[other] / total;
            overshadowed = overshadowed.max(cosine * better);
            lookalikes[age] += ramp(2.2 * (cosine - LOOKALIKE));
            betters[age] += better;
        }
        let count = |count: f32| count.ln_1p() / 2.0;
        [
            (Vectors, centrality),
            (Vectors, overshadowed),
            (Vectors, count(lookalikes[0] + lookalikes[1])),
            (Vectors, count(lookalikes[1])),
            (Time, count(betters[0])),
            (Time, count(betters[1])),
        ]
    };
    (0..closest.len()).map(of).collect()
}

/// A step from zero to one that takes from -0.5 to 0.5, so that no count jumps.
fn ramp(x: f32) -> f32 {
    (0.5 + x).clamp(0.0, 1.0)
}
