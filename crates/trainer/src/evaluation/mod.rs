//! The replay of a living tracker: trains on its oldest part as it stood then, and checks each later
//! report just before it is filed, while states and links arrive at their own times.

mod baselines;
mod replay;

use std::collections::HashMap;

use dejabug_core::Groups;
use dejabug_core::rank::Ranker;
use dejabug_report::Report;
use dejabug_store::Selection;
use jiff::Timestamp;
use rand::SeedableRng;
use rayon::prelude::*;
use serde::Serialize;

use crate::figures::Figures;
pub use crate::stage::Stage;
use crate::timeline::Timeline;
use crate::training::Learnt;
use crate::{Error, Options, Progress, Random, Result, ranking};
use replay::{Contender, Replay};

/// The share of the reports, from the oldest, that is trained on.
const HISTORY_SHARE: f64 = 0.7;
/// Each with what the names of the features that it lacks begin with.
const ABLATIONS: [(&str, Option<&str>); 8] = [
    ("refitted", None),
    ("without words", Some("words.")),
    ("without vectors", Some("vectors.")),
    ("without attention", Some("attention.")),
    ("without time", Some("time.")),
    ("without groups", Some("groups.")),
    ("without states", Some("state.")),
    ("without comments", Some("comments.")),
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Setting {
    /// Whether it hears of every report, state and link 24 hours late.
    pub stale: bool,
    /// How much of the draft has been typed. Earlier reports keep their bodies.
    pub draft: Stage,
    /// Whether that is only its title.
    pub title_only: bool,
}

/// Replays reports that come oldest first. With `ablate`, it also fits a ranker from nothing without
/// each kind of feature in turn, and one with all of them to compare with.
pub fn evaluate(
    reports: &[Report],
    options: &Options,
    ablate: bool,
    progress: &dyn Progress,
) -> Result<Evaluation> {
    let (cut, timeline) = ((reports.len() as f64 * HISTORY_SHARE) as usize, Timeline::new(reports));
    let truth =
        Groups::from_links(&Vec::from_iter((0..reports.len()).map(|at| timeline.before(Timestamp::MAX, at))));
    if !(cut..reports.len()).any(|at| truth.has_earlier(at)) {
        return Err(Error::NothingToReplay { replayed: reports.len() - cut });
    }
    let history = (0..cut).map(|at| timeline.before(timeline.filed(cut), at)).collect();
    let selection = Selection::of(history)?;
    let learnt = Learnt::new(&selection.reports, selection.filing(), options, progress)?;
    let bundle = learnt.finish(&selection, options, progress)?.bundle;
    let ablated = if ablate { ablations(&learnt, options, progress)? } else { Vec::new() };
    drop(learnt);

    let opinion = bundle.second_opinion()?;
    let mut contenders = vec![("dejabug", Contender::Detector(None, &opinion))];
    contenders.extend(opinion.is_some().then_some(("first opinion", Contender::Detector(None, &None))));
    contenders.extend(ablated.iter().map(|(name, ranker)| (*name, Contender::Detector(Some(ranker), &None))));
    contenders.extend([("title search", Contender::TitleSearch), ("BM25F", Contender::Bm25f)]);

    let has_bodies = reports.iter().any(|report| !report.body.is_empty());
    let jobs = contenders.iter().flat_map(|(name, contender)| {
        let is_variant = *name != "dejabug" && matches!(contender, Contender::Detector(..));
        let kinds =
            [false, true].into_iter().filter(move |&stale| !stale || (timeline.has_dates && !is_variant));
        kinds.map(move |stale| (*name, contender, settings(stale, has_bodies)))
    });
    let jobs: Vec<_> = jobs.collect();

    let positions: HashMap<&str, usize> = reports.iter().map(|it| it.id.as_str()).zip(0..).collect();
    let position = &|id: &str| positions.get(id).copied();
    let replay =
        Replay { reports, timeline: &timeline, cut, truth: &truth, position, bundle: &bundle, progress };
    progress.begin("Replaying the later reports", jobs.len() * (reports.len() - cut));
    let runs = jobs.into_par_iter().with_max_len(1).map(|(detector, contender, settings)| {
        let figures =
            if let Contender::Detector(..) = contender { Figures::of_detector } else { Figures::of_ranking };
        let outcomes = settings.iter().zip(replay.play(contender, &settings)?);
        Ok(outcomes.map(|(&setting, it)| Run { detector, setting, figures: figures(&it) }).collect())
    });
    let mut runs: Vec<Run> = runs.collect::<Result<Vec<Vec<Run>>>>()?.into_iter().flatten().collect();
    runs.sort_by_key(|run| run.setting);
    Ok(Evaluation { trained_on: cut, replayed: reports.len() - cut, runs })
}

/// The settings that make a difference.
fn settings(stale: bool, has_bodies: bool) -> Vec<Setting> {
    let stages = [(Stage::Full, has_bodies), (Stage::Started, has_bodies && !stale), (Stage::Title, true)];
    let stages = stages.into_iter().filter_map(|(stage, is_wanted)| is_wanted.then_some(stage));
    stages.map(|draft| Setting { stale, draft, title_only: draft == Stage::Title }).collect()
}

fn ablations(
    learnt: &Learnt,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Vec<(&'static str, Ranker)>> {
    let random = &mut Random::seed_from_u64(options.seed);
    let cases = learnt.cases(random, progress)?;
    let ablate = |(name, prefix): (_, Option<&str>)| {
        let is_kept = |feature: &str| prefix.is_none_or(|it| !feature.starts_with(it));
        Ok((name, ranking::ablate(&cases, is_kept, random, progress)?))
    };
    ABLATIONS.into_iter().map(ablate).collect()
}
