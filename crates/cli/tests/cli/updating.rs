use std::path::Path;

use dejabug_core::{Report, Status};
use dejabug_trackers::report_file::Pulled;

use crate::support::*;

fn update(bundle: &Path, export: &Path, options: &[&str]) -> String {
    succeed_with_notes(dejabug("update", bundle).arg(export).args(options)).1
}

fn first_match(bundle: &Path, title: &str) -> dejabug_core::Listing {
    check(bundle, title, "").matches.remove(0).report
}

#[test]
fn new_edited_closed_and_relinked_reports_reach_the_bundle_with_the_same_topics() {
    let scratch = Scratch::new();
    let bundle = scratch.bundle();
    let news = scratch.file(
        "news.jsonl",
        r#"{"id": "900", "title": "Kaleidoscope theme flickers on the lock screen", "status": "open"}
           {"id": "901", "title": "Lock screen strobes with the kaleidoscope", "status": "duplicate", "duplicate_of": "900"}
           {"id": "1", "title": "Marmalade gauge spins backwards", "status": "closed"}
           {"id": "262", "title": "Notes edited offline are overwritten after reconnecting", "status": "fixed"}"#,
    );
    let notes = update(&bundle, &news, &[]);
    assert!(notes.contains("2 added, 2 edited, 2 with a new state or link, 0 removed"), "{notes}");

    let added = first_match(&bundle, "kaleidoscope strobes");
    assert_eq!((&*added.id, added.reports), ("900", 2));
    assert_eq!(first_match(&bundle, "marmalade gauge").id, "1");
    let closed = first_match(&bundle, "offline edits overwritten");
    assert_eq!(
        (closed.status, closed.reports),
        (Some(Status::Fixed), first_match(&BUNDLE, &closed.title).reports)
    );

    let topic = |bundle| check(bundle, "Cannot sign in with my password", "").topic;
    assert_eq!(topic(&bundle), topic(&BUNDLE));
    assert!(
        contents(&bundle)
            .keys()
            .any(|name| name.starts_with("model") && contents(&BUNDLE).contains_key(name))
    );
}

#[test]
fn an_update_with_nothing_new_changes_no_file() {
    let scratch = Scratch::new();
    let bundle = scratch.bundle();
    assert!(
        update(&bundle, Path::new(SAMPLE), &["--whole"])
            .contains("0 added, 0 edited, 0 with a new state or link, 0 removed")
    );
    assert!(contents(&bundle) == contents(&BUNDLE));
}

#[test]
fn only_the_segments_that_change_get_new_names() {
    let scratch = Scratch::new();
    let bundle = scratch.bundle();
    let later =
        |id| Report { id: format!("x{id}"), title: format!("Widget {id} is askew"), ..Report::default() };
    assert!(
        update(&bundle, &scratch.report_file(&(0..9000).map(later).collect::<Vec<_>>(), None), &[])
            .contains("Training again would help")
    );

    let before = manifest(&bundle).segments;
    update(&bundle, &scratch.file("news.csv", "id,title,private\nx5000,Gone,yes\n"), &[]);
    let kept: Vec<bool> =
        manifest(&bundle).segments.iter().zip(&before).map(|(now, then)| now == then).collect();
    assert_eq!(kept, [true, true, false, true]);
    assert_eq!(first_match(&bundle, "Widget 8999 is askew").id, "x8999");
}

#[test]
fn what_a_pulled_file_lacks_is_removed_unless_it_lacks_most() {
    let scratch = Scratch::new();
    let (bundle, mut reports) = (scratch.bundle(), sample());
    let pulled = |reports: &[Report], count| {
        scratch.report_file(
            reports,
            Some(Pulled { from: String::new(), at: Default::default(), reports: count }),
        )
    };
    let gone = reports.remove(10);
    fail(dejabug("update", &bundle).arg(pulled(&reports[..300], reports.len())), &["cut short"]);
    fail(dejabug("update", &bundle).arg(pulled(&reports[..50], 50)), &["only 50 of", "another tracker"]);

    let notes = update(&bundle, &pulled(&reports, reports.len()), &[]);
    assert!(notes.contains("1 removed") && notes.contains("until the next `dejabug train`"), "{notes}");
    assert!(check(&bundle, &gone.title, &gone.body).matches.iter().all(|it| it.report.id != gone.id));
}

#[test]
fn an_export_that_would_replace_other_reports_is_refused() {
    let scratch = Scratch::new();
    let bundle = scratch.bundle();
    fail(dejabug("update", &bundle).arg(scratch.file("bare.csv", "title\nNew\n")), &["without ids"]);
    let other: String = (1..40).map(|id| format!("{id},Theirs,2001-01-01\n")).collect();
    fail(
        dejabug("update", &bundle).arg(scratch.file("other.csv", format!("id,title,created\n{other}"))),
        &["another tracker"],
    );
    assert!(contents(&bundle) == contents(&BUNDLE));
}

#[test]
fn the_budget_bounds_the_index_and_an_update_does_not_undo_it() {
    let scratch = Scratch::new();
    let (bundle, export) = (scratch.path("bundle"), Path::new(SAMPLE));
    let (_, notes) = succeed_with_notes(train(export, &bundle).args(["--budget", "0.04"]));
    assert!(notes.contains("Left out"), "{notes}");
    let index_bytes =
        || manifest(&bundle).segments.iter().map(|name| contents(&bundle)[name].len()).sum::<usize>();
    let trained = index_bytes();
    update(&bundle, export, &[]);
    assert!(trained < 44_000 && index_bytes() < trained * 5 / 4, "{trained}, {}", index_bytes());
}

#[test]
fn scan_lists_open_unlinked_duplicates_best_first_in_each_form() {
    let scratch = Scratch::new();
    let mut reports = sample();
    let original = reports.iter().find(|it| it.id == "222").unwrap().clone();
    let again = |id: &str, status, duplicate_of| Report {
        id: id.into(),
        title: format!("=cmd, {}", original.title),
        status: Some(status),
        created: None,
        duplicate_of,
        ..original.clone()
    };
    reports.extend([
        again("open", Status::Open, vec![]),
        again("closed", Status::Closed, vec![]),
        again("linked", Status::Open, vec!["222".into()]),
    ]);
    let export = scratch.report_file(&reports, None);
    let scan = |options: &[&str]| succeed(dejabug("scan", &BUNDLE).arg(&export).args(options));

    let suspects: Vec<serde_json::Value> = serde_json::from_str(&scan(&["--json"])).unwrap();
    let ours: Vec<_> = suspects
        .iter()
        .filter(|it| it["title"].as_str().unwrap().starts_with('='))
        .map(|it| [&it["id"], &it["original_id"]])
        .collect();
    assert_eq!(ours, [["open", "222"]]);
    assert!(suspects.is_sorted_by(|a, b| a["probability"].as_f64() >= b["probability"].as_f64()));
    assert!(suspects.iter().all(|it| it["id"] != it["original_id"]));
    assert!(scan(&["--csv"]).contains(r#",open,"'=cmd, "#));
    assert!(scan(&[]).contains(&format!("{} (fixed)", original.title)));
}
