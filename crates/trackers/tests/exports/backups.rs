//! Folders that hold a whole project, of which the reports are a part.

use dejabug_trackers::Dropped;
use serde_json::{Value, json};

use super::*;

const HOME: &str = "https://example.org/acme/app";

fn backup(files: &[(&str, Value)], options: &Options) -> Export {
    folder(&Vec::from_iter(files.iter().map(|(path, json)| (*path, json.to_string()))), options).unwrap()
}

fn migration(is_private: bool) -> Vec<(&'static str, Value)> {
    let at = |path: &str| format!("{HOME}/{path}");
    let issue = |number: u8, closed_at: Value| {
        json!({"type": "issue", "url": at(&format!("issues/{number}")), "repository": HOME, "title": "x",
            "labels": [at("labels/good%20first%20issue")], "milestone": at("milestones/1"), "closed_at": closed_at})
    };
    let comment = |on: &str| json!({"type": "issue_comment", "url": at(on), "issue": at(on), "body": "Duplicate of #1", "created_at": "2024-03-14"});
    let closed = json!("2024-03-20T08:00:00Z");
    vec![
        (
            "discussions_000001.json",
            json!([{"type": "discussion", "url": at("discussions/7"), "title": "Hello"}]),
        ),
        (
            "issue_comments_000001.json",
            json!([comment("issues/2"), comment("issues/3"), comment("issues/4")]),
        ),
        (
            "issue_events_000001.json",
            json!([{"type": "issue_event", "url": at("issues/1"), "issue": at("issues/1"), "event": "closed", "commit_id": "3f2a"},
                {"type": "issue_event", "url": at("issues/4"), "issue": at("issues/4"), "event": "unmarked_as_duplicate", "created_at": closed}]),
        ),
        (
            "issues_000001.json",
            json!([
                issue(1, closed.clone()),
                issue(2, closed.clone()),
                issue(3, Value::Null),
                issue(4, closed)
            ]),
        ),
        ("milestones_000001.json", json!([{"type": "milestone", "url": at("milestones/1"), "title": "2.1"}])),
        (
            "pull_requests_000001.json",
            json!([{"type": "pull_request", "url": at("pull/5"), "repository": HOME, "title": "x"}]),
        ),
        (
            "repositories_000001.json",
            json!([{"type": "repository", "url": HOME, "name": "app", "private": is_private},
                {"type": "repository", "url": "https://example.org/acme/ap", "name": "ap", "private": true}]),
        ),
        ("schema.json", json!({"version": "1.2.0"})),
        ("users_000001.json", json!([{"type": "user", "login": "kim", "name": "Kim"}])),
    ]
}

fn gitlab(visibility: u8, issues_access: u8) -> Vec<(&'static str, Value)> {
    vec![
        ("tree/project.json", json!({"description": "An app", "visibility_level": visibility})),
        (
            "tree/project/issues.ndjson",
            json!({"iid": 2, "title": "x", "state": "closed", "confidential": false, "due_date": null,
                "label_links": [{"label": {"title": "editor"}}], "notes": [
                {"note": "marked this issue as a duplicate of #1", "system": true},
                {"note": "No", "internal": true}, {"note": "Me too", "system": false}]}),
        ),
        ("tree/project/labels.ndjson", json!({"id": 3, "title": "editor", "color": "#fff"})),
        ("tree/project/merge_requests.ndjson", json!({"iid": 2, "title": "y", "source_branch": "fix"})),
        (
            "tree/project/milestones.ndjson",
            json!({"iid": 4, "title": "2.1", "state": "active", "due_date": null}),
        ),
        ("tree/project/project_feature.ndjson", json!({"issues_access_level": issues_access})),
        (
            "tree/project/snippets.ndjson",
            json!({"id": 5, "title": "Keys", "content": "No", "visibility_level": 0}),
        ),
    ]
}

#[test]
fn githubs_migration_archive_is_put_together() {
    let Export { reports, summary, .. } = backup(&migration(false), &Options::default());
    assert_eq!(outline(&reports), ["1 fixed", "2 duplicate 1", "3 open", "4 closed"]);
    let Report { labels, fixed_in, url, .. } = &reports[0];
    assert_eq!((&*labels[0], fixed_in.as_deref()), ("good first issue", Some("2.1")));
    assert_eq!((url.clone(), reports[1].comments.len()), (Some(format!("{HOME}/issues/1")), 1));
    assert_eq!((summary.dropped[&Dropped::PullRequest], summary.passed_over.len()), (1, 3));
}

#[test]
fn gitlabs_project_export_gives_its_issues_alone() {
    let reports = backup(&gitlab(20, 20), &Options::default()).reports;
    assert_eq!(outline(&reports), ["2 duplicate 1"]);
    assert_eq!(
        (&*reports[0].labels[0], &*reports[0].comments[0].body, reports[0].comments.len()),
        ("editor", "Me too", 1)
    );
}

#[test]
fn a_backup_that_shows_its_project_as_private_is_read_only_on_request() {
    let single = json!({"name": "app", "visibility_level": 10, "issues": [{"iid": 1, "title": "x"}]});
    for files in [migration(true), gitlab(0, 20), gitlab(20, 10), vec![("project.json", single)]] {
        let Export { reports, summary, .. } = backup(&files, &Options::default());
        assert!(reports.is_empty() && summary.to_string().contains("--private-repository"), "{files:?}");
        let reports = backup(&files, &Options { private_repository: true, ..Options::default() }).reports;
        assert!(!reports.is_empty() && reports.iter().all(|it| it.private_repository), "{files:?}");
    }
}

#[test]
fn a_github_backup_gives_its_issues_alone() {
    let files = [
        ("issues/1.json", json!({"number": 1, "title": "x", "state": "open"})),
        ("labels/labels.json", json!([{"id": 9, "name": "bug", "description": "A fault", "url": HOME}])),
        ("milestones/1.json", json!({"number": 1, "title": "2.1", "state": "closed", "open_issues": 0})),
        (
            "pulls/2.json",
            json!({"number": 2, "title": "y", "state": "open", "merge_commit_sha": null, "head": {"ref": "fix"}}),
        ),
        ("repository/tests/issue.json", json!({"number": 3, "title": "z", "state": "open"})),
        (
            "security-advisories/a.json",
            json!({"id": 4, "summary": "Hidden", "state": "draft", "severity": "high"}),
        ),
    ];
    assert_eq!(outline(&backup(&files, &Options::default()).reports), ["1 open"]);
}

#[test]
fn what_holds_no_reports_is_passed_over_and_named() {
    let strays = [
        ("empty.ndjson", ""),
        ("hours.csv", "who,hours\nkim,3\n"),
        ("list.json", r#"["a", "b"]"#),
        ("pom.xml", "<project/>"),
        ("project.json", r#"{"id": 7, "key": "A", "name": "App", "description": "Ours"}"#),
    ];
    for reports in
        [r#"{"key": "A-1", "fields": {"summary": "x"}}"#, r#"{"id": "A-1", "title": "x", "votes": 3}"#]
    {
        let export = folder(&[&strays[..], &[("r.json", reports)]].concat(), &Options::default()).unwrap();
        assert_eq!((outline(&export.reports), export.summary.passed_over.len()), (vec!["A-1".into()], 5));
        assert!(export.summary.to_string().contains("project.json"));
    }
}

#[test]
fn a_report_file_or_a_mark_beside_a_trackers_export_still_counts() {
    let files = [
        (
            "a.json",
            json!([{"key": "A-1", "fields": {"summary": "x"}}, {"key": "A-2", "fields": {"summary": "y"}}]),
        ),
        ("mail.jsonl", json!({"id": "m1", "title": "z", "body": ""})),
        ("marks.jsonl", json!({"id": "A-2", "private": true, "why": "legal"})),
    ];
    assert_eq!(outline(&backup(&files, &Options::default()).reports), ["A-1", "m1"]);
}

#[test]
fn a_damaged_file_or_a_folder_without_reports_is_an_error() {
    let error = |files: &[(&str, &str)]| folder(files, &Options::default()).unwrap_err().to_string();
    assert!(error(&[("a.csv", "id,title\n1,x\n"), ("b.json", "[{")]).contains("cut short"));
    assert!(
        error(&[("a.csv", "id,problem\n1,x\n"), ("b.json", r#"{"version": 1}"#)]).contains("--map title=")
    );
}
