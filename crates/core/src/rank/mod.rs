//! From the scores of all reports to a few duplicate groups with probabilities: the [`shortlist`]
//! is described by [`Features`], which the [`Ranker`] weighs and [`Thresholds`] act on.

mod features;
mod form;
mod opinion;
mod overlap;
mod perceptron;
mod ranker;
mod rivalry;
mod shortlist;
mod survey;
mod verdict;

pub use features::Features;
pub use opinion::{Adviser, SecondOpinion};
pub use perceptron::Perceptron;
pub use ranker::{Attention, Ranker, Screened, probabilities};
pub use shortlist::{Candidate, shortlist};
pub use survey::best_first;
pub use verdict::{Levels, MATCHES, MOST_SHOWN, Thresholds, Verdict, WARNING_ROWS};

/// A kind of evidence that ranking draws on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// Shared words, word pairs and character grams.
    Words,
    /// The cosines of the network's vectors.
    Vectors,
    /// The network's comparison of two titles.
    Attention,
    /// The age of a report.
    Time,
    /// What the tracker's links say: a group's size, activity and other members.
    Groups,
    /// How long the texts and the history are.
    Length,
}
