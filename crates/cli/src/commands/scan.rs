use std::io::{self, BufWriter, Write, stdout};

use anyhow::Result;
use dejabug_trainer::upkeep::{self, News, Suspect};

use crate::arguments::Scan;
use crate::exports::{read, with_remembered};
use crate::folder;
use crate::progress::Stages;
use crate::terminal::{note, printable, status_suffix};

pub fn scan(Scan { bundle, least, json, csv, exports }: Scan) -> Result<()> {
    let (manifest, bundle) = folder::read(&bundle)?;
    let export = read(&exports.paths, &with_remembered((&exports).into(), &manifest.settings.exports))?;
    let news = News { reports: &export.reports, withheld: &export.withheld, is_whole: false };
    let suspects = upkeep::scan(&bundle, news, least, &Stages::new())?;

    if manifest.read_ledger(&bundle.ledger.bytes)?.drift.trained_links == 0 {
        note(
            "The bundle was trained without duplicate links, so trust the order more than the probabilities.",
        );
    }

    let mut out = BufWriter::new(stdout().lock());
    if json {
        writeln!(out, "{}", serde_json::to_string(&suspects)?)?;
    } else if csv {
        out.write_all(&spreadsheet(&suspects)?)?;
    } else {
        table(&suspects, &mut out)?;
    }
    Ok(out.flush()?)
}

fn table(suspects: &[Suspect], out: &mut impl Write) -> io::Result<()> {
    if suspects.is_empty() {
        return writeln!(out, "No open report looks like a duplicate.");
    }
    let width = suspects
        .iter()
        .flat_map(|it| [&it.id, &it.original_id])
        .map(|id| id.chars().count())
        .max()
        .unwrap_or(0);
    for it in suspects {
        let report = format!("{:>3.0}%  {:width$}  {}", 100.0 * it.probability, it.id, it.title);
        let original = format!(
            "  of  {:width$}  {}{}",
            it.original_id,
            it.original_title,
            status_suffix(it.original_status)
        );
        writeln!(out, "{}\n{}\n", printable(&report), printable(&original))?;
    }
    Ok(())
}

fn spreadsheet(suspects: &[Suspect]) -> Result<Vec<u8>> {
    // A spreadsheet would run a cell that starts like a formula.
    let as_text = |cell: &str| {
        let cell = printable(cell);
        if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
    };
    let mut rows = csv::Writer::from_writer(Vec::new());
    rows.write_record([
        "probability",
        "id",
        "title",
        "url",
        "original_id",
        "original_title",
        "original_url",
        "original_status",
    ])?;
    for it in suspects {
        let [url, original_url] = [&it.url, &it.original_url].map(|url| url.as_deref().unwrap_or_default());
        let (probability, status) =
            (format!("{:.3}", it.probability), it.original_status.map_or("", |it| it.name()));
        rows.write_record(
            [&probability, &it.id, &it.title, url, &it.original_id, &it.original_title, original_url, status]
                .map(as_text),
        )?;
    }
    Ok(rows.into_inner()?)
}
