//! Jira and Bugzilla.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::Flavour::*;
use super::{created, notes, ok, only, page, slice};
use crate::server::{Issue, Request, Response, State};

pub fn jira(state: &State, request: &Request, path: &str, issues: Vec<&Issue>) -> Option<Response> {
    let is_cloud = state.flavour == JiraCloud;
    match (is_cloud, path) {
        (true, "/_edge/tenant_info") => ok(json!({"cloudId": "cloud-7"})),
        (_, "/rest/api/2/serverInfo") => {
            ok(json!({"deploymentType": if is_cloud { "Cloud" } else { "Server" }}))
        }
        (true, "/rest/api/3/search/jql") | (false, "/rest/api/2/search") => {
            jira_search(state, request, issues)
        }
        _ => {
            let issue =
                issues.iter().find(|it| path.ends_with(&format!("/issue/APP-{}/comment", it.number)))?;
            ok(jira_comments(state, issue, request.parameter("startAt").as_deref()))
        }
    }
}

fn jira_comments(state: &State, issue: &Issue, offset: Option<&str>) -> Value {
    let all = notes(
        issue,
        |body, is_private| json!({"body": body, "created": created(50), "visibility": is_private.then(|| json!({"type": "role", "value": "Staff"}))}),
    );
    json!({"total": all.len(), "comments": slice(state, all, offset).0})
}

fn jira_search(state: &State, request: &Request, mut issues: Vec<&Issue>) -> Option<Response> {
    let jql = request.parameter("jql").filter(|it| it.starts_with(r#"project = "APP""#))?;
    let least = |field: &str| {
        Timestamp::from_millisecond(
            jql.split_once(&format!("{field} >= "))?.1.split(' ').next()?.parse().ok()?,
        )
        .ok()
    };
    issues.retain(|it| Some(it.updated) >= least("updated") && Some(created(it.number)) >= least("created"));
    let wanted = request.parameter("fields").unwrap_or_default();
    let named = |name: &str| json!({"name": name});
    let issue = |it: &Issue| {
        let fields = json!({
            "summary": it.title, "description": "It fails.", "status": named("Whatever"),
            "created": created(it.number), "updated": it.updated, "resolutiondate": it.closed(),
            "resolution": it.duplicate_of.map(|_| "Duplicate").or(it.is_fixed().then_some("Fixed")).map(named),
            "security": it.is_confidential.then(|| named("Staff")), "components": [named(&it.labels[0])],
            "fixVersions": Vec::from_iter(it.version().map(named)), "comment": jira_comments(state, it, None),
            "issuelinks": Vec::from_iter(it.duplicate_of.map(|it| json!({"type": named("Duplicate"), "outwardIssue": {"key": format!("APP-{it}")}}))),
        });
        json!({"key": format!("APP-{}", it.number), "self": "https://example.org/rest/api/2/issue/9", "fields": only(fields, &wanted)})
    };
    if state.flavour == JiraCloud {
        let (issues, next) = page(state, issues, None, request.parameter("nextPageToken").as_deref());
        let issues = Value::from_iter(issues.into_iter().map(issue));
        return ok(json!({"issues": issues, "isLast": next.is_none(), "nextPageToken": next}));
    }
    let start: usize = request.parameter("startAt").map_or(0, |it| it.parse().unwrap());
    if start + state.page_limit > 10_000 {
        return Some(Response::new(400, json!({"errorMessages": ["The result window is too large."]})));
    }
    let page: Value = issues.iter().skip(start).take(state.page_limit).map(|it| issue(it)).collect();
    ok(json!({"startAt": start, "total": issues.len(), "issues": page}))
}

pub fn bugzilla(state: &State, request: &Request, issues: Vec<&Issue>) -> Option<Response> {
    let is_red_hats = state.flavour == BearerBugzilla;
    if is_red_hats && request.mentions("Bugzilla_api_key") {
        let message = "You must use the 'Authorization' header to authenticate to the API.";
        return Some(Response::new(400, json!({"error": true, "code": 32000, "message": message})));
    }
    if request.url.path() == "/rest/version" {
        return ok(json!({"version": if is_red_hats { "5.0.4.rh99" } else { "5.2" }}));
    }
    if let Some(first) = request.url.path().strip_prefix("/rest/bug/") {
        let others = request.url.query_pairs().filter(|pair| pair.0 == "ids").map(|pair| pair.1.into_owned());
        let ids = Vec::from_iter(others.chain([first.replace("/comment", "")]));
        let comments = |it: &&Issue| {
            let note = |text: &str, is_private| json!({"count": 1, "text": text, "is_private": is_private, "creation_time": created(50)});
            let comments = [vec![json!({"count": 0, "text": "It fails."})], notes(it, note)].concat();
            (it.number.to_string(), json!({"comments": comments}))
        };
        return ok(
            json!({"bugs": Value::from_iter(issues.iter().map(comments).filter(|it| ids.contains(&it.0)))}),
        );
    }
    assert_eq!(
        ["product", "f1", "o1"].map(|it| request.parameter(it).unwrap()),
        ["My App", "bug_id", "greaterthan"]
    );
    let wanted = request.parameter("include_fields")?;
    let bug = |it: &Issue| {
        let bug = json!({
            "id": it.number, "summary": it.title, "is_open": it.is_open(), "dupe_of": it.duplicate_of,
            "creation_time": created(it.number), "last_change_time": it.updated, "cf_last_resolved": it.closed(),
            "resolution": it.duplicate_of.map(|_| "DUPLICATE").or(it.is_fixed().then_some("FIXED")).unwrap_or(""),
            "component": it.labels[0], "target_milestone": it.version().unwrap_or("---"),
            "groups": Vec::from_iter(it.is_confidential.then_some("security")),
        });
        only(bug, &wanted)
    };
    let [since, after] = ["last_change_time", "v1"].map(|it| request.parameter(it));
    let (issues, _) = page(state, issues, since.as_deref(), after.as_deref());
    ok(json!({"bugs": Value::from_iter(issues.into_iter().map(bug))}))
}
