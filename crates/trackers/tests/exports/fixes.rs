//! Whether a report was fixed, and in which version.

use dejabug_report::Status::{Closed, Fixed};
use serde_json::{Value, json};

use super::*;

#[test]
fn the_fix_version_or_milestone_is_read_from_every_tracker() {
    for text in [
        r#"{"id": 1, "title": "x", "fixed_in": "2.1"}"#,
        r#"{"number": 1, "title": "x", "state": "closed", "milestone": {"number": 7, "title": "2.1"}}"#,
        r#"{"iid": 1, "title": "x", "milestone": {"iid": 7, "title": "2.1"}}"#,
        r#"{"key": "A-1", "fields": {"summary": "x", "fixVersions": [{"name": "2.1"}, {"name": "3.0"}]}}"#,
        r#"{"id": 1, "summary": "x", "is_open": false, "version": "1.0", "target_milestone": "2.1"}"#,
        r#"{"id": 1, "subject": "x", "tracker": {}, "fixed_version": {"id": 7, "name": "2.1"}}"#,
        "<rss><channel><item><key>A-1</key><summary>x</summary><fixVersion>2.1</fixVersion></item></channel></rss>",
        "Issue key,Summary,Affects Version/s,Fix Version/s,Fix Version/s\nA-1,x,1.0,2.1,3.0\n",
        "#,Tracker,Subject,Target version\n1,Bug,x,2.1\n",
        "id,summary,owner,version,milestone\n1,x,,1.0,2.1\n",
    ] {
        assert_eq!(reports(text)[0].fixed_in.as_deref(), Some("2.1"), "{text}");
    }
}

#[test]
fn a_milestone_that_stands_for_no_release_is_no_version() {
    let version = |name| reports(json!({"title": "x", "milestone": name}).to_string()).remove(0).fixed_in;
    assert_eq!(["---", "Backlog", "Future Release", ""].map(version), [None, None, None, None]);
    assert!(["v2", "3.0 (next)"].map(version).iter().all(Option::is_some));
}

#[test]
fn a_github_issue_that_a_commit_or_a_merged_pull_request_closed_is_fixed() {
    let status = |reason: &str, (name, value): (&str, Value)| {
        let issue = json!({"number": 1, "title": "x", "state": "CLOSED", "stateReason": reason, name: value});
        reports(issue.to_string())[0].status.unwrap()
    };
    let closer = |closer| ("timelineItems", json!({"nodes": [{"closer": closer}]}));
    let event = |kind, commit| ("event_data", json!([{"event": kind, "commit_id": commit}]));
    for fix in [
        closer(json!({"__typename": "Commit"})),
        closer(json!({"__typename": "PullRequest", "merged": true})),
        ("closedByPullRequestsReferences", json!([{"url": "https://example.org/acme/app/pull/2"}])),
        event("closed", json!("3f2a")),
    ] {
        assert_eq!(
            ["COMPLETED", "NOT_PLANNED"].map(|it| status(it, fix.clone())),
            [Fixed, Closed],
            "{fix:?}"
        );
    }
    for other in [
        closer(Value::Null),
        closer(json!({"__typename": "ProjectV2"})),
        ("closedByPullRequestsReferences", json!([])),
        event("closed", Value::Null),
        event("referenced", json!("3f2a")),
    ] {
        assert_eq!(status("COMPLETED", other.clone()), Closed, "{other:?}");
    }
}

#[test]
fn a_redmine_issue_that_was_closed_with_a_target_version_is_fixed_unless_it_was_rejected() {
    let table = "#,Tracker,Subject,Status,Target version\n1,Bug,a,Closed,2.1\n2,Bug,b,Rejected,2.1\n3,Bug,c,Closed,\n4,Bug,d,New,2.1\n";
    assert_eq!(outline(&reports(table)), ["1 fixed", "2 closed", "3 closed", "4 open"]);
}
