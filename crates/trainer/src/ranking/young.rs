use dejabug_core::Detector;
use dejabug_core::encoder::Query;
use dejabug_core::index::{Entry, mean_direction};
use dejabug_core::ledger::{Hour, Ledger, State};
use dejabug_core::network::WIDTH;
use dejabug_core::text::Bag;
use rand::seq::{IndexedRandom, index};
use rand::{RngExt, SeedableRng};

use crate::history::{FEWEST_REPORTS, History};
use crate::{Random, Result};

const MOST_REPORTS: usize = 1000;
/// The share of the drafts whose vectors are blurred...
const BLURRED_SHARE: f64 = 0.5;
/// ...by noise of up to so many times their length.
const LOUDEST_NOISE: f32 = 6.0;

/// What a young tracker might hold when a report arrives: a few earlier reports, and one original
/// if it is a duplicate. The trackers that the default is fitted on are all old and large, and
/// without these it would be lost among twenty reports.
pub struct Young {
    pub detector: Detector,
    /// What is added to the draft's vectors.
    noise: [f32; WIDTH],
}

impl Young {
    pub fn before(position: usize, history: &History, whole: &Detector) -> Result<Self> {
        let random = &mut Random::seed_from_u64(position as u64);
        let mut between = |least: usize, most: usize| {
            (least as f64 * (most.max(least) as f64 / least as f64).powf(random.random())) as usize
        };
        let size = between(FEWEST_REPORTS, MOST_REPORTS).min(position);
        let span = between(size.max(1), position);

        // The others are drawn from around the original, or it would stand out as the oldest.
        let original = history.earlier_duplicates(position).choose(random).copied();
        let around = |original: usize| (position - original) as f64 / random.random_range(0.05..1.0);
        let span = original.map(around).map_or(span, |span| span as usize).clamp(size, position);
        let others = index::sample(random, span, size).into_iter().map(|back| position - 1 - back);
        let mut positions: Vec<usize> =
            others.filter(|&at| !history.groups.are_joined(at, position)).chain(original).collect();
        positions.sort_unstable();

        let has_dates = random.random_bool(0.5);
        let mut entries: Vec<Entry> = positions.iter().map(|&at| whole.index().entry(at).clone()).collect();
        for entry in &mut entries {
            (entry.created, entry.comment_terms) = (entry.created.filter(|_| has_dates), Bag::default());
        }
        let now = history.reports[position].created.map(Hour::from);
        let has_states =
            random.random_bool(0.5) && whole.ledger().states.iter().any(|it| it.resolved.is_some());
        let state = |&at: &usize| {
            let State { status, resolved, component, .. } = whole.ledger().states[at].at(now);
            let resolved = resolved.filter(|_| has_states && has_dates);
            State { status: status.filter(|_| has_states), resolved, component, ..State::default() }
        };
        let (states, components) = (positions.iter().map(state).collect(), whole.ledger().components.clone());
        let ledger = Ledger { states, components, ..Ledger::default() };
        let detector = Detector::new(whole.model().clone(), ledger, entries)?;
        let loudness =
            if random.random_bool(BLURRED_SHARE) { LOUDEST_NOISE * random.random::<f32>() } else { 0.0 };
        let direction = mean_direction([[(); WIDTH].map(|()| random.random_range(-1.0..1.0))], WIDTH);
        Ok(Self { detector, noise: std::array::from_fn(|at| loudness * direction[at]) })
    }

    /// A network that learnt from few reports makes little of a word that they lack, and the ranker must
    /// then go by the words.
    pub fn blur(&self, mut query: Query) -> Query {
        for vector in [&mut query.title_vector, &mut query.whole_vector] {
            *vector = mean_direction([&vector[..], &self.noise], WIDTH);
        }
        query
    }
}
