//! What a detector can tell of its tracker without a draft.

use std::cmp::Reverse;

use dejabug_report::Listing;
use jiff::Timestamp;
use serde::Serialize;

use super::Detector;
use crate::Atlas;
use crate::topics::Topic;

/// The equal stretches into which a trend cuts the history.
const PERIODS: usize = 24;
const MOST_DUPLICATED: usize = 5;

/// A topic, as the index has it now.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct TopicSummary {
    /// Its first words.
    pub name: String,
    /// The words that set it apart, most telling first.
    pub words: Vec<String>,
    /// How many reports it has.
    pub size: usize,
    /// How many it got in each equal stretch of the history: of time, or without dates of reports.
    pub trend: Vec<usize>,
    /// Its originals with the most duplicates.
    pub most_duplicated: Vec<Listing>,
}

impl Detector {
    /// The topics, by number.
    pub fn topics(&self) -> Vec<TopicSummary> {
        let (positions, span) = (self.index.positions(), self.span());
        let period = |at: usize| {
            let done = match (span, self.index.entry(at).created) {
                (Some([first, last]), Some(time)) => {
                    time.duration_since(first).as_secs_f64() / last.duration_since(first).as_secs_f64()
                }
                _ => (at - positions.start) as f64 / positions.len() as f64,
            };
            ((done * PERIODS as f64) as usize).min(PERIODS - 1)
        };
        let summary = |(number, (topic, members)): (usize, (&Topic, Vec<usize>))| {
            let mut trend = vec![0; PERIODS];
            members.iter().for_each(|&at| trend[period(at)] += 1);
            let reported = |at: &usize| self.groups.members(at).len();
            let mut originals: Vec<usize> = members
                .iter()
                .copied()
                .filter(|at| reported(at) > 1 && self.groups.original(*at) == *at)
                .collect();
            originals.sort_by_key(|at| Reverse((reported(at), *at)));
            TopicSummary {
                name: topic.name(number),
                words: topic.words.clone(),
                size: members.len(),
                trend,
                most_duplicated: originals.iter().take(MOST_DUPLICATED).map(|&at| self.listing(at)).collect(),
            }
        };
        self.model().topics.iter().zip(self.members_by_topic()).enumerate().map(summary).collect()
    }

    /// When the oldest and the newest report were filed.
    pub fn span(&self) -> Option<[Timestamp; 2]> {
        let first = self.index.positions().find_map(|at| self.index.entry(at).created)?;
        Some([first, self.index.newest()?]).filter(|[first, last]| first < last)
    }

    /// The map of the reports.
    pub fn atlas(&self) -> Atlas {
        Atlas::new(&self.index, &self.members_by_topic())
    }

    /// The report that is this point of the map.
    pub fn report_at(&self, point: usize) -> Option<Listing> {
        self.index.positions().nth(point).map(|at| self.listing(at))
    }

    /// The report with this id, in any letter case, and then the others of its duplicate group.
    pub fn group(&self, id: &str) -> Vec<Listing> {
        let present = self.index.positions();
        let Some(found) = present.clone().find(|&at| self.index.entry(at).id.eq_ignore_ascii_case(id)) else {
            return Vec::new();
        };
        let others = self.groups.members(&found).iter().filter(|&at| *at != found && present.contains(at));
        [&found].into_iter().chain(others).map(|&at| self.listing(at)).collect()
    }

    fn members_by_topic(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.model().topics.len()];
        for at in self.index.positions() {
            if let Some(members) =
                self.index.entry(at).topic.and_then(|topic| members.get_mut(usize::from(topic)))
            {
                members.push(at);
            }
        }
        members
    }
}
