use std::fs;
use std::net::TcpListener;
use std::path::Path;

use crate::support::*;

#[test]
fn a_bad_report_file_is_named_with_its_fault() {
    let scratch = Scratch::new();
    let refused = |reports: &Path, parts| fail(&mut train(reports, &scratch.path("bundle")), parts);
    refused(&scratch.path("absent.jsonl"), &["cannot read", "absent.jsonl"]);
    refused(&scratch.file("empty.jsonl", ""), &["empty.jsonl is empty"]);
    refused(
        &scratch.file("packed.jsonl", b"7z\xBC\xAF\x27\x1C\0\x04"),
        &["packed.jsonl is not UTF-8", "unpack"],
    );
    refused(&scratch.reports(30, "{oops"), &["reports.jsonl, line 31", "not JSON"]);
    refused(&scratch.reports(30, r#"{"id": "2", "title": "x"}"#), &["line 31", "already used", "line 2"]);
    refused(&scratch.reports(19, ""), &["too few reports", "19", "20"]);
    assert!(!scratch.path("bundle").exists());
}

#[test]
fn an_unreachable_hub_points_to_training_without_it_which_needs_no_network() {
    let scratch = Scratch::new();
    // A hub that hangs up on everyone.
    let hub = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", hub.local_addr().unwrap());
    std::thread::spawn(move || hub.incoming().for_each(drop));
    let offline = || {
        let mut train = dejabug("train", &scratch.reports(30, ""));
        train
            .arg("--out")
            .arg(scratch.path("bundle"))
            .env("HF_ENDPOINT", &endpoint)
            .env("HF_HUB_CACHE", scratch.path("cache"));
        train
    };
    fail(&mut offline(), &["model hub", "all-MiniLM-L6-v2", "--teacher none"]);
    succeed(offline().args(["--teacher", "none"]));
}

#[test]
fn a_folder_that_holds_no_teacher_says_what_it_lacks() {
    let scratch = Scratch::new();
    let with_teacher = |folder: &str, parts| {
        let mut train = dejabug("train", Path::new(SAMPLE));
        fail(
            train.arg("--out").arg(scratch.path("bundle")).arg("--teacher").arg(scratch.path(folder)),
            parts,
        );
    };
    with_teacher("absent", &["no such folder"]);
    scratch.file("teacher/config.json", "{}");
    with_teacher("teacher", &["config.json: missing field"]);
}

#[test]
fn each_damaged_or_missing_file_of_a_bundle_is_named() {
    let scratch = Scratch::new();
    for kind in ["manifest", "model", "words", "ledger", "segment"] {
        let bundle = scratch.bundle();
        let (name, bytes) = contents(&bundle).into_iter().find(|(name, _)| name.starts_with(kind)).unwrap();
        fs::write(bundle.join(&name), &bytes[..bytes.len() / 2]).unwrap();
        fail(dejabug("check", &bundle).args(["--title", "x"]), &[&name, "damaged", "dejabug train"]);
        fs::remove_file(bundle.join(&name)).unwrap();
        fail(&mut dejabug("serve", &bundle), &[&name, "dejabug train"]);
    }
}

#[test]
fn a_newer_bundle_asks_for_an_upgrade() {
    let scratch = Scratch::new();
    scratch.file("bundle/manifest.json", r#"{"format": 999}"#);
    fail(&mut dejabug("topics", &scratch.path("bundle")), &["format 999", "upgrade dejabug"]);
}

#[test]
fn a_port_in_use_is_named() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    fail(dejabug("serve", &BUNDLE).args(["--port", &port]), &[&port, "--port"]);
}
