//! Turns a tracker's history into a detector, and measures it.
//!
//! [`train`] cleans the [`History`], distils a pretrained [`Teacher`] into the student network, trains
//! that on the tracker's links, indexes every report with it, finds the topics, and fits the ranker by
//! replaying the newest part of the history.

mod error;
pub mod evaluation;
pub mod figures;
mod fine_tuning;
mod hardware;
mod history;
mod indexing;
mod language;
pub mod learner;
mod links;
pub mod losses;
mod options;
mod pretrained;
mod progress;
mod random;
mod ranking;
mod scan;
mod stage;
mod student;
mod teacher;
mod timeline;
mod topics;
mod training;
pub mod vocabulary;

pub use error::{Error, Result};
pub use fine_tuning::FineTuning;
pub use hardware::Hardware;
pub use history::History;
pub use links::Pair;
pub use options::{Options, PairModel};
pub use progress::Progress;
pub use random::Random;
pub use scan::{Suspect, scan};
pub use student::Distillation;
pub use teacher::Teacher;
pub use training::{Trained, fit_default_ranker, train};
