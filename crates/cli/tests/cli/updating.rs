use std::path::Path;

use dejabug_report::{Report, Status};

use crate::support::*;

fn first_match(bundle: &Path, title: &str) -> dejabug_report::Listing {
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
    assert!(notes.contains("2 added, 1 edited, 2 with a new state or link, 0 removed"), "{notes}");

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
        update(&bundle, &scratch.report_file(&(0..9000).map(later).collect::<Vec<_>>()), &[])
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
fn what_a_whole_export_lacks_is_removed_unless_it_is_cut_short() {
    let scratch = Scratch::new();
    let (bundle, mut reports) = (scratch.bundle(), sample());
    let gone = reports.remove(10);
    let pulled = scratch.pulled("pulled", GITHUB, "2026-11-01", &reports);
    let cut = Vec::from_iter(std::fs::read_to_string(&pulled).unwrap().lines().take(300)).join("\n");
    fail(dejabug("update", &bundle).arg(scratch.file("cut.jsonl", cut)), &["cut short"]);
    fail(dejabug("update", &bundle).arg(scratch.report_file(&reports[..50])).arg("--whole"), &["only 50 of"]);

    assert!(update(&bundle, &pulled, &[]).contains("1 removed"));
    assert!(check(&bundle, &gone.title, &gone.body).matches.iter().all(|it| it.report.id != gone.id));
    assert!(update(&bundle, &scratch.report_file(&reports[..394]), &["--whole"]).contains("1 removed"));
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
    let export = scratch.report_file(&reports);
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
    assert!(scan(&["--csv"]).contains(r#","open","'=cmd, "#));
    assert!(scan(&[]).contains(&format!("{} (fixed)", original.title)));
}
