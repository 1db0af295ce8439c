//! Turns a tracker's history into a bundle.
//!
//! [`train`] cleans the history, teaches the student network from a pretrained [`Teacher`] and
//! from the tracker's links, indexes every report with it, finds the topics, and fits the ranker
//! by replaying the newest part of the history.

pub mod budget;
mod encoded;
mod error;
pub mod evaluation;
mod hardware;
mod history;
mod language;
pub mod losses;
mod progress;
pub mod ranking;
mod student;
mod teacher;
mod topics;
pub mod upkeep;
mod vocabulary;

use dejabug_core::bundle::{self, Bundle, segment};
use dejabug_core::ledger::Ledger;
use dejabug_core::{Device, Model, Report};
use rand::SeedableRng;
use rayon::prelude::*;

use encoded::Encoded;
pub use error::{Error, Result};
use evaluation::Figures;
pub use hardware::Hardware;
use history::History;
pub use progress::Progress;
pub use teacher::Teacher;

/// The fewest reports that can be trained on.
pub const FEWEST_REPORTS: usize = 20;

/// A generator whose output is the same on every platform and in every version of `rand`.
type Random = rand::rngs::Xoshiro256PlusPlus;

/// How to train.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The pretrained encoder to distil: a folder, or a name on the model hub.
    pub teacher: Option<String>,
    /// With the same reports on the same machine, the same seed gives the same bundle.
    pub seed: u64,
    /// Where to train.
    pub hardware: Hardware,
    /// How many topics to look for. By default it follows the number of reports.
    pub topics: Option<usize>,
    /// How many of the tracker's reports the [`budget`] left out.
    pub left_out: usize,
}

/// A bundle, and what went into it.
#[derive(Debug)]
pub struct Trained {
    /// The result.
    pub bundle: Bundle,
    /// Groups of two or more reports that the links made.
    pub groups: usize,
    /// Topics that were found.
    pub topics: usize,
    /// How it fared on the newest reports, whose links it had not learnt from.
    pub validation: Figures,
    /// The tracker's language, if that is not English.
    pub language: Option<&'static str>,
}

/// Trains on reports that come oldest first.
pub fn train(reports: &[Report], options: &Options, progress: &dyn Progress) -> Result<Trained> {
    let (history, mut encoded, mut random) = learn(reports, options, progress)?;
    let cases = ranking::Cases::replay(&history, &encoded, None, &mut random, progress)?;
    let (ranker, validation) = ranking::adapt(&cases, &mut random, progress)?;
    let topics = topics::find(reports, &encoded.queries, options.topics, &mut random, progress);

    encoded::file_under(&topics, &mut encoded.entries, &encoded.queries);
    let mut ledger = Ledger::of(reports);
    ledger.drift.left_out = options.left_out;
    let segments = encoded.entries.par_chunks(segment::REPORTS).map(segment::seal).collect();
    let model = Model { reader: encoded.reader, ranker, topics };
    Ok(Trained {
        bundle: Bundle::new(bundle::model::seal(&model)?, &ledger, segments),
        groups: history.groups.iter().count(),
        topics: model.topics.len(),
        validation,
        language: language::other_than_english(&history.texts),
    })
}

/// Teaches a student, and encodes the history with it.
fn learn<'a>(
    reports: &'a [Report],
    options: &Options,
    progress: &dyn Progress,
) -> Result<(History<'a>, Encoded, Random)> {
    let history = History::new(reports)?;
    let device = options.hardware.for_student()?;
    let load = |name| Teacher::load(name, progress)?.on(options.hardware);
    let teacher = options.teacher.as_deref().map(load).transpose()?;
    Device::flex().seed(options.seed);
    device.seed(options.seed);
    let random = Random::seed_from_u64(options.seed);
    let reader = student::teach(&history, teacher, &device, &mut random.clone(), progress)?;
    let encoded = Encoded::new(reports, reader, progress)?;
    Ok((history, encoded, random))
}
