//! Sets where a list is shown, and where a warning.

use dejabug_core::rank::{Cutoffs, MOST_SHOWN, Thresholds, WARNING_ROWS};

use super::Judged;

/// The share of warnings that should be right: one in three, and a margin for the future.
const PRECISION: f32 = 0.42;
/// The share of new reports that may be warned: one in twenty, less such a margin.
const FALSE_ALARMS: f32 = 0.03;
/// However right the other warnings are, none is given at a lower chance...
const LEAST_WARNING_CHANCE: f32 = 0.18;
/// ...and however wrong, this is the most that precision asks for.
const MOST_WARNING_CHANCE: f32 = 0.45;
/// The share of the originals in the first five that may go unshown, for fewer needless lists.
const UNSHOWN: f32 = 0.05;
/// Replayed drafts that it takes to measure a share.
const FEWEST_DRAFTS: usize = 40;

/// The thresholds that the replayed history bears out.
pub fn choose(replayed: &[Judged]) -> Thresholds {
    let cutoffs = |has_body: bool, usual: Cutoffs| {
        let drafts: Vec<&Judged> = replayed.iter().filter(|it| it.case.has_body == has_body).collect();
        let show = list_bar(&drafts);
        // Without links enough for a list, every warning would look wrong.
        let warn = show.map_or(usual.warn, |_| precise_bar(&drafts));
        Cutoffs { show: show.unwrap_or(usual.show), warn: warn.max(quiet_bar(&drafts).unwrap_or(0.0)) }
    };
    let usual = Thresholds::default();
    Thresholds { title: cutoffs(false, usual.title), whole: cutoffs(true, usual.whole) }
}

/// The highest bar that still shows nearly every original.
fn list_bar(drafts: &[&Judged]) -> Option<f32> {
    let found = drafts.iter().filter(|it| it.outcome.within(MOST_SHOWN));
    quantile(found.map(|it| it.ranking.chance(MOST_SHOWN)), UNSHOWN)
}

/// The lowest bar that spares nearly every new report a warning.
fn quiet_bar(drafts: &[&Judged]) -> Option<f32> {
    let new = drafts.iter().filter(|it| !it.case.is_duplicate);
    quantile(new.map(|it| it.ranking.chance(WARNING_ROWS)), 1.0 - FALSE_ALARMS)
}

/// The lowest bar above which enough warnings are right. A warning counts half by whether it was
/// right and half by its chance, since a few dozen outcomes alone are mostly luck.
fn precise_bar(drafts: &[&Judged]) -> f32 {
    let mut surest_first: Vec<(f32, &Judged)> =
        drafts.iter().map(|&it| (it.ranking.chance(WARNING_ROWS), it)).collect();
    surest_first.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut right, mut warned, mut bar) = (0.0, 0.0, MOST_WARNING_CHANCE);
    for (chance, it) in surest_first.into_iter().take_while(|&(chance, _)| chance >= LEAST_WARNING_CHANCE) {
        right += it.case.weight * (chance + f32::from(it.outcome.within(WARNING_ROWS))) / 2.0;
        warned += it.case.weight;
        if right >= PRECISION * warned {
            bar = chance.min(bar);
        }
    }
    bar
}

fn quantile(values: impl Iterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    (values.len() >= FEWEST_DRAFTS).then(|| values[(values.len() as f32 * share) as usize])
}
