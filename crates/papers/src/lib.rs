//! The papers' protocols: tell pairs of duplicates from random pairs.
//!
//! That is far easier than finding an original among all reports, so it shows that the models are the
//! papers', and says little of the product. The trainer's replay does that.

mod classifier;
mod dual_attention;
mod evaluation;
mod ngrams;
mod protocol;
mod sample;
mod scores;

pub use evaluation::{Error, Evaluation, Run, evaluate};
pub use protocol::{Model, Protocol, Split};
pub use scores::Scores;
