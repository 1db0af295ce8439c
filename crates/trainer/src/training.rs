//! The stages of training, in their order.

use dejabug_core::bundle::opinion;
use dejabug_core::filing::Filing;
use dejabug_core::rank::Ranker;
use dejabug_core::topics::assign;
use dejabug_core::{Detector, Device, Model};
use dejabug_report::Report;
use dejabug_store::{Bundle, Selection};
use rand::SeedableRng;

use crate::figures::Figures;
use crate::fine_tuning::{FEWEST_DUPLICATES, FineTuning};
use crate::indexing::Indexed;
use crate::ranking::{self, Adapted, Cases};
use crate::{Error, History, Options, PairModel, Progress, Random, Result, language, student, topics};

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

/// Trains on the selected reports.
pub fn train(selection: &Selection, options: &Options, progress: &dyn Progress) -> Result<Trained> {
    Learnt::new(&selection.reports, selection.filing(), options, progress)?
        .finish(selection, options, progress)
}

/// Fits a ranker from nothing on several trackers' reports, and returns its stored form: the next default.
pub fn fit_default_ranker(
    trackers: &[Vec<Report>],
    options: &Options,
    progress: &dyn Progress,
) -> Result<Vec<u8>> {
    let learnt: Vec<_> = trackers
        .iter()
        .map(|it| Learnt::new(it, Filing::of(it, &[]), options, progress))
        .collect::<Result<_>>()?;
    Device::flex().seed(options.seed);
    let mut random = Random::seed_from_u64(options.seed);
    let cases = learnt.iter().map(|it| it.cases(&mut random, progress)?.for_default(&mut random));
    let cases: Vec<Cases> = cases.collect::<Result<_>>()?;
    Ok(ranking::fit_default(&cases, &mut random, progress)?.to_bytes()?)
}

/// A history, indexed by a student that learnt from it.
pub(crate) struct Learnt<'a> {
    history: History<'a>,
    indexed: Indexed,
    /// A classifier that is yet to be fine-tuned.
    tuning: Option<FineTuning<'a>>,
}

impl<'a> Learnt<'a> {
    /// Whatever can fail does so before the student's long training.
    pub fn new(
        reports: &'a [Report],
        filing: Filing,
        options: &'a Options,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let history = History::new(reports)?;
        let found = (0..reports.len()).filter(|&at| history.groups.has_earlier(at)).count();
        if matches!(options.pair_model, PairModel::Named(..)) && found < FEWEST_DUPLICATES {
            return Err(Error::TooFewLinks { found, needed: FEWEST_DUPLICATES });
        }
        let tuning = FineTuning::start(options, progress)?;
        let device = options.hardware.for_student()?;
        let earlier = options.earlier.as_ref().map(Bundle::model).transpose()?;
        let teacher = options.load_teacher(progress)?;
        Device::flex().seed(options.seed);
        device.seed(options.seed);
        let (start, random) =
            ((teacher, earlier.map(|it| it.encoder)), &mut Random::seed_from_u64(options.seed));
        let encoder = student::train(&history, start, &device, random, progress)?;
        Ok(Self { indexed: Indexed::new(reports, encoder, filing, progress)?, history, tuning })
    }

    /// What a ranker is fitted on.
    pub fn cases(&self, random: &mut Random, progress: &dyn Progress) -> Result<Cases<'_>> {
        Cases::replay(&self.history, &self.indexed.detector, random, progress)
    }

    /// Fits the ranker and finds the topics.
    pub fn finish(
        &self,
        selection: &Selection,
        options: &Options,
        progress: &dyn Progress,
    ) -> Result<Trained> {
        let random = &mut Random::seed_from_u64(options.seed);
        let cases = self.cases(random, progress)?;
        let Adapted { ranker, opinion, validation } =
            ranking::adapt(cases, self.tuning.clone(), random, progress)?;
        let detector = self.detector(ranker, options, random, progress)?;
        Ok(Trained {
            groups: self.history.groups.iter().count(),
            topics: detector.model().topics.len(),
            bundle: selection.seal(detector, opinion.as_ref().map_or(Ok(Vec::new()), opinion::seal)?)?,
            language: language::other_than_english(&self.history.texts),
            validation,
        })
    }

    /// The finished detector, with each report under its topic.
    fn detector(
        &self,
        ranker: Ranker,
        options: &Options,
        random: &mut Random,
        progress: &dyn Progress,
    ) -> Result<Detector> {
        let (Indexed { detector, queries }, reports) = (&self.indexed, self.history.reports);
        let topics = topics::find(reports, queries, options.topics, random, progress);
        let mut entries: Vec<_> = detector.index().entries().cloned().collect();
        for (entry, query) in entries.iter_mut().zip(queries) {
            entry.topic = assign(&topics, query).map(|(number, _)| number);
        }
        let model = Model { ranker, topics, ..detector.model().clone() };
        Ok(Detector::new(model, detector.ledger().clone(), entries)?)
    }
}
