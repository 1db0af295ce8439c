//! A pull that cannot show that it is complete removes and blanks nothing.

use serde_json::{Value, json};

use crate::apis::Flavour::{self, *};
use crate::server::{Fault, Request, Response};
use crate::setup::{PUBLIC, Setup};

/// Has every answer of a tracker changed. A first pull must then fail with this cause, and a later one too.
#[track_caller]
fn is_refused(flavour: Flavour, cause: &str, tamper: fn(&Request, &mut Value)) {
    let (first, later) = (Setup::new(flavour, 10), Setup::new(flavour, 10));
    later.pull().unwrap();
    let before = later.stored();
    later.change(3, |_| {});
    for it in [&first, &later] {
        it.tamper(move |request, json, _| tamper(request, json));
        let error = it.pull().map(|it| it.fetched).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert!(!first.file().exists());
    assert_eq!(std::fs::read_to_string(later.file()).unwrap(), before);

    first.server.state().tamper = None;
    assert!(first.pull().unwrap().reports.iter().all(|it| it.body == "It fails."));
    assert_eq!(first.pulled(), PUBLIC);
}

fn set(json: &mut Value, pointer: &str, value: Value) {
    json.pointer_mut(pointer).into_iter().for_each(|it| *it = value.clone());
}

#[test]
fn bugzillas_comments_must_come_for_every_bug() {
    is_refused(Bugzilla, "refused", |request, json| {
        if request.mentions("/comment") {
            *json = json!({"error": true});
        }
    });
    is_refused(Bugzilla, "a list is missing", |_, json| set(json, "/bugs/4", Value::Null));
}

#[test]
fn a_page_must_say_where_the_next_is() {
    const CAUSE: &str = "where the next one is";
    is_refused(GitHub, CAUSE, |_, json| set(json, "/data/repository/issues/pageInfo/endCursor", Value::Null));
    is_refused(GitLab, CAUSE, |_, json| set(json, "/data/project/issues/pageInfo", Value::Null));
    is_refused(JiraCloud, CAUSE, |_, json| set(json, "/nextPageToken", Value::Null));
}

#[test]
fn pages_that_repeat_themselves_end_the_pull() {
    const CAUSE: &str = "repeat themselves";
    is_refused(GitHub, CAUSE, |_, json| set(json, "/data/repository/issues/pageInfo/endCursor", "3".into()));
    is_refused(Bugzilla, CAUSE, |_, json| set(json, "/bugs", json!([{"id": 1}])));
    is_refused(Redmine, CAUSE, |_, json| set(json, "/issues", json!([{"id": 1}])));
    is_refused(JiraCloud, CAUSE, |request, json| {
        let is_first = request.parameter("nextPageToken").is_none_or(|it| it == "1");
        set(json, "/nextPageToken", if is_first { "2" } else { "1" }.into());
    });
}

#[test]
fn a_list_must_be_as_long_as_its_count_and_have_no_gap() {
    is_refused(GitHub, "counts 9, and lists 3", |_, json| {
        set(json, "/data/repository/issues/pageInfo/hasNextPage", false.into());
    });
    is_refused(GitHub, "a gap", |_, json| set(json, "/data/repository/issues/nodes/1", Value::Null));
    is_refused(Gitea, "counts 9", |request, json| {
        if request.mentions("state=all") && request.mentions("page=2") {
            *json = json!([]);
        }
    });
}

#[test]
fn a_search_that_finds_nothing_is_not_an_empty_tracker() {
    is_refused(JiraCloud, "may read it", |_, json| set(json, "/issues", json!([])));
    is_refused(JiraDataCenter, "shows no report", |_, json| *json = json!({"issues": [], "total": 0}));
    is_refused(Bugzilla, "shows no report", |_, json| set(json, "/bugs", json!([])));
}

#[test]
fn a_listed_report_must_come() {
    let it = Setup::new(GitLab, 10);
    it.tamper(|_, json, _| json.as_array_mut().into_iter().for_each(|page| page.retain(|it| it["iid"] != 7)));
    assert!(it.pull().unwrap_err().contains("it lists 7, and does not send it"));
}

#[test]
fn a_deletion_during_the_pull_costs_no_other_report() {
    // These page by offset. The moments reach from the listing into the fetching.
    for flavour in [JiraDataCenter, Gitea] {
        for (moment, is_first_pull) in (3..10).flat_map(|at| [(at, true), (at, false)]) {
            let (it, mut count) = (Setup::new(flavour, 10), 0..);
            if !is_first_pull {
                it.pull().unwrap();
            }
            // Gitea lists the newest first.
            let (place, others) = if it.flavour == Gitea { (9, &PUBLIC[..8]) } else { (0, &PUBLIC[1..]) };
            it.tamper(move |_, _, issues| _ = (count.next() == Some(moment)).then(|| issues.remove(place)));
            it.pull().unwrap();
            let pulled = it.pulled();
            assert!(others.iter().all(|id| pulled.iter().any(|it| it == id)), "{flavour:?} {moment}");
        }
    }
}

#[test]
fn one_short_list_removes_nothing() {
    let it = Setup::new(Bugzilla, 10);
    it.pull().unwrap();
    let mut is_first = true;
    it.tamper(move |request, json, _| {
        if request.mentions("v1=6") && std::mem::take(&mut is_first) {
            json["bugs"] = json!([]);
        }
    });
    assert_eq!((it.pull().unwrap().removed, it.pulled()), (0, PUBLIC.map(String::from).to_vec()));
}

#[test]
fn a_field_that_a_reply_lacks_stays_as_it_was() {
    let it = Setup::new(GitHub, 10);
    it.pull().unwrap();
    it.change(3, |issue| issue.title = "Reworded".to_owned());
    it.tamper(|_, json, _| {
        if let Some(Value::Object(issue)) = json.pointer_mut("/data/repository/issues/nodes/0") {
            issue.retain(|name, _| name != "body" && name != "comments");
        }
    });
    let report = &it.pull().unwrap().reports[2];
    assert_eq!((&*report.title, &*report.body, report.comments.len()), ("Reworded", "It fails.", 7));
}

#[test]
fn a_change_that_the_search_missed_comes_by_the_list() {
    let it = Setup::new(JiraCloud, 10);
    it.pull().unwrap();
    let earlier = crate::apis::created(200);
    it.change(3, |issue| (issue.title, issue.updated) = ("Reworded".to_owned(), earlier));
    assert_eq!(it.pull().unwrap().reports[2].title, "Reworded");
}

#[test]
fn a_cursor_that_has_expired_since_the_interruption_is_given_up() {
    let it = Setup::new(JiraCloud, 10);
    it.after(10, vec![Fault::HangUp; 6]);
    it.pull().unwrap_err();
    assert!(it.stored().contains("Fault 1"));
    it.after(8, [Fault::Answer(Response::new(400, json!({"errorMessages": ["The token has expired."]})))]);
    it.pull().unwrap();
    assert_eq!(it.pulled(), PUBLIC);
}
