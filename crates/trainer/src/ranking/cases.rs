use dejabug_core::Draft;
use dejabug_core::model::Reader;
use dejabug_core::rank::{Candidate, Ranker, Screened, Signal, shortlist};
use pollster::block_on;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::lagging::Lagging;
use crate::encoded::{Encoded, replay};
use crate::history::History;
use crate::{Progress, Random, Result};

/// Duplicates that are replayed, from the newest.
const MOST_DUPLICATES: usize = 2500;
/// New reports that are replayed. They stand for all those of the same period.
const MOST_NEW: usize = 2500;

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
    reader: &'a Reader,
    without: Option<Signal>,
}

impl<'a> Cases<'a> {
    /// Each report with a body gives two cases, since a title is typed first and must work alone.
    pub fn replay(
        history: &'a History,
        encoded: &'a Encoded,
        without: Option<Signal>,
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
        let cases = replay(
            &encoded.entries,
            &positions,
            |at| at,
            |position, index| {
                progress.advance(1);
                let is_duplicate = history.groups.has_earlier(position);
                let case = |draft: Draft, is_whole| {
                    let query = block_on(encoded.reader.query(&index.respell(draft)))?;
                    let candidates =
                        shortlist(index, lagging.at(position).unwrap_or(&history.groups), &query, without);
                    let weight = if is_duplicate { 1.0 } else { weight_of_new };
                    Ok(Case {
                        position,
                        has_body: query.has_body(),
                        title: query.text.title,
                        is_whole,
                        is_duplicate,
                        weight,
                        candidates,
                    })
                };
                let draft = Draft::from(&history.reports[position]);
                let title_only =
                    encoded.queries[position].has_body().then(|| case(draft.clone().title_only(), false));
                title_only.into_iter().chain([case(draft, true)]).collect::<Result<Vec<Case>>>()
            },
        )?;
        let cases = cases.into_iter().flatten().filter(|case| !case.candidates.is_empty()).collect();
        Ok(Self { cases, history, reader: &encoded.reader, without })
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
            let mut screened = ranker.screen(case.candidates.clone());
            if self.without != Some(Signal::Attention) {
                let titles: Vec<&str> =
                    screened.leaders().map(|at| self.history.texts[at].title.as_str()).collect();
                screened.attention = block_on(self.reader.attend(&case.title, &titles))?;
            }
            Ok(screened)
        };
        self.cases.par_iter().map(screen).collect()
    }
}
