//! How each candidate stands among the others of its shortlist. Many like reports that nobody
//! linked are a series, such as one task for each release, and of a series the newest counts.

use super::Feature;
use crate::index::{Index, QueryVector};

type Measure = fn(&Rivals) -> f32;

pub(super) const FEATURES: [Feature<Measure>; 6] = [
    ("vectors.centrality", |it| it.centrality),
    ("vectors.overshadowed", |it| it.overshadowed),
    ("vectors.lookalikes", |it| damped(it.lookalikes[0] + it.lookalikes[1])),
    ("vectors.newer_lookalikes", |it| damped(it.lookalikes[1])),
    ("time.older_betters", |it| damped(it.betters[0])),
    ("time.newer_betters", |it| damped(it.betters[1])),
];

/// The other candidates, as one of them sees them. Each count is of the older ones, then the newer.
#[derive(Default)]
pub(super) struct Rivals {
    /// Its mean cosine with them, the prominent counting most.
    centrality: f32,
    /// Its highest cosine with a more prominent one.
    overshadowed: f32,
    lookalikes: [f32; 2],
    /// Those that are more prominent.
    betters: [f32; 2],
}

/// The cosine around which two reports count as lookalikes.
const LOOKALIKE: f32 = 0.75;

/// The features of each candidate, given its position and how far its similarity stands out.
pub(super) fn measure(index: &Index, closest: &[usize], prominence: &[f32]) -> Vec<[f32; FEATURES.len()]> {
    let vectors: Vec<_> = closest.iter().map(|&at| *index.entry(at).whole_vector()).collect();
    let odds: Vec<f32> = prominence.iter().map(|it| (1.5 * it).exp()).collect();
    let total: f32 = odds.iter().sum();

    let of = |own: usize| {
        let vector = QueryVector::new(&vectors[own].direction());
        let mut rivals = Rivals::default();
        for other in (0..closest.len()).filter(|&other| other != own) {
            let (cosine, age) = (vector.cosine(&vectors[other]), usize::from(closest[other] > closest[own]));
            let better = ramp(0.7 * (prominence[other] - prominence[own]));
            rivals.centrality += cosine * odds[other] / total;
            rivals.overshadowed = rivals.overshadowed.max(cosine * better);
            rivals.lookalikes[age] += ramp(2.2 * (cosine - LOOKALIKE));
            rivals.betters[age] += better;
        }
        FEATURES.map(|(_, of)| of(&rivals))
    };
    (0..closest.len()).map(of).collect()
}

fn damped(count: f32) -> f32 {
    count.ln_1p() / 2.0
}

/// A step from zero to one that takes from -0.5 to 0.5, so that no count jumps.
fn ramp(x: f32) -> f32 {
    (0.5 + x).clamp(0.0, 1.0)
}
