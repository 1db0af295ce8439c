use dejabug_core::index::{Entry, Index};
use dejabug_core::model::{Query, Reader};
use dejabug_core::text::{Bag, Template, Text};
use dejabug_core::{Draft, Groups, Report, Status};
use pollster::block_on;
use rayon::prelude::*;

use crate::{Error, FEWEST_REPORTS, Progress, Result};

/// The share of the duplicates, from the oldest, whose links teach the network. The ranker is fitted
/// on the rest: on links that the network had seen, it would learn to trust the network too much.
const NETWORK_SHARE: f64 = 0.5;
const ENCODING_BATCH: usize = 32;

/// A tracker's reports, cleaned and grouped. Everything is indexed by position, oldest first.
pub struct History<'a> {
    pub reports: &'a [Report],
    pub template: Template,
    pub texts: Vec<Text>,
    pub terms: Vec<Bag>,
    pub groups: Groups,
    /// The position of the first report whose links are kept from the network.
    pub held_out: usize,
}

/// A history as one reader sees it.
pub struct Encoded {
    pub reader: Reader,
    pub queries: Vec<Query>,
    pub entries: Vec<Entry>,
}

impl<'a> History<'a> {
    pub fn new(reports: &'a [Report]) -> Result<Self> {
        let template = Template::learn(reports.iter().map(|report| report.body.as_str()));
        let texts: Vec<Text> = reports
            .par_iter()
            .map(|report| Text::clean(&report.title, &report.body, &template).titled())
            .collect();
        let terms: Vec<Bag> = texts.par_iter().map(Bag::of).collect();
        let found = terms.iter().filter(|terms| !terms.is_empty()).count();
        if found < FEWEST_REPORTS {
            return Err(Error::TooFewReports { found });
        }

        let mut history =
            Self { reports, template, texts, terms, groups: Groups::from_links(reports), held_out: 0 };
        let duplicates: Vec<usize> = (0..reports.len()).filter(|&at| history.is_duplicate(at)).collect();
        history.held_out =
            duplicates.get((duplicates.len() as f64 * NETWORK_SHARE) as usize).map_or(0, |&at| at);
        Ok(history)
    }

    /// The reports of the same group that came before the one at `position`.
    pub fn earlier_duplicates(&self, position: usize) -> Vec<usize> {
        self.groups.members(&position).iter().copied().filter(|&other| other < position).collect()
    }

    /// Whether the bug had been reported before.
    pub fn is_duplicate(&self, position: usize) -> bool {
        self.groups.members(&position).iter().any(|&other| other < position)
    }

    /// Whether the bug was new. A duplicate of an unknown or later report is neither.
    pub fn is_new(&self, position: usize) -> bool {
        let report = &self.reports[position];
        !self.is_duplicate(position)
            && report.duplicate_of.is_empty()
            && report.status != Some(Status::Duplicate)
    }

    pub fn same_group(&self, a: usize, b: usize) -> bool {
        self.groups.original(a) == self.groups.original(b)
    }

    pub fn encode(&self, reader: Reader, progress: &dyn Progress) -> Result<Encoded> {
        progress.begin("Encoding the reports", self.reports.len());
        let encode = |reports: &[Report]| {
            progress.advance(reports.len());
            block_on(reader.encode(&reports.iter().map(Draft::from).collect::<Vec<_>>()))
        };
        let batches: Vec<_> =
            self.reports.par_chunks(ENCODING_BATCH).map(encode).collect::<Result<_, _>>()?;
        let queries: Vec<Query> = batches.into_iter().flatten().collect();
        let entries =
            self.reports.iter().zip(&queries).map(|(report, query)| Entry::new(report, query)).collect();
        Ok(Encoded { reader, queries, entries })
    }
}

impl Encoded {
    /// Calls `visit` for each of the ascending `positions` with the index as it was just before.
    pub fn replay<T: Send>(&self, positions: &[usize], visit: impl Fn(usize, &Index) -> T + Sync) -> Vec<T> {
        // Each thread grows an index of its own, which costs far less than the searches in it.
        let share = positions.len().div_ceil(rayon::current_num_threads().min(4)).max(1);
        let replay_share = |positions: &[usize]| {
            let mut index = Index::default();
            let mut visit_next = |&position: &usize| {
                for entry in &self.entries[index.positions().end..position] {
                    index.push(entry.clone());
                }
                visit(position, &index)
            };
            positions.iter().map(&mut visit_next).collect::<Vec<T>>()
        };
        positions.par_chunks(share).flat_map_iter(replay_share).collect()
    }
}
