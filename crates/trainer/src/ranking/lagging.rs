use std::collections::HashMap;
use std::sync::Arc;

use dejabug_core::Groups;
use rand::RngExt;
use rayon::prelude::*;

use crate::Random;
use crate::history::History;

/// The share of the reports that see no links at all, as on a tracker that never marks duplicates.
const UNLINKED_SHARE: f64 = 0.1;
/// The share of the others for which triage lags behind...
const LAGGING_SHARE: f64 = 0.7;
/// ...by up to this share of the history.
const LONGEST_LAG: f64 = 0.3;
/// The lags are rounded to so many parts of the history.
const LAG_STEPS: usize = 32;

/// The groups as they were some time before a report. Triagers link duplicates late, and a ranker
/// that never saw that would take every recent report for one that nobody repeats.
pub struct Lagging {
    steps: Vec<Arc<Groups>>,
    step_of: HashMap<usize, usize>,
}

impl Lagging {
    pub fn new(history: &History, positions: &[usize], random: &mut Random) -> Self {
        let step_length = history.reports.len().div_ceil(LAG_STEPS);
        let mut step_of = HashMap::new();
        for &position in positions {
            if random.random_bool(UNLINKED_SHARE) {
                step_of.insert(position, 0);
            } else if random.random_bool(LAGGING_SHARE) {
                let linked = position as f64 * (1.0 - LONGEST_LAG * random.random::<f64>());
                step_of.insert(position, linked as usize / step_length);
            }
        }
        let groups = |step: usize| Arc::new(history.groups.before(step * step_length));
        Self { steps: (0..LAG_STEPS).into_par_iter().map(groups).collect(), step_of }
    }

    /// None where triage is up to date.
    pub fn at(&self, position: usize) -> Option<&Arc<Groups>> {
        self.step_of.get(&position).map(|&step| &self.steps[step])
    }
}
