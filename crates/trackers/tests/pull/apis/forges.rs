//! GitHub and GitLab.

use serde_json::{Value, json};

use super::{created, notes, ok, page, slice};
use crate::server::{Issue, Request, Response, State};

fn connection((nodes, next): (Vec<Value>, Option<String>)) -> Value {
    json!({"nodes": nodes, "pageInfo": {"hasNextPage": next.is_some(), "endCursor": next}})
}

pub fn github(state: &State, request: &Request, issues: Vec<&Issue>) -> Option<Response> {
    let (query, variables) = (request.json["query"].as_str()?, &request.json["variables"]);
    if [&variables["owner"], &variables["name"]] != ["acme", "app"] {
        let error = json!({"type": "NOT_FOUND", "path": ["repository"], "message": "Could not resolve to a Repository."});
        return ok(json!({"data": {"repository": null}, "errors": [error]}));
    }
    let after = variables["after"].as_str();
    let url = |number| format!("https://example.org/acme/app/issues/{number}");
    let node = |it: &Issue, after| {
        let labels = it.labels.iter().map(|name| json!({"name": name}));
        let comments = it
            .comments
            .iter()
            .map(|body| json!({"body": body, "createdAt": created(50), "authorAssociation": "MEMBER"}));
        json!({
            "number": it.number, "title": it.title, "body": "It fails.", "url": url(it.number),
            "createdAt": created(it.number), "updatedAt": it.updated, "closedAt": it.closed(),
            "state": if it.is_open() { "OPEN" } else { "CLOSED" },
            "stateReason": it.duplicate_of.map(|_| "DUPLICATE").or(it.is_fixed().then_some("COMPLETED")),
            "duplicateOf": it.duplicate_of.filter(|_| query.contains("duplicateOf")).map(|it| json!({"url": url(it)})),
            "milestone": it.version().map(|title| json!({"title": title})),
            "timelineItems": {"nodes": Vec::from_iter(it.is_fixed().then(|| json!({"closer": {"__typename": "PullRequest", "merged": true}})))},
            "labels": connection(slice(state, labels.collect(), after)),
            "comments": connection(slice(state, comments.collect(), after)),
        })
    };
    let repository = if query.contains("issues(") {
        let (total, (issues, next)) = (issues.len(), page(state, issues, variables["since"].as_str(), after));
        let listed = |it: &Issue| json!({"number": it.number, "updatedAt": it.updated});
        let nodes =
            issues.into_iter().map(|it| if query.contains("body") { node(it, None) } else { listed(it) });
        let mut issues = connection((nodes.collect(), next));
        issues["totalCount"] = total.into();
        json!({"issues": issues})
    } else if query.contains("issue(") {
        json!({"issue": node(issues.iter().find(|it| variables["number"] == it.number)?, after)})
    } else {
        json!({"visibility": if state.is_private { "PRIVATE" } else { "PUBLIC" }, "isBlankIssuesEnabled": true})
    };
    ok(json!({"data": {"repository": repository}}))
}

fn gitlab_graphql(state: &State, request: &Request, mut issues: Vec<&Issue>) -> Option<Response> {
    let variables = &request.json["variables"];
    let after = variables["after"].as_str();
    let issues = if let Some(iids) = variables["iids"].as_array() {
        issues.retain(|it| iids.contains(&it.number.to_string().into()));
        let note = |body: &str, internal| json!({"body": body, "createdAt": created(50), "system": false, "internal": internal});
        let node = |it: &&Issue| json!({"iid": it.number.to_string(), "notes": connection(slice(state, notes(it, note), after))});
        json!({"nodes": Value::from_iter(issues.iter().map(node))})
    } else {
        issues.retain(|it| !it.is_confidential || !request.mentions("confidential: false"));
        let (issues, next) = page(state, issues, None, after);
        connection((
            issues.iter().map(|it| json!({"iid": it.number.to_string(), "updatedAt": it.updated})).collect(),
            next,
        ))
    };
    ok(json!({"data": {"project": {"issues": issues}}}))
}

pub fn gitlab(state: &State, request: &Request, issues: Vec<&Issue>) -> Option<Response> {
    if request.url.path() == "/api/graphql" {
        return gitlab_graphql(state, request, issues);
    }
    if request.url.path().strip_prefix("/api/v4/projects/acme%2Fapp")?.is_empty() {
        return ok(json!({"visibility": if state.is_private { "internal" } else { "public" }}));
    }
    let link = |number| format!("https://example.org/api/v4/projects/7/issues/{number}");
    let issue = |it: &Issue| {
        json!({
            "id": 900 + it.number, "iid": it.number, "title": it.title, "description": "It fails.", "labels": it.labels,
            "created_at": created(it.number), "updated_at": it.updated, "closed_at": it.closed(),
            "state": if it.is_open() { "opened" } else { "closed" }, "confidential": it.is_confidential,
            "milestone": it.version().map(|title| json!({"title": title})), "user_notes_count": it.comments.len(),
            "web_url": format!("https://example.org/acme/app/-/issues/{}", it.number),
            "_links": {"self": link(it.number), "closed_as_duplicate_of": it.duplicate_of.map(link)},
        })
    };
    let [since, after] = ["updated_after", "cursor"].map(|it| request.parameter(it));
    let (issues, next) = page(state, issues, since.as_deref(), after.as_deref());
    let first = request.url.as_str().split("&cursor=").next()?;
    let next = next.map_or(String::new(), |next| format!(r#"<{first}&cursor={next}>; rel="next", "#));
    Some(
        ok(issues.into_iter().map(issue).collect())?.with("link", format!(r#"{next}<{first}>; rel="first""#)),
    )
}
