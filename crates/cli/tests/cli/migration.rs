//! Bundles and report files of format 1.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::*;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/format-1").join(name)
}

fn assert_answers_as_it_did(bundle: &Path) {
    let answers = std::fs::read_to_string(fixture("answers.jsonl")).unwrap();
    assert_eq!(answers.lines().count(), 3);
    for then in answers.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let now = check(bundle, then["title"].as_str().unwrap(), then["body"].as_str().unwrap());
        assert_eq!(then["warn"], now.warn);
        // Its ranker is now the default, so the long shots and the probabilities differ.
        assert!(!now.warn || then["matches"][0][0] == now.matches[0].report.id, "{then} {now:?}");
    }
}

#[test]
fn an_old_bundle_opens_whole_and_is_not_changed_by_that() {
    let before = contents(&fixture("bundle"));
    assert_answers_as_it_did(&fixture("bundle"));
    assert_eq!(
        dejabug_store::read(&fixture("bundle")).unwrap().detector().unwrap().index().entries().len(),
        45
    );
    assert!(succeed(&mut dejabug("topics", &fixture("bundle"))).contains("17  exporting, sync, dies"));
    succeed(dejabug("scan", &fixture("bundle")).arg(fixture("export.jsonl")));
    assert!(contents(&fixture("bundle")) == before);
}

#[test]
fn an_update_migrates_it_with_its_rules_and_without_the_secrets_that_it_had() {
    let scratch = Scratch::new();
    let bundle = scratch.copy(&fixture("bundle"));
    assert!(["hunter2", "swordfish"].iter().all(|secret| readable(&bundle).contains(secret)));

    let notes = update(&bundle, &scratch.file("new.csv", "id,title,nda\n402,Embargoed too,yes\n"), &[]);
    assert!(notes.contains("0 added, 0 edited, 0 with a new state or link, 0 removed"), "{notes}");
    assert_eq!(manifest(&bundle).format, 2);
    assert_eq!(["hunter2", "swordfish", "embargoed"].map(|it| readable(&bundle).contains(it)), [false; 3]);
    assert_answers_as_it_did(&bundle);
    assert!(update(&bundle, &fixture("export.jsonl"), &["--whole"]).contains("0 added, 0 edited, 0 with"));
}

#[test]
fn training_from_it_and_into_it_migrates_it() {
    let scratch = Scratch::new();
    let bundle = scratch.copy(&fixture("bundle"));
    succeed(train(&fixture("export.jsonl"), &bundle).arg("--from").arg(&bundle));
    assert_eq!((manifest(&bundle).format, held(&bundle).len()), (2, 45));
    assert_eq!(["swordfish", "embargoed"].map(|it| readable(&bundle).contains(it)), [false; 2]);
}

#[test]
fn an_old_report_file_is_read_whole_with_what_it_withheld() {
    let scratch = Scratch::new();
    let bundle = scratch.path("bundle");
    succeed(&mut train(&fixture("export.jsonl"), &bundle));
    let notes = update(&bundle, &fixture("reports.jsonl"), &[]);
    assert!(notes.contains("Read 45 reports, with 17 duplicate links"), "{notes}");
    assert!(notes.contains("0 added, 0 edited, 0 with a new state or link, 1 removed"), "{notes}");
}
