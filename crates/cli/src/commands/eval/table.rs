use dejabug_trainer::evaluation::{Evaluation, Run};
use dejabug_trainer::figures::{Estimate, Figures, Warnings};

pub const COLUMNS: [&str; 5] = ["recall@1", "recall@5", "recall@10", "MRR", "caught"];
pub const LEGEND: &str = "Each figure has its 95% interval. recall@k: duplicates with the original \
    in the first k.\ncaught: duplicates with it in the first three, where 5% of new reports would be warned.";

pub fn render(evaluation: &Evaluation) -> String {
    let row = |name: &str, cells: [String; 5]| {
        format!("  {name:18}{}", cells.map(|cell| format!("{cell:18}")).join(" ").trim_end())
    };
    let mut lines = vec![super::introduction(evaluation)];
    for (heading, runs) in super::sections(evaluation) {
        lines.extend([String::new(), heading, row("", COLUMNS.map(String::from))]);
        lines.extend(runs.iter().map(|run| row(run.detector, cells(&run.figures))));
        lines.extend(honesty(runs).into_iter().map(|(what, figure)| format!("  {what:36}{figure}")));
    }
    lines.extend([String::new(), LEGEND.to_owned()]);
    lines.join("\n")
}

/// Under [`COLUMNS`].
pub fn cells(it: &Figures) -> [String; 5] {
    [it.recall_1, it.recall_5, it.recall_10, it.mrr, it.caught].map(percent)
}

/// How dejabug's own warnings and lists fared, each figure with what it counts.
pub fn honesty(runs: &[Run]) -> Vec<(&'static str, String)> {
    let rows = |it: &Warnings| {
        [
            ("Duplicates rightly warned", it.warned),
            ("New reports warned (false alarms)", it.false_alarms),
            ("Warnings that were right", it.precision),
            ("Duplicates shown their original", it.shown_recall),
            ("Right first matches not shown", it.hidden),
            ("New reports shown a list", it.needless_lists),
            ("Calibration error", it.calibration_error),
        ]
    };
    runs[0].figures.warnings.iter().flat_map(rows).map(|(what, figure)| (what, percent(figure))).collect()
}

fn percent(estimate: Estimate) -> String {
    format!("{estimate:4.1}")
}
