//! From the scores of all reports to a few duplicate groups with probabilities: the [`shortlist`]
//! is described by [`Features`], which the [`Ranker`] weighs and [`Thresholds`] act on.

mod features;
mod overlap;
mod ranker;
mod shortlist;
mod verdict;

pub use features::Features;
pub use ranker::{ATTENDED, Attention, Perceptron, Ranker, probabilities};
pub use shortlist::{Candidate, shortlist};
pub use verdict::{MATCHES, MOST_SHOWN, Thresholds, WARNING_ROWS, favour_copy, warning_chance};
