use std::io::{self, Write, stdout};
use std::path::Path;

use anyhow::Result;
use dejabug_report::{CheckResult, Draft, Match};
use jiff::Timestamp;
use pollster::block_on;

use crate::terminal::{id_width, printable, status_suffix};

pub fn check(bundle: &Path, title: String, body: String, json: bool) -> Result<()> {
    let (bundle, draft) = (
        dejabug_store::read(bundle)?,
        Draft { title, body, created: Some(Timestamp::now()), is_plain: false },
    );
    let result = block_on(bundle.detector()?.check_with(&bundle.second_opinion()?, &draft))?;
    if json {
        writeln!(stdout(), "{}", serde_json::to_string(&result)?)?;
    } else {
        describe(&result, &mut stdout().lock())?;
    }
    Ok(())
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
    let id_width = id_width(shown.iter().map(|it| &it.report.id));
    for Match { report, probability, .. } in shown {
        let fixed_in = report.fixed_in.as_ref().map(|version| format!(" (fixed in {version})"));
        let (id, title) = (&report.id, &report.title);
        let status = fixed_in.unwrap_or_else(|| status_suffix(report.status));
        let row = format!("{:>4.0}%  {id:id_width$}  {title}{status}", 100.0 * probability);
        writeln!(out, "{}", printable(&row))?;
    }
    if let Some(name) = &result.component {
        writeln!(out, "Component: {}", printable(name))?;
    }
    if let Some(name) = &result.topic_name {
        writeln!(out, "Topic: {}", printable(name))?;
    }
    Ok(())
}
