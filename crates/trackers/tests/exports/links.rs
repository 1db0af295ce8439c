//! Which comments make a link, and links in a file of their own.

use serde_json::{Value, json};

use super::*;

const SAID: &str = "2024-03-14T08:00:00Z";

/// A closed GitHub issue on which a member said this, with `more` fields.
fn issue(said: &str, more: Value) -> Value {
    let comment = json!({"body": said, "authorAssociation": "MEMBER", "createdAt": SAID});
    let mut issue = json!({"number": 2, "title": "x", "state": "CLOSED", "comments": [comment]});
    issue.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    issue
}

fn outcome(issue: Value) -> String {
    outline(&reports(issue.to_string())).remove(0)
}

#[test]
fn only_someone_with_write_access_marks_a_duplicate() {
    let by = |association: &str| {
        outcome(issue(
            "",
            json!({"comments": [{"body": "Duplicate of #1", "author_association": association}]}),
        ))
    };
    assert_eq!(["OWNER", "MEMBER", "COLLABORATOR"].map(by), ["2 duplicate 1"; 3]);
    assert_eq!(["CONTRIBUTOR", "FIRST_TIMER", "NONE"].map(by), ["2 closed"; 3]);
}

#[test]
fn a_comment_makes_no_duplicate_of_an_open_or_a_fixed_report() {
    assert_eq!(outcome(issue("Duplicate of #1", json!({"state": "OPEN"}))), "2 open");
    let fixed = json!({"events": [{"event": "closed", "commit_id": "3f2a"}]});
    assert_eq!(outcome(issue("Duplicate of #1", fixed)), "2 fixed");

    let apart = json!({"issue_url": "https://example.org/repos/a/b/issues/2", "body": "Duplicate of #1"});
    let pages = |state| json!([issue("", json!({"state": state, "comments": 1})), apart]);
    assert_eq!(["open", "closed"].map(pages).map(outcome), ["2 open", "2 duplicate 1"]);
}

#[test]
fn a_marking_that_was_undone_afterwards_is_void() {
    for kind in ["UnmarkedAsDuplicateEvent", "ReopenedEvent"] {
        let undone = |at| {
            outcome(issue(
                "Duplicate of #1",
                json!({"timelineItems": {"nodes": [{"__typename": kind, "createdAt": at}]}}),
            ))
        };
        assert_eq!(
            ["2024-03-13T08:00:00Z", "2024-03-15T08:00:00Z"].map(undone),
            ["2 duplicate 1", "2 closed"]
        );
    }
}

#[test]
fn a_hedged_comment_counts_only_on_a_known_duplicate_without_another_original() {
    let with = |more| outcome(issue("Possibly a dup of #1", more));
    assert_eq!(with(json!({})), "2 closed");
    assert_eq!(with(json!({"labels": ["possible duplicate"]})), "2 closed");
    assert_eq!(with(json!({"labels": ["resolution: duplicate"]})), "2 duplicate 1");
    assert_eq!(with(json!({"duplicateOf": "7"})), "2 duplicate 7");
}

#[test]
fn dejabugs_own_comment_is_neither_a_link_nor_a_comment() {
    let report = reports(issue("<!-- dejabug -->\nDuplicate of #1", json!({})).to_string()).remove(0);
    assert_eq!((report.duplicate_of.len(), report.comments.len()), (0, 0));
}

#[test]
fn a_file_of_links_joins_the_reports_beside_it() {
    let bugs = "Summary,Issue key,Issue id,Status,Resolution\na,A-1,901,Open,\nb,A-2,902,Closed,Duplicate\nc,A-3,903,Closed,Duplicate\n";
    for links in [
        "Issue key,Duplicate of\nA-2,A-1\nA-3,A-1\n",
        "duplicate;original\nA-2;A-1\nA-3;A-1\n",
        "Issue id,Duplicate id\n901,\"902, 903\"\n902,901\n",
        "Issue_id,Duplicate\n901,902;903\n902,NULL\n",
        r#"[{"id": "A-2", "dupe_of": "A-1"}, {"id": "A-3", "dupe_of": "A-1"}]"#,
    ] {
        for name in ["a.csv", "z.csv"] {
            let export = folder(&[("bugs.csv", bugs), (name, links)], &Options::default()).unwrap();
            assert_eq!(
                outline(&export.reports),
                ["A-1 open", "A-2 duplicate A-1", "A-3 duplicate A-1"],
                "{links}"
            );
        }
    }
}
