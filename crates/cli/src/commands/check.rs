use std::io::{self, BufWriter, Write, stdout};
use std::path::Path;

use anyhow::Result;
use dejabug_core::{CheckResult, Draft, Match};
use pollster::block_on;
use serde::Serialize;

use crate::folder;
use crate::terminal::{printable, status_suffix};

pub fn check(bundle: &Path, draft: &Draft, json: bool) -> Result<()> {
    let (detector, opinion) = folder::open(bundle)?;
    let result = block_on(detector.check_with(&opinion, draft))?;
    if json {
        writeln!(stdout(), "{}", serde_json::to_string(&result)?)?;
    } else {
        describe(&result, &mut stdout().lock())?;
    }
    Ok(())
}

pub fn replay(bundle: &Path, reports: &Path, title_only: bool) -> Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        id: &'a str,
        #[serde(flatten)]
        result: CheckResult,
    }

    let (mut detector, opinion) = folder::open(bundle)?;
    let mut out = BufWriter::new(stdout().lock());
    for report in dejabug_trackers::read(&[reports], &Default::default())?.reports {
        let draft = Draft::from(&report);
        let result =
            block_on(detector.check_with(&opinion, &if title_only { draft.title_only() } else { draft }))?;
        writeln!(out, "{}", serde_json::to_string(&Line { id: &report.id, result })?)?;
        block_on(detector.add(&report))?;
    }
    Ok(out.flush()?)
}

/// Prints what the form would show.
fn describe(result: &CheckResult, out: &mut impl Write) -> io::Result<()> {
    let heading = match (result.warn, result.shown) {
        (true, _) => "This has likely been reported before:",
        (false, 0) => "No similar reports.",
        (false, _) => "Similar reports:",
    };
    writeln!(out, "{heading}")?;
    let shown = &result.matches[..result.shown];
    let id_width = shown.iter().map(|it| it.report.id.chars().count()).max().unwrap_or(0);
    for Match { report, probability, .. } in shown {
        let (id, title, status) = (&report.id, &report.title, status_suffix(report.status));
        let row = format!("{:>4.0}%  {id:id_width$}  {title}{status}", 100.0 * probability);
        writeln!(out, "{}", printable(&row))?;
    }
    if let Some(name) = &result.topic_name {
        writeln!(out, "Topic: {}", printable(name))?;
    }
    Ok(())
}
