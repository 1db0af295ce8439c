use std::net::TcpListener;
use std::path::Path;

use dejabug_core::bundle::Manifest;

use crate::support::*;

#[test]
fn the_same_seed_gives_the_same_bundle_and_another_seed_another() {
    let scratch = Scratch::new();
    let trained = |seed: &str| {
        succeed(train(Path::new(SAMPLE), &scratch.path(seed)).args(["--seed", seed]));
        contents(&scratch.path(seed))
    };
    assert!(trained("0") == contents(&BUNDLE));
    assert!(trained("1") != contents(&BUNDLE));
}

#[test]
fn twenty_reports_with_only_ids_and_titles_are_enough() {
    let scratch = Scratch::new();
    let lines: Vec<String> =
        (0..20).map(|id| format!(r#"{{"id": {id}, "title": "Button {id} does nothing"}}"#)).collect();
    succeed(&mut train(&scratch.file("bare.jsonl", lines.join("\n")), &scratch.path("bundle")));
    assert_eq!(check(&scratch.path("bundle"), "nothing from button 7", "").matches[0].report.id, "7");
}

#[test]
fn training_again_replaces_the_bundle_and_nothing_else() {
    let scratch = Scratch::new();
    let bundle = scratch.bundle();
    scratch.file("bundle/CNAME", "bugs.example.org");
    succeed(&mut train(&scratch.reports(30, ""), &bundle));

    let files = contents(&bundle);
    let manifest = Manifest::parse(&files[Manifest::NAME]).unwrap();
    let mut expected: Vec<&str> = manifest.files().chain([Manifest::NAME, "CNAME"]).collect();
    expected.sort_unstable();
    assert_eq!(files.keys().collect::<Vec<_>>(), expected);
    assert!(files[Manifest::NAME] != contents(&BUNDLE)[Manifest::NAME]);
}

#[test]
fn a_failed_or_interrupted_run_leaves_the_earlier_bundle_whole() {
    let scratch = Scratch::new();
    let bundle = scratch.bundle();
    fail(&mut train(&scratch.reports(5, ""), &bundle), &["too few"]);

    assert!(contents(&bundle) == contents(&BUNDLE));

    assert!(is_killed_past(50_000, &train(&scratch.reports(30, ""), &bundle)));
    assert!(!strays(&bundle).is_empty(), "it was killed before it wrote");
    assert_eq!(check(&bundle, "sync is stuck", ""), check(&BUNDLE, "sync is stuck", ""));
    fail(&mut train(&scratch.reports(5, ""), &bundle), &["too few"]);
    assert!(contents(&bundle) == contents(&BUNDLE));
}

#[test]
fn a_run_that_fails_while_writing_leaves_the_earlier_bundle_working() {
    let scratch = Scratch::new();
    let (bundle, reports) = (scratch.bundle(), scratch.reports(30, ""));
    // A folder in the place of the new segment stops the writing after the new model.
    succeed(&mut train(&reports, &scratch.path("probe")));
    let segment =
        contents(&scratch.path("probe")).into_keys().find(|name| name.starts_with("segment")).unwrap();
    scratch.file(&format!("bundle/{segment}/obstacle"), "");

    fail(&mut train(&reports, &bundle), &["cannot write", &segment]);
    assert_eq!(check(&bundle, "sync is stuck", ""), check(&BUNDLE, "sync is stuck", ""));
}

#[test]
fn a_site_that_is_not_a_bundle_is_not_overwritten() {
    let scratch = Scratch::new();
    let page = scratch.file("site/index.html", "mine");
    fail(&mut train(Path::new(SAMPLE), &scratch.path("site")), &["index.html would be lost"]);
    assert_eq!(std::fs::read_to_string(page).unwrap(), "mine");
}

#[test]
fn on_a_tiny_tracker_a_strange_word_does_not_hide_the_report_that_has_the_others() {
    let scratch = Scratch::new();
    let things = "menu icon tab link font page list grid note card file form".split(' ');
    let rows: String = things.map(|thing| format!("{thing} hangs\n{thing} blinks\n")).collect();
    succeed(
        dejabug("train", &scratch.file("tiny.csv", format!("title\n{rows}")))
            .arg("--out")
            .arg(scratch.path("bundle")),
    );
    for title in ["blinking font", "font blinks often"] {
        assert_eq!(
            check(&scratch.path("bundle"), title, "").matches[0].report.title,
            "font blinks",
            "{title}"
        );
    }
}

#[test]
fn a_teacher_in_the_cache_is_used_without_asking_the_hub() {
    let scratch = Scratch::new();
    let mut train = dejabug("train", &scratch.reports(20, ""));
    succeed(train.arg("--out").arg(scratch.path("bundle")));

    let hub = TcpListener::bind("127.0.0.1:0").unwrap();
    hub.set_nonblocking(true).unwrap();
    succeed(train.env("HF_ENDPOINT", format!("http://{}", hub.local_addr().unwrap())));
    assert!(hub.accept().is_err());
}
