//! A map of the reports: an island for each topic, as large as the topic and near those like it,
//! with its reports spread along the two directions in which they differ most.

use serde::Serialize;

use crate::index::{Index, dot, mean_direction};
use crate::network::WIDTH;

/// Reports of a topic that give its directions. More would not turn them.
const SAMPLE: usize = 300;
const ROUNDS: usize = 300;
/// The room between islands that touch. The areas of all islands add up to π.
const STRAIT: f32 = 0.06;

/// Where the topics and the reports lie, in units of no meaning.
#[derive(Clone, Debug, Serialize)]
pub struct Atlas {
    /// By the topic's number.
    pub islands: Vec<Island>,
    /// `x`, `y` and the topic's number for each report of the index, or three NaNs if it has no topic.
    pub points: Vec<f32>,
}

/// A disc.
#[derive(Clone, Copy, Debug, Serialize)]
#[allow(missing_docs, reason = "they are a disc's")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Island {
    pub x: f32,
    pub y: f32,
    pub radius: f32,
}

impl Atlas {
    /// `members` has the positions of each topic's reports.
    pub(crate) fn new(index: &Index, members: &[Vec<usize>]) -> Self {
        let vector = |&at: &usize| index.entry(at).whole_vector().direction();
        let samples: Vec<Vec<[f32; WIDTH]>> = members
            .iter()
            .map(|it| it.iter().step_by(it.len().div_ceil(SAMPLE).max(1)).map(vector).collect())
            .collect();
        let centres: Vec<Vec<f32>> = samples.iter().map(|sample| mean_direction(sample, WIDTH)).collect();
        let total = members.iter().map(Vec::len).sum::<usize>().max(1);
        let islands = arrange(&centres, members.iter().map(|it| (it.len() as f32 / total as f32).sqrt()));

        let mut points = vec![f32::NAN; 3 * index.positions().len()];
        for (topic, (members, island)) in members.iter().zip(&islands).enumerate() {
            let axes = axes(&samples[topic]);
            for at in members {
                let vector = vector(at);
                let [x, y] = axes.each_ref().map(|axis| axis.place(&vector));
                // A normal spread becomes one that fills the disc, a little denser in the middle.
                let distance = x.hypot(y).max(1e-6);
                let scale = island.radius * (1.0 - (-0.35 * distance * distance).exp()).sqrt() / distance;
                points[3 * (at - index.positions().start)..][..3].copy_from_slice(&[
                    island.x + scale * x,
                    island.y + scale * y,
                    topic as f32,
                ]);
            }
        }
        Self { islands, points }
    }
}

/// Starts on a spiral, pulls like topics together, and pushes apart islands that overlap.
fn arrange(centres: &[Vec<f32>], radii: impl Iterator<Item = f32>) -> Vec<Island> {
    let on_spiral = |(at, radius): (usize, f32)| {
        let (distance, angle) = (0.5 * (at as f32).sqrt(), 2.4 * at as f32);
        Island { x: distance * angle.cos(), y: distance * angle.sin(), radius }
    };
    let mut islands: Vec<Island> = radii.enumerate().map(on_spiral).collect();
    let pairs = (0..islands.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let pairs: Vec<_> = pairs.map(|(a, b)| (a, b, (4.0 * dot(&centres[a], &centres[b])).exp())).collect();
    let strongest = pairs.iter().fold(f32::MIN_POSITIVE, |strongest, pair| strongest.max(pair.2));
    for round in 0..ROUNDS {
        let cooling = (1.0 - round as f32 / (0.8 * ROUNDS as f32)).max(0.0);
        for &(a, b, similarity) in &pairs {
            let (x, y) = (islands[b].x - islands[a].x, islands[b].y - islands[a].y);
            let distance = x.hypot(y).max(1e-6);
            let gap = distance - islands[a].radius - islands[b].radius - STRAIT;
            let step = gap / distance * if gap < 0.0 { 0.5 } else { 0.3 * cooling * similarity / strongest };
            // The map is wider than it is high, as a screen is.
            let across = if gap < 0.0 { 1.0 } else { 0.3 };
            (islands[a].x, islands[a].y) = (islands[a].x + across * step * x, islands[a].y + step * y);
            (islands[b].x, islands[b].y) = (islands[b].x - across * step * x, islands[b].y - step * y);
        }
    }
    islands
}

struct Axis {
    direction: Vec<f32>,
    mean: f32,
    spread: f32,
}

impl Axis {
    /// In standard deviations.
    fn place(&self, vector: &[f32]) -> f32 {
        (dot(&self.direction, vector) - self.mean) / self.spread
    }
}

/// The two principal axes, by power iteration.
fn axes(sample: &[[f32; WIDTH]]) -> [Axis; 2] {
    let mut rest = sample.to_vec();
    [(); 2].map(|()| {
        let mut axis = Axis { direction: vec![1.0; WIDTH], mean: 0.0, spread: 1.0 };
        for _ in 0..12 {
            axis = fit(
                mean_direction(
                    rest.iter().map(|it| {
                        let place = axis.place(it);
                        it.map(|x| x * place)
                    }),
                    WIDTH,
                ),
                &rest,
            );
        }
        for vector in &mut rest {
            let along = dot(&axis.direction, vector);
            vector.iter_mut().zip(&axis.direction).for_each(|(x, direction)| *x -= along * direction);
        }
        axis
    })
}

fn fit(direction: Vec<f32>, sample: &[[f32; WIDTH]]) -> Axis {
    let places: Vec<f32> = sample.iter().map(|it| dot(&direction, it)).collect();
    let count = places.len().max(1) as f32;
    let mean = places.iter().sum::<f32>() / count;
    let spread = (places.iter().map(|it| (it - mean).powi(2)).sum::<f32>() / count).sqrt().max(1e-3);
    Axis { direction, mean, spread }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn islands_keep_apart_and_like_ones_are_neighbours() {
        let centres: Vec<Vec<f32>> =
            (0..12).map(|at| (0..6).map(|axis| f32::from(at % 6 == axis)).collect()).collect();
        let islands = arrange(&centres, [0.29; 12].into_iter());
        let distance = |a: usize, b: usize| (islands[a].x - islands[b].x).hypot(islands[a].y - islands[b].y);
        let all: Vec<f32> = (0..12).flat_map(|a| (0..a).map(move |b| distance(a, b))).collect();
        assert!(all.iter().all(|&it| it >= 0.58));
        let between_twins = (0..6).map(|at| distance(at, at + 6)).sum::<f32>() / 6.0;
        assert!(between_twins < 0.7 * all.iter().sum::<f32>() / all.len() as f32);
    }
}
