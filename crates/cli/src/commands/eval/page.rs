//! The evaluation as one HTML page that loads nothing. It holds no text from any report.

use dejabug_trainer::evaluation::{Evaluation, Run};

use super::table;

const STYLE: &str = include_str!("page.css");
const OPENING: &str = "<!doctype html><html lang=en><meta charset=utf-8>\
    <meta name=viewport content='width=device-width'><title>dejabug on this tracker</title>";
/// The plotting area of a chart, in its own units.
const SIDE: f64 = 200.0;

/// A chart's lines, each a list of points. A line's number picks its colour.
type Lines = Vec<Vec<(f64, f64)>>;

/// Whether a file with this first line is such a page.
pub fn is_own(first_line: &[u8]) -> bool {
    first_line.starts_with(OPENING.as_bytes())
}

pub fn render(evaluation: &Evaluation) -> String {
    let sections: String =
        super::sections(evaluation).map(|(heading, runs)| section(&heading, runs)).collect();
    format!(
        "{OPENING}<style>{STYLE}</style>\
         <h1>dejabug on this tracker</h1><p>{}<p class=note>{}{sections}</html>\n",
        super::introduction(evaluation),
        table::LEGEND
    )
}

fn section(heading: &str, runs: &[Run]) -> String {
    let columns = table::COLUMNS.map(|name| format!("<th>{name}")).concat();
    let row = |(number, run): (usize, &Run)| {
        let cells = table::cells(&run.figures).map(|cell| format!("<td>{cell}")).concat();
        format!("<tr><th><span class=line{number}>━</span> {}{cells}", run.detector)
    };
    let rows: String = runs.iter().enumerate().map(row).collect();
    let honesty: String = table::honesty(runs)
        .iter()
        .map(|(what, figure)| format!("<div><dt>{what}<dd>{figure}</div>"))
        .collect();

    let curves = |curve: fn(&Run) -> &[f64], first: u8| -> Lines {
        runs.iter().map(|run| (first..).map(f64::from).zip(curve(run).iter().copied()).collect()).collect()
    };
    let bands = runs[0].figures.warnings.iter().flat_map(|it| &it.calibration_curve);
    let calibration = vec![bands.map(|band| (100.0 * band.stated, band.right.value)).collect()];
    let charts = [
        chart(
            "Originals found",
            "matches looked at",
            10.0,
            &curves(|run| &run.figures.recall_curve, 1),
            false,
        ),
        chart(
            "Duplicates caught",
            "% of new reports warned",
            20.0,
            &curves(|run| &run.figures.caught_curve, 0),
            false,
        ),
        chart("First match right", "% chance stated", 100.0, &calibration, true),
    ];
    format!(
        "<h2>{heading}</h2><div class=wide><table><tr><td>{columns}{rows}</table></div>\
         <div class=charts>{}</div><dl>{honesty}</dl>",
        charts.concat()
    )
}

/// Shares from 0 to 1 against a quantity from 0 to `right`.
fn chart(title: &str, quantity: &str, right: f64, lines: &Lines, diagonal: bool) -> String {
    let tick = |step: u8| {
        let (share, at) = (f64::from(step) / 5.0, f64::from(step) / 5.0 * SIDE);
        let (y, percent, value) = (SIDE - at, 100.0 * share, right * share);
        format!(
            "<path class=grid d='M0 {y}H{SIDE}'/><text x=-6 y={y} dy=3 text-anchor=end>{percent:.0}%</text>\
             <text x={at} y=214 text-anchor=middle>{value:.0}</text>"
        )
    };
    let line = |(number, points): (usize, &Vec<(f64, f64)>)| {
        let points: String =
            points.iter().map(|(x, y)| format!("{:.1},{:.1} ", x / right * SIDE, (1.0 - y) * SIDE)).collect();
        format!("<polyline class=line{number} points='{points}'/>")
    };
    format!(
        "<figure><figcaption>{title}</figcaption><svg viewBox='-36 -8 248 242' role=img aria-label='{title}, by {quantity}'>\
         {}{}{}<text x=100 y=230 text-anchor=middle>{quantity}</text></svg></figure>",
        (0..=5).map(tick).collect::<String>(),
        if diagonal { format!("<path class=grid d='M0 {SIDE}L{SIDE} 0'/>") } else { String::new() },
        lines.iter().enumerate().rev().map(line).collect::<String>(),
    )
}
