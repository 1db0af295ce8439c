//! Keeping a bundle up never publishes what was private.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Stdio;

use serde_json::json;

use crate::support::*;

/// A table of twenty public reports under these further columns, and then `more` rows.
fn table(scratch: &Scratch, columns: &str, more: &str) -> std::path::PathBuf {
    let blanks = ",".repeat(columns.split(',').count());
    let rows: String = (0..20).map(|id| format!("{id},Button {id} is dead{blanks}\n")).collect();
    scratch.file("bugs.csv", format!("id,title,{columns}\n{rows}{more}"))
}

#[test]
fn training_again_keeps_the_privacy_rules_and_what_they_withheld() {
    let scratch = Scratch::new();
    let (bundle, export) = (scratch.path("bundle"), table(&scratch, "NDA", "20,Embargoed flaw,yes\n"));
    succeed(train(&export, &bundle).args(["--map", "private=NDA"]));
    succeed(&mut train(&export, &bundle));
    assert!(!readable(&bundle).contains("embargoed"));

    succeed(train(&export, &scratch.path("next")).arg("--from").arg(&bundle));
    assert!(!readable(&scratch.path("next")).contains("embargoed"));

    let silent = succeed(&mut dejabug("import", &export));
    fail(
        &mut train(&scratch.file("silent.jsonl", &silent), &bundle),
        &["import them again with --map private=NDA"],
    );
    succeed(&mut train(&scratch.file("silent.jsonl", silent.replace("privacy_fields", "other")), &bundle));
    assert!(!readable(&bundle).contains("embargoed"));

    fs::write(bundle.join("manifest.json"), "{").unwrap();
    fail(&mut train(&export, &bundle), &["privacy rules", "cannot be read"]);
}

#[test]
fn privacy_rules_add_up_until_one_is_taken_back_by_name() {
    let scratch = Scratch::new();
    let (bundle, export) =
        (scratch.path("bundle"), table(&scratch, "NDA,Legal", "20,Embargoed,yes,\n21,Lawsuit,,yes\n"));
    let published = || ["embargoed", "lawsuit"].map(|word| readable(&bundle).contains(word));
    succeed(train(&export, &bundle).args(["--map", "private=NDA"]));
    for options in [&["--map", "private=Legal"][..], &["--map", "private="], &[]] {
        update(&bundle, &export, options);
        assert_eq!(published(), [false; 2], "{options:?}");
    }
    fail(dejabug("update", &bundle).arg(&export).args(["--forget-private", "NBA"]), &["Legal, NDA"]);
    update(&bundle, &export, &["--forget-private", "nda"]);
    assert_eq!(published(), [true, false]);
}

#[test]
fn what_an_import_knew_of_privacy_goes_with_its_file() {
    let scratch = Scratch::new();
    let import = |exports: &[&Path], options: &[&str]| {
        scratch
            .file("imported.jsonl", succeed(dejabug("import", exports[0]).args(&exports[1..]).args(options)))
    };
    let bundle = scratch.path("ruled");
    succeed(&mut train(&import(&[&table(&scratch, "NDA", "")], &["--map", "private=NDA"]), &bundle));
    update(&bundle, &table(&scratch, "NDA", "20,Embargoed flaw,yes\n"), &[]);
    assert!(!readable(&bundle).contains("embargoed"));

    let older = scratch.pulled("older", GITHUB, "2026-10-01", &sample());
    let newer = scratch.pulled("newer", GITHUB, "2026-11-01", &sample()[1..]);
    for exports in [&[&*newer][..], &[&newer, &older]] {
        let bundle = scratch.bundle();
        update(&bundle, &import(exports, &[]), &[]);
        assert_eq!(held(&bundle).len(), sample().len() - 1);
    }

    let (bundle, row) =
        (scratch.bundle(), |day| format!("id,title,private,updated\n900,Embargoed,no,{day}\n"));
    let imported = fs::read_to_string(import(&[&scratch.file("one.csv", row("2026-01-01"))], &[])).unwrap();
    update(&bundle, &scratch.file("one.csv", row("2026-02-01")), &[]);
    update(
        &bundle,
        &scratch.file("marked.jsonl", imported.replace(r#""private":false"#, r#""private":true"#)),
        &[],
    );
    assert!(!held(&bundle).contains_key("900"));
}

#[test]
fn the_confidential_label_counts_whatever_is_mapped() {
    let scratch = Scratch::new();
    let export =
        table(&scratch, "labels,area", "20,Embargoed,confidential,ui\n21,Embargoed too,,Confidential\n");
    assert!(!succeed(dejabug("import", &export).args(["--map", "labels=area"])).contains("Embargoed"));

    let bundle = scratch.path("bundle");
    succeed(train(&export, &bundle).args(["--map", "labels=area"]));
    update(&bundle, &table(&scratch, "area", "20,Embargoed,ui\n"), &["--map", "labels=area"]);
    assert!(!readable(&bundle).contains("embargoed"));
}

#[test]
fn a_private_repositorys_reports_take_the_option_wherever_they_go() {
    let scratch = Scratch::new();
    let issue = |at| json!({"number": at, "title": format!("Button {at}"), "state": "open", "repository": {"private": true}});
    let export = scratch.lines("issues.json", (1000..1020).map(issue));
    let imported =
        scratch.file("once.jsonl", succeed(dejabug("import", &export).arg("--private-repository")));
    let imported = scratch.file("twice.jsonl", succeed(&mut dejabug("import", &imported)));

    fail(&mut train(&imported, &scratch.path("new")), &["--private-repository"]);
    fail(dejabug("update", &scratch.bundle()).arg(&imported), &["--private-repository"]);
    succeed(train(&imported, &scratch.path("new")).arg("--private-repository"));
    update(&scratch.path("new"), &imported, &[]);
}

#[test]
fn a_withheld_report_returns_only_from_a_newer_export_that_shows_it_as_public() {
    let scratch = Scratch::new();
    let bundle = scratch.bundle();
    let is_published_after = |columns: &str, cells: &str| {
        update(
            &bundle,
            &scratch.file("one.csv", format!("id,title,{columns}\n900,Embargoed flaw,{cells}\n")),
            &[],
        );
        readable(&bundle).contains("embargoed")
    };
    assert!(is_published_after("updated,private", "2026-01-01,no"));
    assert!(!is_published_after("updated,private", "2026-02-01,yes"));
    for (columns, cells) in [
        ("updated", "2026-03-01"),
        ("status", "open"),
        ("updated,labels", "2026-03-01,ui"),
        ("updated,private", "2026-01-01,no"),
        ("updated,private", "2026-02-01,no"),
        ("private", "no"),
    ] {
        assert!(!is_published_after(columns, cells), "{columns} {cells}");
    }
    assert!(is_published_after("updated,private", "2026-03-01,no"));
    assert!(is_published_after("updated,private", "2026-02-01,yes"));

    assert!(!is_published_after("updated,labels", "2026-04-01,confidential"));
    assert!(!is_published_after("updated,private", "2026-05-01,no"));
    assert!(is_published_after("updated,labels", "2026-05-01,ui"));

    // A newer export that is silent on privacy does not outdate a mark.
    assert!(is_published_after("updated", "2026-07-01"));
    assert!(!is_published_after("updated,private", "2026-06-01,yes"));
}

#[test]
fn a_report_that_a_pull_lacks_does_not_return_from_an_older_one() {
    let scratch = Scratch::new();
    let (bundle, mut reports) = (scratch.bundle(), sample());
    let older = scratch.pulled("older", GITHUB, "2026-10-01", &reports);
    let gone = reports.remove(7);
    let newer = scratch.pulled("newer", GITHUB, "2026-11-01", &reports);
    for export in [&newer, &older, Path::new(SAMPLE)] {
        update(&bundle, export, &[]);
        assert!(!held(&bundle).contains_key(&gone.id), "{export:?}");
    }
    succeed(&mut train(&older, &bundle));
    assert!(!held(&bundle).contains_key(&gone.id));
    update(&bundle, &scratch.pulled("newest", GITHUB, "2026-12-01", &sample()), &[]);
    assert!(held(&bundle).contains_key(&gone.id));

    // Nor does one stay that came from an export between two pulls.
    update(&bundle, &scratch.file("one.csv", "id,title\n900,Embargoed flaw\n"), &[]);
    update(&bundle, &scratch.pulled("last", GITHUB, "2026-12-02", &sample()), &[]);
    assert!(!held(&bundle).contains_key("900"));
}

#[test]
fn no_address_takes_a_secret_into_the_bundle() {
    let scratch = Scratch::new();
    let (export, bundle) =
        (table(&scratch, "url", "20,Slow,https://example.org/20?private_token=hunter2\n"), scratch.path("b"));
    succeed(&mut train(&export, &bundle));
    assert!(!readable(&bundle).contains("hunter2"));
    for url in [
        "https://kim:hunter2@example.org/{id}",
        "https://kim:a#hunter2@example.org/{id}",
        "https://kim:a/hunter2@example.org/{id}",
        "https://example.org/{id}?key=hunter2",
    ] {
        update(
            &bundle,
            &export,
            &["--url", url, "--new-report", "https://example.org/new?t={title}&token=hunter2"],
        );
        assert!(!readable(&bundle).contains("hunter2"), "{url}");
        assert_eq!(held(&bundle)["7"].url.as_deref(), Some("https://example.org/7"), "{url}");
    }
}

#[test]
fn a_report_without_a_title_is_found_and_no_line_of_its_body_is_published() {
    let scratch = Scratch::new();
    let body = "Zanzibar marmalade gauge spins\nbackwards";
    let export = scratch.reports(30, &json!({"id": "900", "title": " ", "body": body}).to_string());
    let (trained, updated) = (scratch.path("trained"), scratch.bundle());
    succeed(&mut train(&export, &trained));
    update(&updated, &export, &[]);
    for bundle in [trained, updated] {
        assert!(!readable(&bundle).contains("zanzibar"));
        let result = check(&bundle, "", body);
        assert!(result.warn && result.matches[0].report.id == "900", "{result:?}");
    }
}

#[test]
fn an_export_that_cannot_show_privacy_is_refused_until_it_is_vouched_for() {
    let scratch = Scratch::new();
    let rows = |prefix: &str| {
        String::from_iter((1000..1020).map(|id| format!("{prefix}{id},Button {id} is dead,Bug\n")))
    };
    let advice = ["dejabug pull", "export again", "--all-public"];
    for (header, prefix, column) in [
        ("bug_id,short_desc,type", "", "groups"),
        ("#,Subject,Tracker", "", "Private"),
        ("Issue key,Summary,Type", "APP-", "Security Level"),
    ] {
        let export = scratch.file("blind.csv", format!("{header}\n{}", rows(prefix)));
        let imported = scratch.file("blind.jsonl", succeed(&mut dejabug("import", &export)));
        let bundle = scratch.path(column);
        for export in [&export, &imported] {
            fail(&mut train(export, &bundle), &advice);
            fail(dejabug("update", &scratch.bundle()).arg(export), &advice);
            succeed(dejabug("scan", &BUNDLE).arg(export));
        }
        update(
            &scratch.bundle(),
            &scratch.file("full.csv", format!("{header},{column}\n{}", rows(prefix))),
            &[],
        );

        succeed(train(&imported, &bundle).arg("--all-public"));
        update(&bundle, &export, &[]);
    }
}

#[test]
fn what_a_killed_write_leaves_behind_goes_with_the_next() {
    let scratch = Scratch::new();
    let bundle = scratch.bundle();
    let report = |is_private: bool| {
        scratch.lines("one.json", [json!({"id": 900, "title": "Embargoed", "private": is_private})])
    };
    assert!(is_killed_past(20_000, dejabug("update", &bundle).arg(report(false))));
    assert!(!strays(&bundle).is_empty() && held(&bundle).len() == sample().len());

    scratch.file("bundle/.tmpAb12Cd", "left by format 1");
    update(&bundle, &report(true), &[]);
    assert_eq!(strays(&bundle), [""; 0]);
}

#[test]
fn secrets_leave_a_title_however_they_are_written() {
    let scratch = Scratch::new();
    let titles = [
        "redis://:swordfish@cache fails",
        "curl -u admin:swordfish hangs",
        "<password>swordfish</password> is ignored",
        r#"{\"password\":\"swordfish\"} is refused"#,
        "**Password:** swordfish",
        "DB_PASS=swordfish is ignored",
        "SECRET_KEY_BASE=swordfish is ignored",
        "password：swordfish",
        "password:\nswordfish",
        "mail to 山田@swordfish.example bounces",
    ];
    let bundle = scratch.bundle();
    update(
        &bundle,
        &scratch.lines("new.json", (900..).zip(titles).map(|(id, it)| json!({"id": id, "title": it}))),
        &[],
    );
    let leaked: Vec<_> =
        held(&bundle).into_values().map(|it| it.title).filter(|it| it.contains("swordfish")).collect();
    assert_eq!(leaked, [""; 0]);
}

#[test]
fn a_complete_pull_is_taken_however_much_has_turned_private() {
    let scratch = Scratch::new();
    let bundle = scratch.bundle();
    for (left, day) in [(50, "2026-11-01"), (0, "2026-11-02")] {
        update(&bundle, &scratch.pulled("pulled", GITHUB, day, &sample()[..left]), &[]);
        assert_eq!(held(&bundle).len(), left);
    }
    assert!(check(&bundle, &sample()[0].title, "").matches.is_empty());
}

#[test]
fn a_mark_that_was_added_to_a_pulled_file_is_obeyed() {
    let scratch = Scratch::new();
    let (bundle, pulled) = (scratch.bundle(), scratch.pulled("pulled", GITHUB, "2026-11-01", &sample()));
    let marked = fs::read_to_string(&pulled).unwrap().replace(r#""id":"7","#, r#""id":"7","private":true,"#);
    update(&bundle, &scratch.file("marked.jsonl", marked), &[]);
    assert_eq!((held(&bundle).len(), held(&bundle).contains_key("7")), (sample().len() - 1, false));

    update(&bundle, &scratch.pulled("afresh", GITHUB, "2026-11-02", &sample()), &[]);
    assert!(!held(&bundle).contains_key("7"));
}

#[test]
fn a_word_leaves_the_topics_and_the_tokenizer_with_its_last_report() {
    let scratch = Scratch::new();
    let reports = |title: &str, label: &str, is_private: bool| {
        let report = |at| json!({"id": at, "title": format!("{title} invoice {at} is wrong"), "labels": [label], "private": is_private});
        String::from_iter((900..930).map(|at| format!("{}\n", report(at))))
    };
    let trained = scratch.path("trained");
    succeed(
        train(&scratch.reports(60, &reports("Zorblax", "Quuxcorp", false)), &trained).args(["--topics", "3"]),
    );
    let names = succeed(&mut dejabug("topics", &trained));
    assert!(names.contains("zorblax") && names.contains("Quuxcorp"), "{names}");

    for (change, left) in [
        (reports("Zorblax", "Quuxcorp", true), [false, false]),
        (reports("Customer", "billing", false), [false, false]),
        (reports("Zorblax,", "Quuxcorp", false), [true, true]),
        (reports("Zorblax", "billing", false), [true, false]),
    ] {
        let bundle = scratch.copy(&trained);
        update(&bundle, &scratch.file("change.jsonl", change), &[]);
        assert_eq!(["zorblax", "quuxcorp"].map(|word| readable(&bundle).contains(word)), left);
    }
    succeed(train(&scratch.reports(60, ""), &trained).arg("--from").arg(&trained));
    assert!(!readable(&trained).contains("zorblax"));
}

#[test]
fn no_export_becomes_part_of_the_folder_to_publish() {
    let scratch = Scratch::new();
    scratch.reports(30, "");
    let mut here = train(Path::new("reports.jsonl"), Path::new("."));
    fail(here.current_dir(scratch.path("")), &["reports.jsonl is inside", "outside"]);

    let bundle = scratch.bundle();
    fail(dejabug("import", Path::new(SAMPLE)).arg("--out").arg(bundle.join("reports.jsonl")), &["is inside"]);
    fail(
        dejabug("update", &bundle).arg(scratch.file("bundle/data/new.csv", "id,title\n900,x\n")),
        &["is inside"],
    );
}

#[test]
fn serve_gives_only_the_bundles_own_files_and_only_under_its_own_name() {
    let scratch = Scratch::new();
    let bundle = scratch.bundle();
    for name in ["index.html", ".env", ".git/config", "reports.jsonl"] {
        scratch.file(&format!("bundle/{name}"), "x");
    }
    let mut server = dejabug("serve", &bundle).args(["--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let address = line.split('/').nth(2).unwrap();
    let status = |host: &str, name: &str| {
        let (mut stream, mut status) = (TcpStream::connect(address).unwrap(), [0; 12]);
        write!(stream, "GET /{name} HTTP/1.1\r\nHost: {host}\r\n\r\n").unwrap();
        stream.read_exact(&mut status).unwrap();
        String::from_utf8_lossy(&status[9..]).into_owned()
    };
    let (linked, segment) = (manifest(&bundle).ledger, manifest(&bundle).segments.remove(0));
    fs::remove_file(bundle.join(&linked)).unwrap();
    symlink(scratch.file("secret", "x"), bundle.join(&linked)).unwrap();

    let own = [status(address, "manifest.json"), status("localhost:1", &segment)];
    let others =
        [".env", ".git/config", "reports.jsonl", "../secret", &linked].map(|name| status(address, name));
    let foreign = status("rebound.example", "manifest.json");
    server.kill().unwrap();
    server.wait().unwrap();
    assert_eq!(
        (own, others, foreign),
        (["200"; 2].map(String::from), ["404"; 5].map(String::from), "403".into())
    );
}

#[test]
fn no_cell_of_a_scan_is_a_formula_wherever_a_spreadsheet_splits() {
    let scratch = Scratch::new();
    let mut copy = sample().remove(50);
    (copy.id, copy.created, copy.status, copy.duplicate_of) = ("900".into(), None, None, Vec::new());
    copy.title = format!("@{};=1+1; -2;\"+3", copy.title.replace(',', ""));
    let table = succeed(dejabug("scan", &BUNDLE).arg(scratch.report_file(&[copy])).arg("--csv"));
    assert!(table.contains("1+1"), "{table}");
    let starts = table.split([',', ';']).map(|cell| cell.trim_start_matches([' ', '"']));
    assert_eq!(starts.filter(|cell| cell.starts_with(['=', '+', '-', '@'])).count(), 0, "{table}");
}

#[test]
fn a_report_file_that_is_written_again_keeps_its_mode() {
    let scratch = Scratch::new();
    let out = scratch.path("out.jsonl");
    let import = || succeed(dejabug("import", Path::new(SAMPLE)).arg("--out").arg(&out));
    import();
    fs::set_permissions(&out, fs::Permissions::from_mode(0o600)).unwrap();
    import();
    assert_eq!(out.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}
