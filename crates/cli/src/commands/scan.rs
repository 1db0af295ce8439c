use std::io::{self, BufWriter, Write, stdout};

use anyhow::Result;
use dejabug_report::Part;
use dejabug_store::{Given, Writer};
use dejabug_trainer::Suspect;

use crate::arguments::Scan;
use crate::exports::read;
use crate::progress::Stages;
use crate::terminal::{id_width, note, printable, status_suffix};

pub fn scan(Scan { bundle, least, json, csv, exports }: Scan) -> Result<()> {
    let bundle = dejabug_store::read(&bundle)?;
    let reading = Given { options: exports.options(), ..Given::default() }.over(&bundle.settings.exports)?;
    let export = read(&exports.paths, &reading.options)?;
    // Rows without ids can only be the whole tracker.
    let is_whole = export.reports.iter().any(|it| !it.knows(Part::Id));
    let mut writer = Writer::open(&bundle, reading.unpublished())?;
    writer.merge(&export, is_whole)?;
    let (detector, opinion) = (writer.detector(), bundle.second_opinion()?);
    let suspects = dejabug_trainer::scan(detector, &opinion, &export.reports, least, &Stages::new())?;

    if detector.ledger().drift.trained_links == 0 {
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
    let width = id_width(suspects.iter().flat_map(|it| [&it.id, &it.original_id]));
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
    let mut rows = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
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
        let (probability, status) = (
            format!("{:.3}", it.probability),
            it.original_status.map(|it| it.to_string()).unwrap_or_default(),
        );
        rows.write_record(
            [
                &probability,
                &it.id,
                &it.title,
                url,
                &it.original_id,
                &it.original_title,
                original_url,
                &status,
            ]
            .map(as_text),
        )?;
    }
    Ok(rows.into_inner()?)
}

/// A spreadsheet runs a cell that starts like a formula. One that splits at semicolons does not see
/// the quotes of a row with commas, so each semicolon may start a cell.
fn as_text(cell: &str) -> String {
    let is_formula =
        |piece: &str| piece.trim_start_matches([' ', '"']).trim_start().starts_with(['=', '+', '-', '@']);
    let cell = printable(cell);
    cell.split_inclusive(';').flat_map(|piece| [if is_formula(piece) { "'" } else { "" }, piece]).collect()
}
