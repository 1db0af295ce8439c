//! What an export says of a report's life: its times, its component and its comments.

use dejabug_report::Part;
use serde_json::json;

use super::*;

const EARLY: &str = "2024-03-14T08:00:00Z";
const LATE: &str = "2024-03-15T08:00:00Z";

/// In each, the report was resolved early and updated late. Only "Me too" is a person's public comment.
fn exports() -> Vec<String> {
    let json = [
        json!({"number": 1, "title": "x", "state": "closed", "closed_at": EARLY, "updated_at": LATE, "comments": [
            {"body": "No", "user": {"login": "stale[bot]"}}, {"body": "No", "author": {"login": "github-actions"}},
            {"body": "No", "author": {"login": "helper", "__typename": "Bot"}},
            {"body": "**Me** too", "createdAt": EARLY, "author": {"login": "talbot"}}]}),
        json!({"iid": 1, "title": "x", "state": "closed", "closed_at": EARLY, "updated_at": LATE, "notes": [
            {"body": "No", "system": true}, {"body": "No", "internal": true},
            {"body": "No", "author": {"username": "project_7_bot_3f"}},
            {"body": "Me too", "created_at": EARLY, "system": false, "internal": false}]}),
        json!({"key": "A-1", "fields": {"summary": "x", "resolution": {"name": "Done"}, "resolutiondate": EARLY,
            "updated": LATE, "components": [{"name": "ui"}], "comment": {"total": 4, "comments": [
            {"body": "No", "visibility": {"type": "role", "value": "Staff"}}, {"body": "No", "jsdPublic": false},
            {"body": "No", "author": {"accountType": "app"}},
            {"created": EARLY, "body": {"type": "doc", "content": [{"type": "text", "text": "Me too"}]}}]}}}),
        json!({"id": 1, "summary": "x", "is_open": false, "cf_last_resolved": EARLY, "last_change_time": LATE,
            "component": "ui", "comments": [{"count": 0, "text": "The body"}, {"count": 1, "text": "No", "is_private": true},
            {"count": 2, "text": "*** Bug 2 has been marked as a duplicate of this bug. ***"},
            {"count": 3, "text": "No", "creator": "release-bot@example.org"}, {"count": 4, "text": "Me too", "time": EARLY}]}),
        json!({"id": 1, "subject": "x", "tracker": {}, "status": {"is_closed": true}, "closed_on": EARLY, "updated_on": LATE,
            "category": {"name": "ui"}, "journals": [{"notes": ""}, {"notes": "No", "private_notes": true},
            {"notes": "Me too", "created_on": EARLY, "private_notes": false}]}),
    ];
    let others = [
        "Issue key,Summary,Resolution,Resolved,Updated,Component/s,Comment,Comment,Comment\n\
         A-1,x,Done,14/Mar/24 8:00 AM,15/Mar/24 8:00 AM,ui,14/Mar/24 8:00 AM;githubbot;No,14/Mar/24 8:00 AM;kim;Me too,\n"
            .to_owned(),
        format!(
            "<rss><channel><item><key>A-1</key><summary>x</summary><link/><resolution>Done</resolution>\
             <resolved>{EARLY}</resolved><updated>{LATE}</updated><component>ui</component><comments>\
             <comment level='Staff'>No</comment><comment author='kim' created='{EARLY}'>&lt;p>Me too&lt;/p></comment>\
             </comments></item></channel></rss>"
        ),
    ];
    json.iter().map(ToString::to_string).chain(others).collect()
}

#[test]
fn times_components_and_peoples_public_comments_are_read_from_every_tracker() {
    for text in exports() {
        let report = reports(&text).remove(0);
        let comments: Vec<_> = report.comments.iter().map(|it| (it.created, &*it.body)).collect();
        assert_eq!(comments, [(EARLY.parse().ok(), "Me too")], "{text}");
        assert_eq!([report.resolved, report.updated], [EARLY, LATE].map(|it| it.parse().ok()), "{text}");
        assert_eq!(
            (report.component.as_deref(), report.labels.len()),
            (text.contains("ui").then_some("ui"), 0),
            "{text}"
        );
    }
}

#[test]
fn they_can_be_mapped_and_their_dates_follow_the_files_order() {
    let mappings = ["updated=Touched", "resolved=Done on", "component=Area", "comments=Talk"];
    let options = Options { mappings: mappings.map(|it| it.parse().unwrap()).to_vec(), ..Options::default() };
    let table = b"title,Touched,Done on,Area,Talk\nx,15/03/2024 08:00,02/03/2024,ui, Me too\n";
    let report = parse("in", table, &options).unwrap().reports.remove(0);
    assert_eq!([report.updated, report.resolved], [LATE, "2024-03-02T00:00Z"].map(|it| it.parse().ok()));
    assert_eq!((report.component.as_deref(), &*report.comments[0].body), (Some("ui"), "Me too"));
}

#[test]
fn a_comment_that_a_table_shows_as_restricted_is_dropped() {
    let bodies = |text: &str| Vec::from_iter(reports(text).remove(0).comments.into_iter().map(|it| it.body));
    let jira = |cell: &str| bodies(&format!("Issue key,Summary,Comment\nA-1,x,14/Mar/24 08:00;kim;{cell}\n"));
    for restricted in ["No;staff;;", "No;;Release Team;", "No;;;true", "No;true"] {
        assert_eq!(jira(restricted), [""; 0], "{restricted}");
    }
    for public in ["Me; too", "Me; too;;;", "Me; too;;;false", "Me; too;false"] {
        assert_eq!(jira(public), ["Me; too"], "{public}");
    }
    assert_eq!(jira("a(); b(); c();"), ["a(); b(); c();"]);
    for name in ["mantis.csv", "mantis.xml", "mantis-rest.json"] {
        assert_eq!(bodies(&fixture(name)), ["Me too"], "{name}");
    }
}

#[test]
fn a_page_of_comments_joins_their_reports() {
    assert_eq!(reports(fixture("github-rest.json"))[1].comments[0].body, "Duplicate of #1");
}

#[test]
fn what_an_export_lacks_is_unknown_and_what_it_leaves_empty_is_not() {
    let unknown = |text: &str| reports(text).remove(0).unknown;
    use Part::*;
    assert_eq!(unknown("id,title\n1,x\n"), [Body, DuplicateOf, Component, Labels, Comments]);
    assert_eq!(unknown("id,title,body,duplicate_of,component,labels,comments\n1,x,,,,,\n"), []);
    let github = r#"{"number": 1, "title": "x", "state": "open", "body": null, "labels": [], "comments": 3}"#;
    assert_eq!(unknown(github), [DuplicateOf, Component, Comments]);
}

#[test]
fn a_report_files_null_does_not_say_that_a_report_is_public() {
    let private = |value| reports(json!({"id": 1, "title": "x", "private": value}).to_string())[0].private;
    assert_eq!([json!(null), json!(false)].map(private), [None, Some(false)]);
}

#[test]
fn a_thin_file_takes_nothing_from_a_full_one_beside_it() {
    let files = [
        ("a.csv", "id,title,body,status,duplicate_of\n1,Old,Text,duplicate,2\n"),
        ("b.csv", "id,title\n1,New\n"),
    ];
    let report = folder(&files, &Options::default()).unwrap().reports.remove(0);
    assert_eq!((&*report.title, &*report.body, report.status.is_some()), ("New", "Text", true));
    assert_eq!(report.duplicate_of, ["2"]);
}

#[test]
fn a_page_that_says_there_is_more_makes_the_export_partial() {
    let issue = r#"{"key": "A-1", "fields": {"summary": "x"}}"#;
    let is_partial = |paging: &str| export(format!(r#"{{{paging}, "issues": [{issue}]}}"#)).is_partial;
    assert_eq!([r#""total": 2"#, r#""isLast": false"#].map(is_partial), [true; 2]);
    assert_eq!([r#""total": 1"#, r#""isLast": true"#].map(is_partial), [false; 2]);
    assert!(
        export(fixture("jira.xml").replace("<item><title>", "<issue total='9'/><item><title>")).is_partial
    );
}
