//! Exports as trackers write them and as people save them.

#![allow(clippy::unwrap_used, reason = "the helpers of a test may panic as the test does")]

mod bad_input;
mod fixes;
mod living;
mod properties;
mod public_samples;
mod spellings;
mod trackers;

use dejabug_report::Report;
use dejabug_trackers::{Export, Options, parse};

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
