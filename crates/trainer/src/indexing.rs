//! A detector of the whole history, and walks through its past.

use dejabug_core::encoder::{Encoder, Query};
use dejabug_core::filing::Filing;
use dejabug_core::index::Entry;
use dejabug_core::ledger::Ledger;
use dejabug_core::rank::{Ranker, Thresholds};
use dejabug_core::{Detector, Model, Past};
use dejabug_report::{Draft, Report};
use pollster::block_on;
use rayon::prelude::*;

use crate::{Progress, Result};

const BATCH: usize = 32;
/// Each thread of a walk holds an index of its own.
const MOST_THREADS: usize = 4;

/// Reports as one encoder sees them.
pub struct Indexed {
    /// It can shortlist, and has neither a fitted ranker nor topics yet.
    pub detector: Detector,
    /// By position.
    pub queries: Vec<Query>,
}

impl Indexed {
    pub fn new(
        reports: &[Report],
        encoder: Encoder,
        filing: Filing,
        progress: &dyn Progress,
    ) -> Result<Self> {
        progress.begin("Encoding the reports", reports.len());
        let batches = reports.par_chunks(BATCH).map(|reports| {
            progress.advance(reports.len());
            block_on(encoder.encode(&reports.iter().map(Draft::from).collect::<Vec<_>>()))
        });
        let queries: Vec<Query> = batches.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
        let entry = |(report, query)| {
            let mut entry = Entry::new(report, query);
            entry.read_comments(report, None, &encoder.template);
            entry
        };
        let (entries, ledger) =
            (reports.par_iter().zip(&queries).map(entry).collect(), Ledger::of(reports, &filing));
        let model =
            Model { encoder, ranker: Ranker::blank(Thresholds::default()), topics: Vec::new(), filing };
        Ok(Self { detector: Detector::new(model, ledger, entries)?, queries })
    }
}

/// How many of a walk's steps each thread takes.
pub fn share(steps: usize) -> usize {
    steps.div_ceil(rayon::current_num_threads().min(MOST_THREADS)).max(1)
}

/// Calls `visit` for each of the ascending `positions`, on all cores, with a past that has not passed it.
pub fn walk<T: Send>(
    detector: &Detector,
    positions: &[usize],
    visit: impl Fn(usize, &mut Past) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let walk_share = |positions: &[usize]| {
        let mut past = Past::of(detector);
        positions.iter().map(|&position| visit(position, &mut past)).collect::<Vec<_>>()
    };
    positions.par_chunks(share(positions.len())).flat_map_iter(walk_share).collect()
}
