//! Turns a tracker's history into a bundle.
//!
//! [`train`] cleans the history, teaches the student network from a pretrained [`Teacher`] and
//! from the tracker's links, indexes every report with it, finds the topics, and fits the ranker
//! by replaying the newest part of the history.

pub mod budget;
mod encoded;
mod error;
pub mod evaluation;
mod fine_tuning;
mod hardware;
mod history;
mod language;
pub mod losses;
mod options;
pub mod pairs;
mod pretrained;
mod progress;
pub mod ranking;
mod student;
mod study;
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
use fine_tuning::{FEWEST_DUPLICATES, Tuning};
pub use hardware::Hardware;
use history::History;
pub use options::{Options, PairModel};
pub use pretrained::Pretrained;
pub use progress::Progress;
use ranking::Adapted;
pub use teacher::Teacher;

/// The fewest reports that can be trained on.
pub const FEWEST_REPORTS: usize = 20;

/// A generator whose output is the same on every platform and in every version of `rand`.
type Random = rand::rngs::Xoshiro256PlusPlus;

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
    let Learnt { history, mut encoded, tuning, mut random } = learn(reports, options, progress)?;
    let cases = ranking::Cases::replay(&history, &encoded, None, &mut random, progress)?;
    let Adapted { ranker, opinion, validation } = ranking::adapt(&cases, tuning, &mut random, progress)?;
    let topics = topics::find(reports, &encoded.queries, options.topics, &mut random, progress);

    encoded::file_under(&topics, &mut encoded.entries, &encoded.queries);
    let mut ledger = Ledger::of(reports);
    ledger.drift.left_out = options.left_out;
    let segments = segment::cut(&encoded.entries).into_par_iter().map(segment::seal).collect();
    let model = Model { reader: encoded.reader, ranker, topics };
    let opinion = opinion.as_ref().map_or(Ok(Vec::new()), bundle::opinion::seal)?;
    Ok(Trained {
        bundle: Bundle { opinion, ..Bundle::new(bundle::model::seal(&model)?, &ledger, segments) },
        groups: history.groups.iter().count(),
        topics: model.topics.len(),
        validation,
        language: language::other_than_english(&history.texts),
    })
}

/// A history, as a student that learnt from it encodes it.
struct Learnt<'a> {
    history: History<'a>,
    encoded: Encoded,
    /// A classifier that is yet to be fine-tuned.
    tuning: Option<Tuning<'a>>,
    random: Random,
}

/// Whatever can fail does so before the student's long training.
fn learn<'a>(reports: &'a [Report], options: &'a Options, progress: &'a dyn Progress) -> Result<Learnt<'a>> {
    let history = History::new(reports)?;
    let found = (0..reports.len()).filter(|&at| history.groups.has_earlier(at)).count();
    if matches!(options.pair_model, PairModel::Named(..)) && found < FEWEST_DUPLICATES {
        return Err(Error::TooFewLinks { found });
    }
    let tuning = Tuning::start(options, progress)?;
    let device = options.hardware.for_student()?;
    let earlier = options
        .earlier
        .as_ref()
        .map(|it| bundle::model::open(&it.model.name, &it.model.bytes))
        .transpose()?;
    let teacher = options.load_teacher(progress)?;
    Device::flex().seed(options.seed);
    device.seed(options.seed);
    let random = Random::seed_from_u64(options.seed);
    let start = (teacher, earlier.map(|it| it.reader));
    let reader = student::teach(&history, start, &device, &mut random.clone(), progress)?;
    let encoded = Encoded::new(reports, reader, progress)?;
    Ok(Learnt { history, encoded, tuning, random })
}
