use serde::{Deserialize, Serialize};

/// Matches in a result.
pub const MATCHES: usize = 10;
/// Matches that a reporter is shown at most.
pub const MOST_SHOWN: usize = 5;
/// A warning is right if the original is among this many matches.
pub const WARNING_ROWS: usize = 3;

/// The least chance of a report that the draft repeats word for word. Above a half, it comes first.
const COPY_CHANCE: f32 = 0.51;

/// Where probabilities become a quiet list, and where a warning.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    /// The least probability of a match that is shown.
    pub show: f32,
    /// The least [`warning_chance`] that is warned of.
    pub warn: f32,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { show: 0.01, warn: 1.0 / 3.0 }
    }
}

impl Thresholds {
    /// How many of the probabilities, best first, are shown.
    pub fn shown(&self, probabilities: &[f32]) -> usize {
        probabilities.iter().take(MOST_SHOWN).take_while(|&&it| it >= self.show).count()
    }

    /// Whether the probabilities, best first, call for a warning.
    pub fn warns(&self, probabilities: &[f32]) -> bool {
        warning_chance(probabilities) >= self.warn
    }
}

/// The chance that a warning would be right, from probabilities that come best first.
pub fn warning_chance(probabilities: &[f32]) -> f32 {
    probabilities.iter().take(WARNING_ROWS).sum()
}

/// Puts an exact copy first, whatever its age, at the others' expense.
pub fn favour_copy(probabilities: &mut [f32], copy: usize) {
    if probabilities[copy] < COPY_CHANCE {
        let scale = (1.0 - COPY_CHANCE) / (1.0 - probabilities[copy]);
        probabilities.iter_mut().for_each(|it| *it *= scale);
        probabilities[copy] = COPY_CHANCE;
    }
}
