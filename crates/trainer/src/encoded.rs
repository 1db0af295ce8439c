use dejabug_core::index::{Entry, Index};
use dejabug_core::model::{Query, Reader};
use dejabug_core::{Draft, Report};
use pollster::block_on;
use rayon::prelude::*;

use crate::{Progress, Result};

const BATCH: usize = 32;
/// Each thread of a replay holds an index of its own.
const MOST_REPLAY_THREADS: usize = 4;

/// Reports as one reader sees them, by position.
pub struct Encoded {
    pub reader: Reader,
    pub queries: Vec<Query>,
    pub entries: Vec<Entry>,
}

impl Encoded {
    pub fn new(reports: &[Report], reader: Reader, progress: &dyn Progress) -> Result<Self> {
        progress.begin("Encoding the reports", reports.len());
        let encode = |reports: &[Report]| {
            progress.advance(reports.len());
            block_on(reader.encode(&reports.iter().map(Draft::from).collect::<Vec<_>>()))
        };
        let batches: Vec<_> = reports.par_chunks(BATCH).map(encode).collect::<Result<_, _>>()?;
        let queries: Vec<Query> = batches.into_iter().flatten().collect();
        let entries = reports.iter().zip(&queries).map(|(report, query)| Entry::new(report, query)).collect();
        Ok(Self { reader, queries, entries })
    }
}

/// Calls `visit` for each of the ascending `positions` with an index of the first
/// `indexed(position)` entries.
pub fn replay<T: Send>(
    entries: &[Entry],
    positions: &[usize],
    indexed: impl Fn(usize) -> usize + Sync,
    visit: impl Fn(usize, &Index) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let share = positions.len().div_ceil(rayon::current_num_threads().min(MOST_REPLAY_THREADS)).max(1);
    let replay_share = |positions: &[usize]| {
        let mut index = Index::default();
        let visit_next = |&position: &usize| {
            while index.positions().end < indexed(position) {
                index.push(entries[index.positions().end].clone());
            }
            visit(position, &index)
        };
        positions.iter().map(visit_next).collect::<Vec<_>>()
    };
    positions.par_chunks(share).flat_map_iter(replay_share).collect()
}
