use dejabug_core::Detector;
use dejabug_core::encoder::Query;
use dejabug_core::rank::{Candidate, ComponentCandidate, Ranker, Screened, Shortlist};
use pollster::block_on;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use strum::VariantArray;

use super::choice::Choice;
use super::upkeep::Upkeep;
use super::young::Young;
use crate::indexing::share;
use crate::stage::Stage;
use crate::timeline::Timeline;
use crate::{History, Progress, Random, Result};

/// Duplicates that are replayed, from the newest.
const MOST_DUPLICATES: usize = 2500;
/// New reports that are replayed. They stand for all those of the same period.
const MOST_NEW: usize = 2000;
/// The words of a started description, of which each report takes one.
const STARTED_WORDS: [usize; 7] = [2, 3, 5, 7, 10, 16, 30];

/// How likely a duplicate is to be still open, against a new bug. Fitted as new, such reports would teach
/// too low a chance for all.
const UNTRIAGED: f32 = 0.4;

/// The share of the cases, from the newest, that the ranker is validated on and not adapted to.
const VALIDATION_SHARE: f64 = 0.25;

/// The most cases that one tracker stands for in the default.
const HEAVIEST_TRACKER: f32 = 10_000.0;
/// The weight of the cases with a lesser upkeep, beside that of the live ones...
const LESSER_UPKEEP_WEIGHT: f32 = 0.5;
/// ...and one case in so many is repeated on a young tracker. It is prime to the number of stages.
const YOUNG_ONE_IN: usize = 2;

/// One past report, as a draft against the reports before it.
pub struct Case {
    /// The report's position.
    pub position: usize,
    pub title: String,
    pub stage: Stage,
    pub is_duplicate: bool,
    /// The chance that it would have no link yet if it were a duplicate. Zero if it is known to be one.
    pub unmarked: f32,
    /// How many reports it stands for.
    pub weight: f32,
    pub candidates: Vec<Candidate>,
    pub components: Vec<ComponentCandidate>,
}

/// The newest part of a history, replayed: what a ranker is fitted on.
pub struct Cases<'a> {
    /// Oldest first.
    pub(super) cases: Vec<Case>,
    pub(super) history: &'a History<'a>,
    /// Of the whole history.
    pub(super) detector: &'a Detector,
    /// The share of the duplicates that triagers are taken to have left unlinked.
    pub(super) laxness: f32,
    timeline: Timeline<'a>,
}

impl<'a> Cases<'a> {
    /// A report with a body gives a case at each stage, since a draft is checked all along.
    pub fn replay(
        history: &'a History,
        detector: &'a Detector,
        random: &mut Random,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let end = history.reports.len();
        let duplicates: Vec<usize> =
            (history.held_out..end).filter(|&at| history.groups.has_earlier(at)).collect();
        let duplicates = &duplicates[duplicates.len().saturating_sub(MOST_DUPLICATES)..];
        let start = duplicates.first().map_or(end / 2, |&at| at);
        let new: Vec<usize> = (start..end).filter(|&at| history.is_new(at)).collect();
        let weight_of_new = (new.len() as f32 / MOST_NEW as f32).max(1.0);
        let mut positions: Vec<usize> = new.sample(random, MOST_NEW).chain(duplicates).copied().collect();
        positions.sort_unstable();

        progress.begin("Replaying the history", positions.len());
        let timeline = Timeline::new(history.reports);
        let mut cases = Self { cases: Vec::new(), history, detector, laxness: 0.0, timeline };
        let visit = |position, then: &Detector| {
            progress.advance(1);
            let weight = if history.groups.has_earlier(position) { 1.0 } else { weight_of_new };
            let case = |&stage| Ok(Case { weight, ..cases.case(then, position, stage, |query| query)? });
            cases.stages(position).iter().map(case).collect::<Result<Vec<Case>>>()
        };
        let walk = |positions| Upkeep::Live.walk(detector, &cases.timeline, positions, visit);
        let replayed = positions.par_chunks(share(positions.len())).map(walk).collect::<Result<Vec<_>>>()?;
        cases.extend(replayed.into_iter().flatten().flatten());
        Ok(cases)
    }

    fn extend(&mut self, cases: impl IntoIterator<Item = Case>) {
        self.cases.extend(cases.into_iter().filter(|case| !case.candidates.is_empty()));
    }

    fn stages(&self, position: usize) -> &'static [Stage] {
        match self.history.texts[position].body.is_empty() {
            true => &[Stage::Full],
            false => &[Stage::Title, Stage::Started, Stage::Full],
        }
    }

    /// How many of them, from the oldest, a ranker is adapted to.
    pub(super) fn fitted(&self) -> usize {
        (self.cases.len() as f64 * (1.0 - VALIDATION_SHARE)) as usize
    }

    /// How many of those are duplicates.
    pub(super) fn fitted_duplicates(&self) -> usize {
        self.cases[..self.fitted()].iter().filter(|case| case.is_duplicate).count()
    }

    /// Readies them to fit the default: no tracker outweighs the others, each report is also met with a
    /// lesser upkeep, and some meet a young tracker.
    pub fn for_default(mut self, random: &mut Random) -> Result<Self> {
        let total: f32 = self.cases.iter().map(|case| case.weight).sum();
        self.cases.iter_mut().for_each(|case| case.weight *= (HEAVIEST_TRACKER / total).min(1.0));
        let more = [self.with_lesser_upkeep(random)?, self.on_young_trackers()?];
        self.extend(more.into_iter().flatten());
        Ok(self)
    }

    fn with_lesser_upkeep(&self, random: &mut Random) -> Result<Vec<Case>> {
        let lesser = &Upkeep::VARIANTS[1..];
        let mut drawn = vec![Vec::new(); lesser.len()];
        for stages in self.cases.chunk_by(|a, b| a.position == b.position) {
            drawn[random.random_range(0..lesser.len())]
                .extend(stages.choose(random).map(|case| (case, stages.len())));
        }
        let walk = |(upkeep, drawn): (&Upkeep, Vec<(&Case, usize)>)| {
            let positions = Vec::from_iter(drawn.iter().map(|it| it.0.position));
            upkeep.walk(self.detector, &self.timeline, &positions, |position, then| {
                let (live, stages) = drawn[positions.partition_point(|&at| at < position)];
                let weight = LESSER_UPKEEP_WEIGHT * stages as f32 * live.weight;
                Ok(Case { weight, ..self.case(then, position, live.stage, |query| query)? })
            })
        };
        Ok(lesser
            .par_iter()
            .zip(drawn)
            .map(walk)
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect())
    }

    fn on_young_trackers(&self) -> Result<Vec<Case>> {
        let on_young_tracker = |case: &Case| {
            let young = Young::before(case.position, self.history, self.detector)?;
            let blurred = self.case(&young.detector, case.position, case.stage, |query| young.blur(query))?;
            Ok(Case { weight: case.weight, ..blurred })
        };
        self.cases.par_iter().step_by(YOUNG_ONE_IN).map(on_young_tracker).collect()
    }

    /// A report as a draft for the detector of `then`, whose query may be distorted on its way.
    fn case(
        &self,
        then: &Detector,
        position: usize,
        stage: Stage,
        distort: impl Fn(Query) -> Query,
    ) -> Result<Case> {
        let draft = stage.of(&self.history.reports[position], STARTED_WORDS[position % STARTED_WORDS.len()]);
        let query = distort(block_on(then.query(&draft))?);
        let Shortlist { mut candidates, components } = then.shortlist(&query);
        for it in &mut candidates {
            it.closest = self.detector.position(&then.index().entry(it.closest).id).unwrap_or(it.closest);
        }
        let is_duplicate = self.history.groups.has_earlier(position);
        let is_open = self.detector.ledger().states[position].is_open();
        let unmarked = if is_open && !is_duplicate { UNTRIAGED } else { 0.0 };
        Ok(Case {
            title: query.text.title,
            weight: 1.0,
            position,
            stage,
            is_duplicate,
            unmarked,
            candidates,
            components,
        })
    }

    /// The places of the draft's own group among `candidates`: several, where its links are not in yet.
    pub(super) fn answers(&self, case: &Case, candidates: &[Candidate]) -> Vec<usize> {
        (0..candidates.len())
            .filter(|&at| self.history.groups.are_joined(candidates[at].closest, case.position))
            .collect()
    }

    /// A case as a choice among `candidates`, which have these `scores` so far.
    pub(super) fn choice(
        &self,
        case: &Case,
        candidates: &[Candidate],
        features: Vec<f32>,
        scores: Vec<f32>,
    ) -> Choice {
        Choice {
            features,
            scores,
            answers: self.answers(case, candidates),
            unmarked: case.unmarked,
            weight: case.weight,
        }
    }

    /// Screens every case, and has the network attend to its best candidates.
    pub(super) fn screen(&self, ranker: &Ranker, progress: &dyn Progress) -> Result<Vec<Screened>> {
        progress.begin("Attending to the shortlists", self.cases.len());
        let screen = |case: &Case| {
            progress.advance(1);
            let (encoder, index) = (&self.detector.model().encoder, self.detector.index());
            Ok(block_on(ranker.screen(case.candidates.clone()).attend(encoder, &case.title, index))?)
        };
        self.cases.par_iter().map(screen).collect()
    }
}
