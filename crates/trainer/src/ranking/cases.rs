use dejabug_core::Detector;
use dejabug_core::encoder::Query;
use dejabug_core::rank::{Candidate, Ranker, Screened};
use dejabug_report::Draft;
use pollster::block_on;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::lagging::Lagging;
use super::young::Young;
use crate::indexing::walk;
use crate::{History, Progress, Random, Result};

/// Duplicates that are replayed, from the newest.
const MOST_DUPLICATES: usize = 2500;
/// New reports that are replayed. They stand for all those of the same period.
const MOST_NEW: usize = 2500;

/// The share of the cases, from the newest, that the ranker is validated on and not adapted to.
const VALIDATION_SHARE: f64 = 0.25;

/// The most reports that one tracker stands for in the default.
const HEAVIEST_TRACKER: f32 = 8000.0;
/// One case in so many is repeated on a young tracker. It is odd, to meet both kinds of draft.
const YOUNG_ONE_IN: usize = 3;

/// One past report, as a draft against the reports before it.
pub struct Case {
    /// The report's position.
    pub position: usize,
    pub title: String,
    pub has_body: bool,
    /// False where the report's body was withheld.
    pub is_whole: bool,
    pub is_duplicate: bool,
    /// How many reports it stands for.
    pub weight: f32,
    pub candidates: Vec<Candidate>,
}

/// The newest part of a history, replayed: what a ranker is fitted on.
pub struct Cases<'a> {
    /// Oldest first.
    pub(super) cases: Vec<Case>,
    pub(super) history: &'a History<'a>,
    /// Of the whole history.
    pub(super) detector: &'a Detector,
}

impl<'a> Cases<'a> {
    /// Each report with a body gives two cases, since a title is typed first and must work alone.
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

        let lagging = Lagging::new(history, &positions, random);
        progress.begin("Replaying the history", positions.len());
        let mut cases = Self { cases: Vec::new(), history, detector };
        let replayed = walk(detector, &positions, |position, past| {
            progress.advance(1);
            let then = past.before(position, lagging.at(position));
            let weight = if history.groups.has_earlier(position) { 1.0 } else { weight_of_new };
            let kinds = [false, true]
                .into_iter()
                .filter(|&is_whole| is_whole || !history.texts[position].body.is_empty());
            let case = |is_whole| Ok(Case { weight, ..cases.case(then, position, is_whole, |query| query)? });
            kinds.map(case).collect::<Result<Vec<Case>>>()
        })?;
        cases.cases = replayed.into_iter().flatten().filter(|case| !case.candidates.is_empty()).collect();
        Ok(cases)
    }

    /// How many of them, from the oldest, a ranker is adapted to.
    pub(super) fn fitted(&self) -> usize {
        (self.cases.len() as f64 * (1.0 - VALIDATION_SHARE)) as usize
    }

    /// How many of those are duplicates.
    pub(super) fn fitted_duplicates(&self) -> usize {
        self.cases[..self.fitted()].iter().filter(|case| case.is_duplicate).count()
    }

    /// Readies them to fit the default: no tracker outweighs the others, and some of the reports
    /// also meet a young tracker.
    pub fn for_default(mut self) -> Result<Self> {
        let total: f32 = self.cases.iter().map(|case| case.weight).sum();
        self.cases.iter_mut().for_each(|case| case.weight *= (HEAVIEST_TRACKER / total).min(1.0));
        let on_young_tracker = |case: &Case| {
            let young = Young::before(case.position, self.history, self.detector)?;
            let blurred =
                self.case(&young.detector, case.position, case.is_whole, |query| young.blur(query))?;
            let mut case = Case { weight: case.weight, ..blurred };
            case.candidates.iter_mut().for_each(|it| it.closest = young.positions[it.closest]);
            Ok(case)
        };
        let young: Vec<Case> =
            self.cases.par_iter().step_by(YOUNG_ONE_IN).map(on_young_tracker).collect::<Result<_>>()?;
        self.cases.extend(young.into_iter().filter(|case| !case.candidates.is_empty()));
        Ok(self)
    }

    /// A report as a draft for the `detector`, whose query may be distorted on its way.
    fn case(
        &self,
        detector: &Detector,
        position: usize,
        is_whole: bool,
        distort: impl Fn(Query) -> Query,
    ) -> Result<Case> {
        let draft = Draft::from(&self.history.reports[position]);
        let query = distort(block_on(detector.query(&if is_whole { draft } else { draft.title_only() }))?);
        Ok(Case {
            candidates: detector.shortlist(&query),
            is_duplicate: self.history.groups.has_earlier(position),
            has_body: query.has_body(),
            title: query.text.title,
            weight: 1.0,
            position,
            is_whole,
        })
    }

    /// The places of the draft's own group among `candidates`: several, where its links are not in yet.
    pub(super) fn answers(&self, case: &Case, candidates: &[Candidate]) -> Vec<usize> {
        (0..candidates.len())
            .filter(|&at| self.history.groups.are_joined(candidates[at].closest, case.position))
            .collect()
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
