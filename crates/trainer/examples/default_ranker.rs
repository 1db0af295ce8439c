//! Fits the default ranker. `scripts/fit-default-ranker` runs it.
//!
//! Usage: `default_ranker OUT REPORT_FILE...`, a file for each tracker.

use std::error::Error;

use dejabug_trainer::{Options, Teacher, fit_default_ranker};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (out, files) = arguments.split_first().ok_or("usage: default_ranker OUT REPORT_FILE...")?;
    let trackers = files
        .iter()
        .map(|file| dejabug_trackers::read(&[file], &Default::default()).map(|it| it.reports))
        .collect::<Result<Vec<_>, _>>()?;
    let options = Options { teacher: Some(Teacher::DEFAULT.to_owned()), ..Options::default() };
    Ok(std::fs::write(out, fit_default_ranker(&trackers, &options, &())?)?)
}
