//! Keeping a bundle up never loses what was public.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use dejabug_report::{Report, Status};
use serde_json::json;

use crate::support::*;

#[test]
fn updates_at_the_same_time_all_count() {
    let scratch = Scratch::new();
    let bundle = scratch.bundle();
    let start = |id: usize| {
        let export = scratch.file(&format!("{id}.csv"), format!("id,title\n{id},Gauge {id} spins\n"));
        dejabug("update", &bundle).arg(export).stderr(Stdio::null()).spawn().unwrap()
    };
    for mut update in Vec::from_iter((900..908).map(start)) {
        assert!(update.wait().unwrap().success());
    }
    assert_eq!((held(&bundle).len(), strays(&bundle).len()), (sample().len() + 8, 0));
}

#[test]
fn a_field_that_an_export_lacks_stays_as_it_was() {
    let scratch = Scratch::new();
    let bundle = scratch.bundle();
    let thin = scratch.lines("thin.json", sample().iter().map(|it| json!({"id": it.id, "title": it.title})));
    let imported = scratch.file("imported.jsonl", succeed(&mut dejabug("import", &thin)));
    for export in [&thin, &imported] {
        update(&bundle, export, &[]);
        assert!(contents(&bundle) == contents(&BUNDLE), "{export:?}");
    }

    update(&bundle, &scratch.file("retitled.csv", "id,title\n262,Marmalade gauge spins\n"), &[]);
    let body = sample().into_iter().find(|it| it.id == "262").unwrap().body;
    let (before, after) =
        (check(&BUNDLE, "", &body).matches.remove(0), check(&bundle, "", &body).matches.remove(0));
    assert_eq!(
        after.report,
        dejabug_report::Listing { title: "Marmalade gauge spins".into(), ..before.report }
    );

    update(&bundle, &scratch.file("emptied.csv", "id,title,body\n262,Marmalade gauge spins,\n"), &[]);
    assert_eq!(held(&bundle)["262"].terms.lengths()[1], 0.0);
}

#[test]
fn an_older_export_replaces_nothing() {
    let scratch = Scratch::new();
    let bundle = scratch.bundle();
    let version = |cells: &str| scratch.file("one.csv", format!("id,title,status,updated\n900,{cells}\n"));
    update(&bundle, &version("Marmalade gauge,fixed,2026-02-01"), &[]);
    assert!(update(&bundle, &version("Marmalade dial,open,2026-01-01"), &[]).contains("Ignored 1"));
    let report = check(&bundle, "marmalade", "").matches.remove(0).report;
    assert_eq!((&*report.title, report.status), ("Marmalade gauge", Some(Status::Fixed)));
}

#[test]
fn some_pages_of_an_export_are_not_taken_for_the_whole() {
    let scratch = Scratch::new();
    let (bundle, reports) = (scratch.bundle(), sample());
    let page = |name: &str, reports: &[Report]| {
        let issue = |it: &Report| json!({"id": it.id, "subject": it.title, "tracker": {"name": "Bug"}, "is_private": false});
        scratch
            .lines(name, [json!({"total_count": 396, "issues": Vec::from_iter(reports.iter().map(issue))})])
    };
    let (first, last) = (page("1.json", &reports[..300]), page("2.json", &reports[300..]));
    let imported = scratch.file("imported.jsonl", succeed(&mut dejabug("import", &first)));
    for export in [&first, &imported] {
        fail(dejabug("update", &bundle).arg(export).arg("--whole"), &["has more reports", "every page"]);
    }
    succeed(dejabug("update", &bundle).args([first, last]).arg("--whole"));
    assert_eq!(held(&bundle).len(), 396);
}

#[test]
fn another_projects_export_replaces_no_report() {
    let scratch = Scratch::new();
    let bundle = scratch.bundle();
    update(&bundle, Path::new(SAMPLE), &["--url", "https://example.org/app/issues/{id}"]);
    let addressed = scratch.path("addressed");
    succeed(&mut train(
        &scratch.report_file(&held(&bundle).into_values().take(30).map(report_of).collect::<Vec<_>>()),
        &addressed,
    ));

    let rows = |count: usize, rest: &str| {
        String::from_iter(
            (1..=count).map(|id| format!("{id},Theirs{}\n", rest.replace('#', &id.to_string()))),
        )
    };
    for (bundle, table) in [
        (&bundle, format!("id,title,created\n{}", rows(2, ",2001-01-01"))),
        (&bundle, format!("id,title\n{}", rows(3, ""))),
        (&addressed, format!("id,title,url\n{}", rows(1, ",https://example.org/site/issues/#"))),
        (&addressed, "id,title,url\n900,Theirs,https://example.org/site/issues/900\n".to_owned()),
    ] {
        fail(dejabug("update", bundle).arg(scratch.file("theirs.csv", &table)), &["another tracker"]);
    }

    let bare = scratch.file("bare.csv", "title\nTheirs\n");
    for export in [scratch.file("numbered.jsonl", succeed(&mut dejabug("import", &bare))), bare] {
        fail(dejabug("update", &bundle).arg(export), &["without ids"]);
    }
    assert!(held(&bundle).values().all(|entry| entry.title != "Theirs"));
}

fn report_of(entry: dejabug_core::index::Entry) -> Report {
    Report { id: entry.id, title: entry.title, url: entry.url, ..Report::default() }
}

#[test]
fn a_pull_is_whole_only_for_its_own_address() {
    let scratch = Scratch::new();
    let (reports, product) = (sample(), |name| format!("https://example.org/buglist.cgi?product={name}"));
    let (most, rest) = reports.split_at(300);
    let pulled = |name: &str, day, reports| scratch.pulled(name, &product(name.to_owned()), day, reports);

    let bundle = scratch.path("pulled");
    succeed(train(&pulled("App", "2026-11-01", most), &bundle).arg(pulled("Site", "2026-11-01", rest)));
    update(&bundle, &pulled("App", "2026-11-02", &most[..10]), &[]);
    assert_eq!(held(&bundle).len(), 10 + rest.len());

    // An export names each report's product.
    let bundle = scratch.bundle();
    let named = |at: usize, it: &Report| Report {
        product: Some(if at < 300 { "app" } else { "Site" }.into()),
        ..it.clone()
    };
    update(
        &bundle,
        &scratch.report_file(&Vec::from_iter(reports.iter().enumerate().map(|(at, it)| named(at, it)))),
        &[],
    );
    update(&bundle, &pulled("App", "2026-11-02", &most[..10]), &[]);
    assert_eq!(held(&bundle).len(), 10 + rest.len());

    // Where nothing does, they go until their own pull brings them back.
    let bundle = scratch.bundle();
    update(&bundle, &pulled("App", "2026-11-02", &most[..10]), &[]);
    assert_eq!(held(&bundle).len(), 10);
    update(&bundle, &pulled("Site", "2026-11-01", rest), &[]);
    assert_eq!(held(&bundle).len(), 10 + rest.len());
}

#[test]
fn the_budget_holds_through_updates_and_makes_room_for_what_has_changed() {
    let scratch = Scratch::new();
    let bundle = scratch.path("bundle");
    let (_, notes) = succeed_with_notes(train(&scratch.reports(200, ""), &bundle).args(["--budget", "0.02"]));
    assert!(notes.contains("Left out"), "{notes}");
    let index_bytes =
        || manifest(&bundle).segments.iter().map(|it| bundle.join(it).metadata().unwrap().len()).sum::<u64>();
    assert!(update(&bundle, Path::new(SAMPLE), &[]).contains("Left out"));
    assert!((15_000..22_000).contains(&index_bytes()), "{}", index_bytes());
    assert!(update(&bundle, Path::new(SAMPLE), &[]).contains("0 added"));

    let (mut reports, before) = (sample(), held(&bundle));
    let mut left_out =
        reports.iter_mut().filter(|it| !before.contains_key(&it.id) && it.status == Some(Status::Fixed));
    let (changed, returned) = (left_out.next().unwrap(), left_out.next().unwrap());
    update(&bundle, &scratch.lines("private.json", [json!({"id": returned.id, "private": true})]), &[]);
    (changed.updated, returned.private) = ("2026-12-01T00:00:00Z".parse().ok(), Some(false));
    let ids = [changed.id.clone(), returned.id.clone()];
    for _ in 0..2 {
        update(&bundle, &scratch.report_file(&reports), &[]);
        assert!(ids.iter().all(|id| held(&bundle).contains_key(id)) && index_bytes() < 22_000);
    }
}

#[test]
fn a_date_in_the_future_counts_as_none() {
    let scratch = Scratch::new();
    let chance_after = |dates: &str| {
        let bundle = scratch.bundle();
        update(
            &bundle,
            &scratch.file("one.csv", format!("id,title,created,updated\n900,Marmalade gauge,{dates}\n")),
            &[],
        );
        check(&bundle, "offline edits overwritten after reconnecting", "").matches.remove(0).probability
    };
    assert_eq!(chance_after(","), chance_after("2099-01-01,2099-01-01"));
    let later = scratch.file("later.csv", "id,title,updated\n900,Marmalade dial,2026-01-01\n");
    assert!(update(&scratch.path("bundle"), &later, &[]).contains("1 edited"));
}

#[test]
fn a_name_past_its_limit_is_refused_with_its_place() {
    let scratch = Scratch::new();
    for (field, limit) in
        [("id", "256"), ("labels", "256"), ("component", "256"), ("url", "2048"), ("duplicate_of", "2048")]
    {
        let mut report = json!({"id": 900, "title": "x"});
        report[field] = "x".repeat(5_000_000).into();
        fail(
            &mut dejabug("import", &scratch.lines("long.json", [report])),
            &["long.json, line 1", "limit", limit],
        );
    }
}

#[test]
fn an_output_replaces_only_a_file_of_its_own_kind() {
    let scratch = Scratch::new();
    let files = [
        scratch.reports(40, ""),
        scratch.file("a.json", r#"[{"id": 1, "title": "x"}]"#),
        scratch.pulled("pulled", GITHUB, "2026-11-01", &sample()),
        scratch.file("manifest.json", r#"{"name": "mine"}"#),
        scratch.file("notes.html", "<!doctype html>mine"),
    ];
    let eval = |page: &Path| {
        let mut eval = dejabug("eval", &files[0]);
        eval.args(["--teacher", "none", "--html"]).arg(page);
        eval
    };
    for file in &files {
        let before = fs::read(file).unwrap();
        fail(dejabug("import", Path::new(SAMPLE)).arg("--out").arg(file), &["would be lost"]);
        fail(&mut eval(file), &["would be lost"]);
        assert!(fs::read(file).unwrap() == before);
    }

    let nowhere = scratch.path("absent/out");
    for command in [dejabug("import", Path::new(SAMPLE)).arg("--out").arg(&nowhere), &mut eval(&nowhere)] {
        let notes = String::from_utf8(command.output().unwrap().stderr).unwrap();
        assert!(notes.starts_with("error: cannot write") && notes.contains("folder"), "{notes}");
    }
}
