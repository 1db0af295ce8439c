//! The chronological replay: trains on the oldest part of a tracker, then checks each later report
//! against all that came before it, as its reporter would have.

mod baselines;
mod figures;

use std::collections::HashSet;

use dejabug_core::index::{Entry, Index};
use dejabug_core::rank::{Ranker, SecondOpinion, Signal, Verdict};
use dejabug_core::text::Bag;
use dejabug_core::{Draft, Groups, Report, Status};
use jiff::SignedDuration;
use pollster::block_on;
use serde::Serialize;

use crate::encoded::{Encoded, replay};
use crate::ranking::{self, Adapted, Cases};
use crate::{Error, Learnt, Options, Progress, Result};
pub(crate) use figures::Outcome;
pub use figures::{Band, Estimate, Figures, Warnings};

/// The share of the reports, from the oldest, that is trained on.
const HISTORY_SHARE: f64 = 0.7;
const STALE_BY: SignedDuration = SignedDuration::from_hours(24);
const ABLATIONS: [(&str, Option<Signal>); 6] = [
    ("refitted", None),
    ("without words", Some(Signal::Words)),
    ("without vectors", Some(Signal::Vectors)),
    ("without attention", Some(Signal::Attention)),
    ("without time", Some(Signal::Time)),
    ("without groups", Some(Signal::Groups)),
];

/// The result of [`evaluate`].
#[derive(Debug, Serialize)]
pub struct Evaluation {
    /// Reports that were trained on.
    pub trained_on: usize,
    /// Later reports that were checked.
    pub replayed: usize,
    /// A run for each detector in each setting.
    pub runs: Vec<Run>,
}

/// One detector in one setting.
#[derive(Debug, Serialize)]
pub struct Run {
    /// `dejabug`, a baseline or an ablation.
    pub detector: &'static str,
    /// The setting.
    #[serde(flatten)]
    pub setting: Setting,
    /// How it fared.
    #[serde(flatten)]
    pub figures: Figures,
}

/// What a detector is given.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Setting {
    /// Whether the draft is only its title. Earlier reports keep their bodies.
    pub title_only: bool,
    /// Whether the index lacks the reports of the last 24 hours.
    pub stale: bool,
}

/// Replays reports that come oldest first. With `ablate`, it also fits a ranker from nothing without
/// each signal in turn, and one with all of them to compare with.
pub fn evaluate(
    reports: &[Report],
    options: &Options,
    ablate: bool,
    progress: &dyn Progress,
) -> Result<Evaluation> {
    let cut = (reports.len() as f64 * HISTORY_SHARE) as usize;
    let truth = Groups::from_links(&closed_world(reports));
    if !(cut..reports.len()).any(|at| truth.has_earlier(at)) {
        return Err(Error::NothingToReplay { replayed: reports.len() - cut });
    }
    let past = closed_world(&reports[..cut]);
    let Learnt { history, encoded, tuning, mut random } = crate::learn(&past, options, progress)?;
    let cases = Cases::replay(&history, &encoded, None, &mut random, progress)?;
    let Adapted { ranker, opinion, .. } = ranking::adapt(&cases, tuning, &mut random, progress)?;
    let unadvised = opinion.is_some().then(|| ("first opinion", None, ranker.clone(), None));
    let mut rankers = Vec::from_iter([("dejabug", None, ranker, opinion)].into_iter().chain(unadvised));
    for (name, without) in ABLATIONS.into_iter().filter(|_| ablate) {
        let cases = Cases::replay(&history, &encoded, without, &mut random, progress)?;
        rankers.push((name, without, ranking::refit(&cases, &mut random, progress)?, None));
    }

    let encoded = Encoded::new(reports, encoded.reader, progress)?;
    let replayer = Replayer { reports, cut, truth, known: history.groups, encoded, progress };
    let mut runs = Vec::new();
    for setting in replayer.settings() {
        let mut push = |detector, figures| runs.push(Run { detector, setting, figures });
        for (name, without, ranker, opinion) in
            rankers.iter().take(if setting.stale { 1 } else { rankers.len() })
        {
            push(name, replayer.detector((ranker, opinion), *without, setting)?);
        }
        push("title search", replayer.title_search(setting)?);
        push("BM25F", replayer.bm25f(setting)?);
    }
    Ok(Evaluation { trained_on: cut, replayed: reports.len() - cut, runs })
}

/// The reports with only the links among them, and no state, which would tell of their future.
fn closed_world(reports: &[Report]) -> Vec<Report> {
    let ids: HashSet<&String> = reports.iter().map(|report| &report.id).collect();
    let links = |report: &Report| report.duplicate_of.iter().filter(|id| ids.contains(id)).cloned().collect();
    reports
        .iter()
        .map(|report| Report { duplicate_of: links(report), status: None, ..report.clone() })
        .collect()
}

struct Replayer<'a> {
    reports: &'a [Report],
    /// The position of the first report that was not trained on.
    cut: usize,
    truth: Groups,
    /// The groups that the detectors know of.
    known: Groups,
    encoded: Encoded,
    progress: &'a dyn Progress,
}

impl Replayer<'_> {
    /// The settings that make a difference with these reports.
    fn settings(&self) -> Vec<Setting> {
        let has_bodies = self.reports.iter().any(|report| !report.body.is_empty());
        let has_dates = self.reports.iter().all(|report| report.created.is_some());
        let all = [false, true].map(|stale| [false, true].map(|title_only| Setting { title_only, stale }));
        all.concat()
            .into_iter()
            .filter(|it| (it.title_only || has_bodies) && (!it.stale || has_dates))
            .collect()
    }

    fn detector(
        &self,
        (ranker, opinion): (&Ranker, &Option<SecondOpinion>),
        without: Option<Signal>,
        setting: Setting,
    ) -> Result<Figures> {
        let reader = &self.encoded.reader;
        let outcomes = self.outcomes(&self.encoded.entries, setting, |at, index| {
            let draft = Draft::from(&self.reports[at]);
            let query = block_on(reader.query(&index.respell(if setting.title_only {
                draft.title_only()
            } else {
                draft
            })))?;
            Ok(block_on(ranker.rank((reader, opinion), index, &self.known, &query, without))?)
        });
        Ok(Figures::of_detector(&outcomes?))
    }

    fn title_search(&self, setting: Setting) -> Result<Figures> {
        let entries = baselines::titles_only(&self.encoded.entries);
        let search =
            |at: usize, index: &Index| Ok(baselines::search(index, &self.known, &entries[at].terms, 0.0));
        Ok(Figures::of_ranking(&self.outcomes(&entries, setting, search)?))
    }

    fn bm25f(&self, setting: Setting) -> Result<Figures> {
        let outcomes = self.outcomes(&self.encoded.entries, setting, |at, index| {
            let entry = &self.encoded.entries[at];
            let terms = if setting.title_only { &Bag::of_title(&entry.title) } else { &entry.terms };
            Ok(baselines::search(index, &self.known, terms, baselines::PAIR_WEIGHT))
        });
        Ok(Figures::of_ranking(&outcomes?))
    }

    fn outcomes(
        &self,
        entries: &[Entry],
        setting: Setting,
        check: impl Fn(usize, &Index) -> Result<Verdict> + Sync,
    ) -> Result<Vec<Outcome>> {
        // A duplicate with no earlier original on record can be neither found nor wrongly warned.
        let is_judged =
            |&at: &usize| self.truth.has_earlier(at) || self.reports[at].status != Some(Status::Duplicate);
        let positions: Vec<usize> = (self.cut..self.reports.len()).filter(is_judged).collect();
        let indexed = |at: usize| match self.reports[at].created.filter(|_| setting.stale) {
            Some(now) => self.reports[..at]
                .partition_point(|it| it.created.is_some_and(|then| now.duration_since(then) >= STALE_BY)),
            None => at,
        };
        self.progress.begin("Replaying the later reports", positions.len());
        replay(entries, &positions, indexed, |at, index| {
            self.progress.advance(1);
            Ok(Outcome::new(&check(at, index)?, self.truth.has_earlier(at), |other| {
                self.truth.are_joined(at, other)
            }))
        })
    }
}
