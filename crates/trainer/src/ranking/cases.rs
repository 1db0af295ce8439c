use dejabug_core::Draft;
use dejabug_core::model::{Query, Reader};
use dejabug_core::rank::{ATTENDED, Attention, Candidate, Ranker, shortlist};
use pollster::block_on;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use crate::history::{Encoded, History};
use crate::{Progress, Random, Result};

/// Duplicates that are replayed, from the newest.
const MOST_DUPLICATES: usize = 2500;
/// New reports that are replayed. They stand for all those of the same period.
const MOST_NEW: usize = 1500;

/// One past report, as a draft against the reports before it.
#[derive(Clone)]
pub struct Case {
    /// The report's position.
    pub position: usize,
    pub is_duplicate: bool,
    /// How many reports it stands for.
    pub weight: f32,
    pub candidates: Vec<Candidate>,
}

/// The newest part of a history, replayed: what a ranker is fitted on.
pub struct Cases<'a> {
    pub(super) cases: Vec<Case>,
    history: &'a History<'a>,
    reader: &'a Reader,
}

/// The scores of a case's candidates, best first, with the network's view of the leading ones.
pub struct Attended {
    pub scores: Vec<f32>,
    pub attention: Vec<Attention>,
    /// The place of the draft's own group.
    pub answer: Option<usize>,
}

impl<'a> Cases<'a> {
    pub(crate) fn replay(
        history: &'a History,
        encoded: &'a Encoded,
        random: &mut Random,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let end = history.reports.len();
        let duplicates: Vec<usize> = (history.held_out..end).filter(|&at| history.is_duplicate(at)).collect();
        let duplicates = &duplicates[duplicates.len().saturating_sub(MOST_DUPLICATES)..];
        let start = duplicates.first().map_or(end, |&at| at);
        let new: Vec<usize> = (start..end).filter(|&at| history.is_new(at)).collect();
        let weight_of_new = (new.len() as f32 / MOST_NEW as f32).max(1.0);
        let mut positions: Vec<usize> = new.sample(random, MOST_NEW).chain(duplicates).copied().collect();
        positions.sort_unstable();

        progress.begin("Replaying the history", positions.len());
        let cases = encoded.replay(&positions, |position, index| -> Result<Vec<Case>> {
            progress.advance(1);
            let is_duplicate = history.is_duplicate(position);
            let case = |query: &Query| Case {
                position,
                is_duplicate,
                weight: if is_duplicate { 1.0 } else { weight_of_new },
                candidates: shortlist(index, &history.groups, query),
            };
            let whole = &encoded.queries[position];
            let mut cases = vec![case(whole)];
            if whole.has_body() {
                let title = Draft { body: None, ..Draft::from(&history.reports[position]) };
                cases.push(case(&block_on(encoded.reader.query(&title))?));
            }
            Ok(cases)
        });
        let mut cases: Vec<Case> =
            cases.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        cases.retain(|case| !case.candidates.is_empty());
        Ok(Self { cases, history, reader: &encoded.reader })
    }

    /// The place of the draft's own group among `candidates`.
    pub(super) fn answer<'b>(
        &self,
        case: &Case,
        candidates: impl IntoIterator<Item = &'b Candidate>,
    ) -> Option<usize> {
        candidates.into_iter().position(|it| self.history.same_group(it.closest, case.position))
    }

    /// Screens every case, and has the network attend to its best candidates.
    pub(super) fn attend(&self, ranker: &Ranker, progress: &dyn Progress) -> Result<Vec<Attended>> {
        progress.begin("Attending to the shortlists", self.cases.len());
        let title = |position: usize| self.history.texts[position].title.as_str();
        let attend = |case: &Case| {
            progress.advance(1);
            let (candidates, scores): (Vec<_>, Vec<_>) =
                ranker.screen(case.candidates.clone()).into_iter().unzip();
            let titles: Vec<&str> = candidates.iter().take(ATTENDED).map(|it| title(it.closest)).collect();
            let attention = block_on(self.reader.attend(title(case.position), &titles))?;
            Ok(Attended { scores, attention, answer: self.answer(case, &candidates) })
        };
        self.cases.par_iter().map(attend).collect()
    }
}
