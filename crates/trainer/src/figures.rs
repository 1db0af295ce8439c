//! What a replay is summed up in.

use std::fmt::{self, Display};

use dejabug_core::rank::{MATCHES, WARNING_ROWS};
use serde::Serialize;

/// The share of new reports that may be warned when [`Figures::caught`] is measured.
const FALSE_ALARM_RATE: f64 = 0.05;
/// Answers in the first band of the calibration. Each further band has twice as many.
const FIRST_BAND: usize = 200;
/// Standard errors in half of a 95% interval.
const Z: f64 = 1.96;

/// How one replayed report fared.
#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub is_duplicate: bool,
    /// The place, from one, of its own group among the matches.
    pub rank: Option<usize>,
    /// The first match's probability, or a baseline's score.
    pub confidence: f32,
    pub shown: usize,
    pub warn: bool,
}

impl Outcome {
    /// From its matches, each with whether it is of the draft's group and with its probability.
    pub fn new(
        is_duplicate: bool,
        matches: impl Iterator<Item = (bool, f32)>,
        shown: usize,
        warn: bool,
    ) -> Self {
        let mut matches = matches.peekable();
        let confidence = matches.peek().map_or(0.0, |first| first.1);
        Self {
            is_duplicate,
            rank: matches.position(|it| it.0).map(|place| place + 1),
            confidence,
            shown,
            warn,
        }
    }

    pub fn within(&self, rows: usize) -> bool {
        self.rank.is_some_and(|rank| rank <= rows)
    }
}

/// A measured value between 0 and 1, with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// What was measured; zero if there was nothing to measure.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
    #[serde(skip)]
    count: usize,
}

/// Such as `80% (49–94)`. A width is that of the first number, and a precision that of all three.
impl Display for Estimate {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.count == 0 {
            return out.write_str("none to count");
        }
        let (width, decimals) = (out.width().unwrap_or(0), out.precision().unwrap_or(0));
        let [value, low, high] = [self.value, self.low, self.high].map(|it| 100.0 * it);
        write!(out, "{value:width$.decimals$}% ({low:.decimals$}–{high:.decimals$})")
    }
}

impl Estimate {
    /// The share of the outcomes for which `holds`, with Wilson's interval.
    fn share(outcomes: &[&Outcome], holds: impl Fn(&Outcome) -> bool) -> Self {
        let (hits, count) = (outcomes.iter().filter(|it| holds(it)).count() as f64, outcomes.len() as f64);
        let value = hits / count.max(1.0);
        let centre = (hits + Z * Z / 2.0) / (count + Z * Z);
        let margin = Z * (hits * (1.0 - value) + Z * Z / 4.0).sqrt() / (count + Z * Z);
        Self::around(value, centre, margin, outcomes.len())
    }

    /// The mean of `measure`, with the normal interval.
    fn mean(outcomes: &[&Outcome], measure: impl Fn(&Outcome) -> f64) -> Self {
        let count = outcomes.len().max(1) as f64;
        let value = outcomes.iter().map(|it| measure(it)).sum::<f64>() / count;
        let squares: f64 = outcomes.iter().map(|it| (measure(it) - value).powi(2)).sum();
        Self::around(value, value, Z * (squares / count / (count - 1.0).max(1.0)).sqrt(), outcomes.len())
    }

    fn around(value: f64, centre: f64, margin: f64, count: usize) -> Self {
        Self { value, low: (centre - margin).max(0.0), high: (centre + margin).min(1.0), count }
    }
}

/// How well a detector finds the originals of duplicates.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    /// Duplicates that were replayed.
    pub duplicates: usize,
    /// The share of them whose original came first.
    #[serde(rename = "recall@1")]
    pub recall_1: Estimate,
    /// The share whose original was among the first five.
    #[serde(rename = "recall@5")]
    pub recall_5: Estimate,
    /// The share whose original was among the first ten.
    #[serde(rename = "recall@10")]
    pub recall_10: Estimate,
    /// The mean of one over the original's place, with zero past the tenth.
    pub mrr: Estimate,
    /// The share with the original in the first three, at the confidence that one new report in
    /// twenty exceeds.
    pub caught: Estimate,
    /// Recall at each place from one to ten.
    pub recall_curve: Vec<f64>,
    /// What `caught` would be at each whole percentage of false alarms from 0 to 20.
    pub caught_curve: Vec<f64>,
    /// None for a baseline, which has no warning and no probabilities.
    #[serde(flatten)]
    pub warnings: Option<Warnings>,
}

/// How honest a detector's warnings, lists and its probabilities are.
#[derive(Clone, Debug, Serialize)]
pub struct Warnings {
    /// The share of duplicates that were warned, with the original in the first three.
    pub warned: Estimate,
    /// The share of new reports that were warned.
    pub false_alarms: Estimate,
    /// The share of warnings that were right.
    pub precision: Estimate,
    /// The share of duplicates whose original was shown.
    pub shown_recall: Estimate,
    /// The share of new reports that got a list.
    pub needless_lists: Estimate,
    /// The mean number of rows that a new report got.
    pub needless_rows: f64,
    /// The share of the duplicates with a right first match that were shown nothing.
    pub hidden: Estimate,
    /// The largest gap, over the bands, between the stated probability and the rate of hits.
    pub calibration_error: Estimate,
    /// The answers in bands, surest first.
    pub calibration_curve: Vec<Band>,
}

/// Answers whose first matches had similar probabilities.
#[derive(Clone, Debug, Serialize)]
pub struct Band {
    /// Their mean probability.
    pub stated: f64,
    /// How often the first match was right.
    pub right: Estimate,
}

impl Figures {
    /// The figures of a baseline.
    pub(crate) fn of_ranking(outcomes: &[Outcome]) -> Self {
        let (duplicates, mut new): (Vec<&Outcome>, Vec<&Outcome>) =
            outcomes.iter().partition(|it| it.is_duplicate);
        new.sort_by(|a, b| a.confidence.total_cmp(&b.confidence));
        let recall = |rows| Estimate::share(&duplicates, |it| it.within(rows));
        let caught = |false_alarms: f64| {
            let bar = new.get((new.len() as f64 * (1.0 - false_alarms)) as usize).or(new.last());
            Estimate::share(&duplicates, |it| {
                it.within(WARNING_ROWS) && bar.is_none_or(|bar| it.confidence > bar.confidence)
            })
        };
        Self {
            duplicates: duplicates.len(),
            recall_1: recall(1),
            recall_5: recall(5),
            recall_10: recall(10),
            mrr: Estimate::mean(&duplicates, |it| it.rank.map_or(0.0, |rank| 1.0 / rank as f64)),
            caught: caught(FALSE_ALARM_RATE),
            recall_curve: (1..=MATCHES).map(|rows| recall(rows).value).collect(),
            caught_curve: (0..=20).map(|percent| caught(f64::from(percent) / 100.0).value).collect(),
            warnings: None,
        }
    }

    /// The figures of dejabug.
    pub(crate) fn of_detector(outcomes: &[Outcome]) -> Self {
        let (duplicates, new): (Vec<&Outcome>, Vec<&Outcome>) =
            outcomes.iter().partition(|it| it.is_duplicate);
        let warnings: Vec<&Outcome> = outcomes.iter().filter(|it| it.warn).collect();
        let first: Vec<&Outcome> = duplicates.iter().copied().filter(|it| it.within(1)).collect();
        let calibration_curve = bands(outcomes);
        let gaps = calibration_curve.iter().map(|Band { stated, right }| {
            let gap = (stated - right.value).abs();
            Estimate::around(gap, gap, (right.high - right.low) / 2.0, right.count)
        });
        let warnings = Warnings {
            warned: Estimate::share(&duplicates, |it| it.warn && it.within(WARNING_ROWS)),
            false_alarms: Estimate::share(&new, |it| it.warn),
            precision: Estimate::share(&warnings, |it| it.within(WARNING_ROWS)),
            shown_recall: Estimate::share(&duplicates, |it| it.within(it.shown)),
            needless_lists: Estimate::share(&new, |it| it.shown > 0),
            needless_rows: new.iter().map(|it| it.shown as f64).sum::<f64>() / new.len().max(1) as f64,
            hidden: Estimate::share(&first, |it| it.shown == 0),
            calibration_error: gaps
                .max_by(|a, b| a.value.total_cmp(&b.value))
                .unwrap_or(Estimate::around(0.0, 0.0, 1.0, 0)),
            calibration_curve,
        };
        Self { warnings: Some(warnings), ..Self::of_ranking(outcomes) }
    }
}

fn bands(outcomes: &[Outcome]) -> Vec<Band> {
    let mut surest_first: Vec<&Outcome> = outcomes.iter().collect();
    surest_first.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    let (mut rest, mut bands) = (&surest_first[..], Vec::new());
    while !rest.is_empty() {
        let size = FIRST_BAND << bands.len();
        let band;
        (band, rest) = rest.split_at(if rest.len() >= 2 * size { size } else { rest.len() });
        let stated = Estimate::mean(band, |it| it.confidence.into()).value;
        bands.push(Band { stated, right: Estimate::share(band, |it| it.within(1)) });
    }
    bands
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(rank: Option<usize>, is_duplicate: bool, confidence: f32) -> Outcome {
        Outcome { is_duplicate, rank, confidence, shown: 1, warn: confidence > 0.4 }
    }

    #[test]
    fn a_share_has_wilsons_interval() {
        let outcomes: Vec<Outcome> = (0..10).map(|at| outcome((at < 8).then_some(1), true, 0.0)).collect();
        assert_eq!(format!("{:.2}", Figures::of_ranking(&outcomes).recall_1), "80.00% (49.02–94.33)");
    }

    #[test]
    fn an_estimate_tells_when_there_was_nothing_to_count() {
        let texts = |is_duplicate, confidence| {
            let figures = Figures::of_detector(&[outcome(None, is_duplicate, confidence)]);
            [figures.mrr, figures.warnings.unwrap().precision].map(|it| it.to_string())
        };
        assert_eq!(texts(true, 0.0)[1], "none to count");
        assert_eq!(texts(false, 1.0), ["none to count", "0% (0–79)"]);
    }

    #[test]
    fn each_figure_counts_what_it_says() {
        let duplicates = [(Some(1), 0.75), (Some(2), 0.25), (Some(4), 0.5), (None, 0.0)];
        let mut outcomes = duplicates.map(|(rank, confidence)| outcome(rank, true, confidence)).to_vec();
        outcomes.extend([outcome(None, false, 0.5), outcome(None, false, 0.0)]);

        let figures = Figures::of_detector(&outcomes);
        let ranking = [figures.recall_1, figures.recall_5, figures.mrr, figures.caught];
        assert_eq!(ranking.map(|it| it.value), [0.25, 0.75, 1.75 / 4.0, 0.25]);
        let it = figures.warnings.unwrap();
        let warnings = [it.warned, it.false_alarms, it.precision, it.shown_recall, it.calibration_error];
        assert_eq!(warnings.map(|it| it.value), [0.25, 0.5, 1.0 / 3.0, 0.25, 1.0 / 6.0]);
    }
}
