//! What only one of the trackers does.

use dejabug_report::Status;
use serde_json::{Value, json};

use crate::apis::Flavour::*;
use crate::apis::{SCOPED_TOKEN, created};
use crate::setup::{PUBLIC, Setup};

/// The links of GitHub's fifth issue, which is closed with a member's comment, after these events.
fn links_after(comment: &str, events: &[(&str, u64)]) -> Vec<String> {
    let it = Setup::new(GitHub, 10);
    it.server.state().issues[4].comments = vec![comment.to_owned()];
    let events = Value::from_iter(events.iter().map(|(kind, original)| {
        let url = format!("https://example.org/acme/app/issues/{original}");
        json!({"__typename": kind, "createdAt": created(60), "canonical": {"url": url}})
    }));
    it.tamper(move |request, json, _| {
        let issues = json.pointer_mut("/data/repository/issues/nodes").and_then(Value::as_array_mut);
        for issue in
            issues.into_iter().flatten().filter(|it| it["number"] == 5 && request.mentions("markings"))
        {
            issue["timelineItems"] = json!({"nodes": []});
            issue["markings"] = json!({"nodes": events});
        }
    });
    it.pull().unwrap().reports.remove(3).duplicate_of
}

#[test]
fn githubs_own_marking_counts_until_it_is_undone() {
    let (marked, unmarked) = ("MarkedAsDuplicateEvent", "UnmarkedAsDuplicateEvent");
    assert_eq!(links_after("Thanks", &[(marked, 4)]), ["4"]);
    assert_eq!(links_after("Duplicate of #4", &[]), ["4"]);
    assert_eq!(links_after("Duplicate of #4", &[(marked, 4), (unmarked, 4)]), [""; 0]);
    assert_eq!(links_after("Duplicate of #4", &[(marked, 4), (unmarked, 4), (marked, 6)]), ["6"]);
    // Another issue was marked as a duplicate of this one.
    assert_eq!(links_after("Thanks", &[(marked, 5)]), [""; 0]);
}

#[test]
fn a_query_that_times_out_on_github_is_asked_again_for_less() {
    let it = Setup::new(GitHub, 10);
    it.tamper(|request, json, _| {
        let count = request.json["query"].as_str().unwrap().split("issues(first: ").nth(1);
        if request.mentions("body")
            && count.is_some_and(|it| it.split(',').next().unwrap().parse::<u8>().unwrap() > 20)
        {
            let message =
                "Something went wrong while executing your query. This may be the result of a timeout.";
            *json = json!({"data": null, "errors": [{"message": message}]});
        }
    });
    it.pull().unwrap();
    assert_eq!((it.waits.take(), it.pulled()), (vec![2, 4], PUBLIC.map(String::from).to_vec()));
}

#[test]
fn an_enterprise_server_that_names_no_original_is_pulled_all_the_same() {
    let it = Setup::new(GitHub, 10);
    it.tamper(|request, json, _| {
        if request.mentions("duplicateOf") {
            let path = ["query", "repository", "issues", "nodes", "duplicateOf"];
            *json = json!({"errors": [{"path": path, "message": "Field 'duplicateOf' doesn't exist on type 'Issue'"}]});
        }
    });
    assert_eq!(it.pull().unwrap().reports[1].status, Some(Status::Duplicate));
    assert_eq!(it.pulled(), PUBLIC);
}

#[test]
fn githubs_form_for_bugs_is_found_in_the_repository_or_in_its_owners_defaults() {
    for name in ["app", ".github"] {
        let it = Setup::new(GitHub, 10);
        let form = || it.pull().unwrap().new_report.unwrap().replace(&it.server.origin, "");
        assert_eq!(form(), "/acme/app/issues/new?title={title}&body={body}");
        it.tamper(move |request, json, _| {
            if request.mentions("ISSUE_TEMPLATE") && request.json["variables"]["name"] == name {
                let file = json!({"name": "bug.yml", "object": {"text": "name: Bug\nbody: [{type: textarea, id: what}]"}});
                *json = json!({"data": {"repository": {"isBlankIssuesEnabled": false, "object": {"entries": [file]}}}});
            }
        });
        assert_eq!(form(), "/acme/app/issues/new?template=bug.yml&title={title}&what={body}");

        it.tamper(|request, json, _| {
            if request.mentions("ISSUE_TEMPLATE") {
                *json = json!({"errors": [{"message": "Resource not accessible by integration"}]});
            }
        });
        assert!(form().contains("template=bug.yml"));
    }
}

#[test]
fn a_scoped_token_goes_through_jiras_gateway_and_addresses_stay_the_sites() {
    let it = Setup { token: SCOPED_TOKEN, ..Setup::new(JiraCloud, 10) };
    assert_eq!(it.pull().unwrap().reports[0].url, Some(format!("{}/browse/APP-1", it.server.origin)));
    assert_eq!(it.pulled(), PUBLIC);
}

#[test]
fn red_hats_bugzilla_gets_its_key_as_a_bearer_token() {
    for shows_version in [true, false] {
        let mut it = Setup::new(BearerBugzilla, 10);
        (it.server.state().is_private, it.options.private_repository) = (true, true);
        it.tamper(move |_, json, _| {
            _ = json.as_object_mut().filter(|_| !shows_version).map(|it| it.remove("version"))
        });
        it.pull().unwrap();
        assert_eq!(it.pulled(), PUBLIC);
        assert_eq!(
            it.server.state().requests.iter().any(|it| it.mentions("Bugzilla_api_key")),
            !shows_version
        );
    }
}

#[test]
fn what_redmine_changes_without_a_new_time_comes_too() {
    let it = Setup::new(Redmine, 10);
    it.pull().unwrap();
    it.server.state().issues[5].duplicate_of = Some(1);
    it.server.state().issues[3].comments.truncate(1);
    let reports = it.pull().unwrap().reports;
    assert_eq!((&reports[4].duplicate_of[..], reports[2].comments.len()), (&["1".to_owned()][..], 1));
}

#[test]
fn a_public_redmine_is_read_as_a_visitor() {
    let it = Setup::new(Redmine, 10);
    it.pull().unwrap();
    let state = it.server.state();
    let mut signed = state.requests.iter().filter(|it| it.headers.contains_key("x-redmine-api-key"));
    assert!(signed.all(|it| it.mentions("users/current") || it.parameter("limit").unwrap() == "1"));
}
