//! Plays a tracker's later reports against a bundle, as `dejabug replay` would.

use dejabug_core::Groups;
use dejabug_core::rank::{Ranker, SecondOpinion};
use dejabug_report::{Report, Status};
use dejabug_store::{Bundle, Reading, Writer};
use jiff::SignedDuration;
use pollster::block_on;

use super::Setting;
use super::baselines::{self, TitleSearch};
use crate::figures::Outcome;
use crate::timeline::{Due, STALE_BY, Timeline};
use crate::{Progress, Result};

/// Words of the description that a started draft has.
const STARTED_WORDS: usize = 6;

/// What answers the drafts.
pub enum Contender<'a> {
    /// dejabug, with another ranker than the bundle's if one is given.
    Detector(Option<&'a Ranker>, &'a Option<SecondOpinion>),
    TitleSearch,
    Bm25f,
}

pub struct Replay<'a> {
    pub reports: &'a [Report],
    pub timeline: &'a Timeline<'a>,
    /// The position of the first report that was not trained on.
    pub cut: usize,
    /// The groups that all links ever make.
    pub truth: &'a Groups,
    /// The position of each report, by its id.
    pub position: &'a (dyn Fn(&str) -> Option<usize> + Sync),
    pub bundle: &'a Bundle,
    pub progress: &'a dyn Progress,
}

impl Replay<'_> {
    /// The outcomes in each of the settings, which are all stale or all not.
    pub fn play(&self, contender: &Contender, settings: &[Setting]) -> Result<Vec<Vec<Outcome>>> {
        let mut writer = Writer::open(self.bundle, Reading::default())?;
        let mut titles = TitleSearch::default();
        match contender {
            Contender::Detector(Some(ranker), _) => writer.set_ranker(Ranker::clone(ranker)),
            Contender::TitleSearch => titles.add(writer.detector().index().entries()),
            _ => {}
        }
        let delay = if settings.iter().any(|it| it.stale) { STALE_BY } else { SignedDuration::ZERO };
        let mut outcomes = vec![Vec::new(); settings.len()];
        for Due { before: at, now, changed } in self.timeline.updates(self.cut, delay) {
            self.progress.advance(1);
            let export =
                Vec::from_iter(changed.into_iter().map(|other| self.timeline.before(now, other))).into();
            writer.merge(&export, false)?;
            let detector = writer.detector();
            if let Contender::TitleSearch = contender {
                titles.add(
                    export
                        .reports
                        .iter()
                        .filter_map(|it| Some(detector.index().entry(detector.position(&it.id)?))),
                );
            }
            // A duplicate with no earlier original on record can be neither found nor wrongly warned.
            let is_duplicate = self.truth.has_earlier(at);
            if !is_duplicate && self.reports[at].status == Some(Status::Duplicate) {
                continue;
            }

            let is_original =
                |id: &str| (self.position)(id).is_some_and(|other| self.truth.are_joined(at, other));
            let of_search = |found: baselines::Found| {
                Outcome::new(
                    is_duplicate,
                    found.iter().map(|(id, score)| (is_original(id), *score)),
                    0,
                    false,
                )
            };
            for (setting, outcomes) in settings.iter().zip(&mut outcomes) {
                let draft = setting.draft.of(&self.reports[at], STARTED_WORDS);
                outcomes.push(match contender {
                    Contender::Detector(_, opinion) => {
                        let result = block_on(detector.check_with(*opinion, &draft))?;
                        let matches =
                            result.matches.iter().map(|it| (is_original(&it.report.id), it.probability));
                        Outcome::new(is_duplicate, matches, result.shown, result.warn)
                    }
                    Contender::TitleSearch => of_search(titles.search(detector, &draft)),
                    Contender::Bm25f => of_search(baselines::bm25f(detector, &draft)),
                });
            }
        }
        Ok(outcomes)
    }
}
