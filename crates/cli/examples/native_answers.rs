//! Copies a bundle's data files, and puts beside them what the native build computes from them.
//! The browser tests of `crates/wasm` compare with that.
//!
//! Usage: `native_answers BUNDLE OUT`

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use dejabug_core::Detector;
use dejabug_core::bundle::Manifest;
use dejabug_report::Draft;
use pollster::block_on;

fn main() -> Result<()> {
    let argument =
        |at| std::env::args_os().nth(at).map(PathBuf::from).context("usage: native_answers BUNDLE OUT");
    let (bundle, out) = (argument(1)?, argument(2)?);
    fs::create_dir_all(&out)?;
    let copy =
        |name: &str| fs::copy(bundle.join(name), out.join(name)).and_then(|_| fs::read(out.join(name)));

    let manifest = Manifest::parse(&copy(Manifest::NAME)?)?;
    let mut detector = Detector::open(
        &manifest,
        &copy(&manifest.model)?,
        &copy(&manifest.words)?,
        &copy(&manifest.ledger)?,
    )?;
    for segment in &manifest.segments {
        detector.add_segment(&copy(segment)?)?;
    }

    let drafts = [
        Draft::new(
            "Offline edits are gone after I reconnect",
            "I wrote on a train, and sync restored the old text.",
        ),
        Draft::new("pdf", ""),
        Draft::new("Größe der Anhänge falsch: 添付ファイル", ""),
        Draft::new(
            &"The reminder rings twice and then never again. ".repeat(9),
            &"Snooze it, then wait. ".repeat(60),
        ),
    ];
    let mut answers = Vec::new();
    for draft in drafts {
        let result = block_on(detector.check(&draft))?;
        let inspection = block_on(detector.model().encoder.inspect(&draft, &result.matches[0].report.title))?;
        answers.push((draft, result, inspection));
    }
    Ok(fs::write(out.join("answers.json"), serde_json::to_vec(&answers)?)?)
}
