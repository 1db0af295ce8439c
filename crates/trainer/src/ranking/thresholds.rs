//! Sets where a row is shown, and where a warning, by how often a new report may be bothered.

use dejabug_core::rank::{FIRST_ROW_SHARE, MOST_SHOWN, Thresholds};

use super::Judged;
use crate::stage::Stage;

/// The rows that a new report may get on average: one and a half, less a margin for the future...
const NEEDLESS_ROWS: f32 = 1.3;
/// ...at a threshold within these bounds.
const ROW_BOUNDS: (f32, f32) = (0.003, 0.05);
/// The share of new reports that may be warned: one in twenty, less such a margin...
const FALSE_ALARMS: f32 = 0.028;
/// ...likewise.
const WARNING_BOUNDS: (f32, f32) = (0.1, 0.45);
/// The laxness from which false alarms cannot be counted at all.
const FULL_DOUBT: f32 = 0.3;
/// New reports that it takes to measure a share.
const FEWEST_DRAFTS: usize = 40;
/// With fewer than this, a handful of them could silence the warning, so they are trusted less.
const ENOUGH_DRAFTS: f32 = 400.0;

/// The thresholds that the replayed history bears out at every stage.
pub fn choose(replayed: &[Judged], laxness: f32, usual: Thresholds) -> Thresholds {
    let bar = |shares: &[f32], allowed: f32, (least, most): (f32, f32)| {
        let of_stage = |stage| {
            let new = replayed.iter().filter(|it| !it.case.is_duplicate && it.case.stage == stage);
            lowest_bar(&Vec::from_iter(new), shares, allowed)
        };
        let bars = [Stage::Title, Stage::Started, Stage::Full].into_iter().filter_map(of_stage);
        bars.reduce(f32::max).map(|bar| bar.clamp(least, most))
    };
    // False alarms are a reason to ask for more than usual only as far as they can be counted.
    let new = replayed.iter().filter(|it| !it.case.is_duplicate && it.case.stage == Stage::Full).count();
    let trust = (new as f32 / ENOUGH_DRAFTS).min(1.0) * (1.0 - laxness / FULL_DOUBT).max(0.0);
    let trusted = |bar: f32| bar.min(usual.warn + trust * (bar - usual.warn));
    let mut rows = [1.0; MOST_SHOWN];
    rows[0] = FIRST_ROW_SHARE;
    Thresholds {
        row: bar(&rows, NEEDLESS_ROWS, ROW_BOUNDS).unwrap_or(usual.row),
        warn: bar(&[1.0], FALSE_ALARMS, WARNING_BOUNDS).map_or(usual.warn, trusted),
        ..usual
    }
}

/// The bar that only so many of a draft's first matches clear on average, where each needs its share of it.
fn lowest_bar(drafts: &[&Judged], shares: &[f32], allowed: f32) -> Option<f32> {
    // A report without a link counts as far as it is likely new.
    let weight = |it: &Judged| {
        let duplicate: f32 = it.ranking.matches.iter().map(|it| it.1).sum();
        let new = (1.0 - duplicate).max(f32::EPSILON);
        it.case.weight * new / (new + it.case.unmarked * duplicate)
    };
    let chances = |it: &&Judged| {
        Vec::from_iter(it.ranking.matches.iter().zip(shares).map(|(row, share)| (row.1 / share, weight(it))))
    };
    let mut surest_first = Vec::from_iter(drafts.iter().flat_map(chances));
    surest_first.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut room = allowed * drafts.iter().map(|it| weight(it)).sum::<f32>();
    let first_too_many = surest_first.into_iter().find(|&(_, weight)| {
        room -= weight;
        room < 0.0
    });
    (drafts.len() >= FEWEST_DRAFTS).then_some(first_too_many.map_or(0.0, |it| it.0))
}
