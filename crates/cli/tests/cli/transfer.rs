//! The second opinion, and training from an earlier bundle.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use dejabug_report::{CheckResult, Report};

use crate::pairs::TINY_BERT;
use crate::support::*;

static ADVISED: LazyLock<PathBuf> = LazyLock::new(|| {
    let bundle = Path::new(env!("CARGO_TARGET_TMPDIR")).join("advised");
    succeed(train(Path::new(SAMPLE), &bundle).args(["--pair-model", TINY_BERT]));
    bundle
});

fn check_duplicate(bundle: &Path) -> CheckResult {
    check(bundle, &sample().iter().rfind(|it| !it.duplicate_of.is_empty()).unwrap().title, "")
}

#[test]
fn a_second_opinion_changes_the_probabilities_and_none_of_the_first_answers_files() {
    let [plain, advised] = [&BUNDLE, &ADVISED].map(|it| manifest(it));
    assert!(plain.opinion.is_empty() && !advised.opinion.is_empty());
    assert_eq!(
        (plain.model, plain.ledger, plain.segments),
        (advised.model, advised.ledger, advised.segments)
    );

    let [plain, advised] = [&BUNDLE, &ADVISED].map(|it| check_duplicate(it));
    assert!(!plain.second_opinion && advised.second_opinion);
    assert_eq!(plain.matches[0].report, advised.matches[0].report);
    assert_ne!(plain.matches[0].probability, advised.matches[0].probability);
}

#[test]
fn scan_and_replay_use_it() {
    let scratch = Scratch::new();
    let copy = Report {
        id: "new".into(),
        created: None,
        status: None,
        duplicate_of: Vec::new(),
        ..sample().remove(50)
    };
    let reports = scratch.report_file(&[copy]);
    assert!(succeed(dejabug("replay", &ADVISED).arg(&reports)).contains(r#""second_opinion":true"#));
    let [plain, advised] =
        [&BUNDLE, &ADVISED].map(|it| succeed(dejabug("scan", it).arg(&reports).arg("--json")));
    assert!(advised.contains(r#""id":"new""#) && advised != plain, "{advised}");
}

#[test]
fn it_outlasts_an_update_and_a_training_from_its_bundle_until_it_is_declined() {
    let scratch = Scratch::new();
    let (reports, bundle) = (scratch.reports(30, ""), scratch.path("bundle"));
    succeed(train(&reports, &bundle).arg("--from").arg(&*ADVISED));
    succeed(dejabug("update", &bundle).arg(SAMPLE));
    assert!(check_duplicate(&bundle).second_opinion);

    succeed(train(&reports, &bundle).arg("--from").arg(&bundle).args(["--pair-model", "none"]));
    assert!(!contents(&bundle).keys().any(|name| name.contains("opinion")));
}

#[test]
fn a_young_tracker_inherits_what_words_mean() {
    let scratch = Scratch::new();
    let [older, young] = ["older", "young"].map(|it| scratch.path(it));
    succeed(dejabug("train", Path::new(SAMPLE)).arg("--out").arg(&older));
    // Without duplicates, since a bug that is often reported comes first where no word matches.
    let unlinked = sample().into_iter().take(30).filter(|it| it.duplicate_of.is_empty());
    let sought = Report { id: "x".into(), title: "Photograph vanished".into(), ..Report::default() };
    let reports = scratch.report_file(&Vec::from_iter(unlinked.chain([sought])));
    // No report has either word, and without a teacher only the older bundle can know them.
    let first = || check(&young, "picture disappears", "").matches.remove(0).report.id;
    succeed(train(&reports, &young).arg("--from").arg(&older));
    assert_eq!(first(), "x");
    succeed(&mut train(&reports, &young));
    assert_ne!(first(), "x");
}

#[test]
fn a_start_that_is_no_bundle_is_named() {
    let scratch = Scratch::new();
    fail(
        train(Path::new(SAMPLE), &scratch.path("bundle")).arg("--from").arg(scratch.path("absent")),
        &["absent", "not a bundle"],
    );
}
