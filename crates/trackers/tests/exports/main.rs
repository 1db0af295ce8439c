//! Exports as trackers write them and as people save them.

#![allow(clippy::unwrap_used, reason = "the helpers of a test may panic as the test does")]

mod backups;
mod bad_input;
mod fixes;
mod languages;
mod links;
mod living;
mod packed;
mod properties;
mod public_samples;
mod spellings;
mod states;
mod trackers;

use dejabug_report::Report;
use dejabug_trackers::{Error, Export, Options, parse, read};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/exports/fixtures");

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{FIXTURES}/{name}")).unwrap()
}

#[track_caller]
fn export(bytes: impl AsRef<[u8]>) -> Export {
    parse("in", bytes.as_ref(), &Options::default()).unwrap()
}

#[track_caller]
fn reports(bytes: impl AsRef<[u8]>) -> Vec<Report> {
    export(bytes).reports
}

#[track_caller]
fn error(bytes: impl AsRef<[u8]>) -> String {
    parse("in", bytes.as_ref(), &Options::default()).expect_err("it was accepted").to_string()
}

/// Reads a folder with these paths and contents.
fn folder(files: &[(&str, impl AsRef<[u8]>)], options: &Options) -> Result<Export, Error> {
    let folder = tempfile::tempdir().unwrap();
    for (path, content) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    read(&[folder.path()], options)
}

/// Each report's id, status and originals, as in `2 duplicate 1`.
fn outline(reports: &[Report]) -> Vec<String> {
    let line = |it: &Report| {
        let words = [it.id.clone()].into_iter().chain(it.status.map(|it| it.to_string()));
        Vec::from_iter(words.chain(it.duplicate_of.clone())).join(" ")
    };
    reports.iter().map(line).collect()
}
