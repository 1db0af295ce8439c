//! From the scores of all reports to a few duplicate groups with probabilities: a shortlist is
//! retrieved and described by [`Features`], which the [`Ranker`] weighs and [`Thresholds`] act on. The
//! components are ranked from the same retrieval.

mod components;
mod features;
mod opinion;
mod perceptron;
mod ranker;
mod ranking;
mod retrieval;
mod shortlist;

pub use components::ComponentCandidate;
pub use features::Features;
pub use opinion::{Reranker, SecondOpinion};
pub use perceptron::Perceptron;
pub use ranker::{Ranker, Screened};
pub use ranking::{FIRST_ROW_SHARE, MATCHES, MOST_SHOWN, Ranking, Thresholds, WARNING_ROWS};
pub use retrieval::best_first;
pub use shortlist::{Candidate, Copying, Shortlist};
