use std::collections::HashMap;

use dejabug_core::bundle::{self, Bundle};
use dejabug_core::index::Entry;
use dejabug_core::{Draft, Groups, Report, Status};
use pollster::block_on;
use serde::Serialize;

use super::{News, Shelf};
use crate::encoded::replay;
use crate::{Progress, Result};

/// An open report, and the report that it may duplicate.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "the fields are those of a match, for each of the two")]
pub struct Suspect {
    pub probability: f32,
    pub id: String,
    pub title: String,
    pub url: Option<String>,
    pub original_id: String,
    pub original_title: String,
    pub original_url: Option<String>,
    pub original_status: Option<Status>,
}

/// Checks each open report of the news that has no link against the reports before it, as its
/// reporter would have. Returns those that would have been warned, or shown a match of at least this
/// probability, likeliest first.
pub fn scan(bundle: &Bundle, news: News, least: f32, progress: &dyn Progress) -> Result<Vec<Suspect>> {
    let mut shelf = Shelf::open(bundle)?;
    shelf.apply(news, progress)?;
    let (entries, ledger): (Vec<Entry>, _) = (shelf.entries().cloned().collect(), shelf.ledger());
    let (model, groups) = (&shelf.model, Groups::new(&ledger));

    let opinion = bundle::opinion::open(&bundle.opinion)?;

    let open = news
        .reports
        .iter()
        .filter(|it| it.status.is_none_or(|status| status == Status::Open) && it.duplicate_of.is_empty());
    let open: HashMap<&String, &Report> = open.map(|it| (&it.id, it)).collect();
    let positions: Vec<usize> = (0..entries.len()).filter(|&at| open.contains_key(&entries[at].id)).collect();
    progress.begin("Checking the open reports", positions.len());
    let suspects = replay(
        &entries,
        &positions,
        |at| at,
        |at, index| {
            progress.advance(1);
            let entry = &entries[at];
            let query = block_on(model.reader.query(&index.respell(Draft::from(open[&entry.id]))))?;
            let verdict =
                block_on(model.ranker.rank((&model.reader, &opinion), index, &groups, &query, None))?;
            let shown = verdict.matches[..verdict.shown].iter().enumerate();
            let mut likely =
                shown.filter(|(rank, it)| it.1 >= least || (verdict.warn && *rank == 0)).map(|(_, &it)| it);
            Ok(likely.find(|it| !groups.are_joined(it.0, at)).map(|(closest, probability)| {
                let original = groups.original(closest);
                Suspect {
                    probability,
                    id: entry.id.clone(),
                    title: entry.title.clone(),
                    url: entry.url.clone(),
                    original_id: entries[original].id.clone(),
                    original_title: entries[original].title.clone(),
                    original_url: entries[original].url.clone(),
                    original_status: ledger.statuses[original],
                }
            }))
        },
    )?;
    let mut suspects: Vec<Suspect> = suspects.into_iter().flatten().collect();
    suspects.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    Ok(suspects)
}
