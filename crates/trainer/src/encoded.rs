use std::borrow::Borrow;

use dejabug_core::index::{Entry, Index};
use dejabug_core::model::{Query, Reader};
use dejabug_core::topics::{Topic, nearest_topic};
use dejabug_core::{Draft, Model, Report};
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
        let (queries, entries) = encode(reports, &reader, progress)?;
        Ok(Self { reader, queries, entries })
    }
}

/// The entries of reports for the index of a finished model.
pub fn entries(reports: &[&Report], model: &Model, progress: &dyn Progress) -> Result<Vec<Entry>> {
    let (queries, mut entries) = encode(reports, &model.reader, progress)?;
    file_under(&model.topics, &mut entries, &queries);
    Ok(entries)
}

/// Gives each entry that has any words its topic.
pub fn file_under(topics: &[Topic], entries: &mut [Entry], queries: &[Query]) {
    let worded = entries.par_iter_mut().zip(queries).filter(|(entry, _)| !entry.terms.is_empty());
    worded.for_each(|(entry, query)| entry.topic = nearest_topic(topics, &query.topic_vector));
}

fn encode(
    reports: &[impl Borrow<Report> + Sync],
    reader: &Reader,
    progress: &dyn Progress,
) -> Result<(Vec<Query>, Vec<Entry>)> {
    progress.begin("Encoding the reports", reports.len());
    let batches = reports.par_chunks(BATCH).map(|reports| {
        progress.advance(reports.len());
        block_on(
            reader.encode(&reports.iter().map(|report| Draft::from(report.borrow())).collect::<Vec<_>>()),
        )
    });
    let queries: Vec<Query> = batches.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
    let entries =
        reports.iter().zip(&queries).map(|(report, query)| Entry::new(report.borrow(), query)).collect();
    Ok((queries, entries))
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
