//! Each tracker's API, as far as its documentation describes what a pull asks of it.

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::server::{Issue, Request, Response, State};

pub const TOKEN: &str = "right-token";
/// `kim@example.org:right-token` in Base64.
const CLOUD_CREDENTIALS: &str = "Basic a2ltQGV4YW1wbGUub3JnOnJpZ2h0LXRva2Vu";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flavour {
    GitHub,
    GitLab,
    JiraCloud,
    JiraDataCenter,
    Bugzilla,
}
use Flavour::*;

pub fn created(number: u64) -> Timestamp {
    Timestamp::constant(1_700_000_000 + 60 * number as i64, 0)
}

pub fn respond(state: &State, request: &Request) -> Response {
    let (given, right) = match state.flavour {
        Bugzilla => (request.parameter("Bugzilla_api_key"), TOKEN.to_owned()),
        JiraCloud => (request.headers.get("authorization").cloned(), CLOUD_CREDENTIALS.to_owned()),
        _ => (request.headers.get("authorization").cloned(), format!("Bearer {TOKEN}")),
    };
    let is_known = given.as_ref() == Some(&right);
    if !is_known && (given.is_some() || state.flavour == GitHub) {
        return match state.flavour {
            Bugzilla => Response::new(
                400,
                json!({"error": true, "code": 306, "message": format!("The key {given:?} is invalid.")}),
            ),
            JiraCloud => {
                Response::new(200, json!({"issues": []})).with("x-seraph-loginreason", "AUTHENTICATED_FAILED")
            }
            _ => Response::new(401, json!({"message": "Bad credentials"})),
        };
    }
    // GitHub has no confidential issues, and the others hide them from visitors.
    let is_visible = |it: &&Issue| {
        if it.is_confidential { is_known && state.flavour != GitHub } else { is_known || !state.is_private }
    };
    let issues: Vec<&Issue> = state.issues.iter().filter(is_visible).collect();
    match (state.flavour, request.url.path()) {
        (GitHub, "/api/graphql") => github(state, request, issues),
        (GitLab, _) => gitlab(state, request, issues),
        (JiraCloud, "/rest/api/2/serverInfo") => Response::new(200, json!({"deploymentType": "Cloud"})),
        (JiraDataCenter, "/rest/api/2/serverInfo") => Response::new(200, json!({"deploymentType": "Server"})),
        (JiraCloud, "/rest/api/3/search/jql") | (JiraDataCenter, "/rest/api/2/search") => {
            jira(state, request, issues)
        }
        (Bugzilla, _) => bugzilla(state, request, issues),
        _ => Response::new(404, json!({"message": "Not Found"})),
    }
}

/// The issues of a page, and the number after which the next begins.
fn page<'a>(
    state: &State,
    mut issues: Vec<&'a Issue>,
    since: Option<&str>,
    after: Option<&str>,
) -> (Vec<&'a Issue>, Option<String>) {
    let (since, after) = (since.map(|it| it.parse().unwrap()), after.map(|it| it.parse().unwrap()));
    issues.retain(|it| Some(it.updated) >= since && Some(it.number) > after);
    let next = issues.get(state.page_limit).map(|_| issues[state.page_limit - 1].number.to_string());
    issues.truncate(state.page_limit);
    (issues, next)
}

fn connection(nodes: Vec<Value>, next: Option<String>) -> Value {
    json!({"nodes": nodes, "pageInfo": {"hasNextPage": next.is_some(), "endCursor": next}})
}

fn github(state: &State, request: &Request, issues: Vec<&Issue>) -> Response {
    let (query, variables) = (request.json["query"].as_str().unwrap(), &request.json["variables"]);
    assert_eq!([&variables["owner"], &variables["name"]], ["acme", "app"]);
    let url = |number| format!("https://example.org/acme/app/issues/{number}");
    let node = |it: &Issue| match query.contains("duplicateOf") {
        false => json!({"number": it.number}),
        true => json!({
            "number": it.number, "title": it.title, "body": "It fails.", "url": url(it.number), "createdAt": created(it.number),
            "state": if it.duplicate_of.is_some() { "CLOSED" } else { "OPEN" }, "stateReason": it.duplicate_of.map(|_| "DUPLICATE"),
            "duplicateOf": it.duplicate_of.map(|original| json!({"url": url(original)})), "labels": {"nodes": [{"name": it.label}]}, "comments": {"nodes": []},
        }),
    };
    let (issues, next) = page(state, issues, variables["since"].as_str(), variables["after"].as_str());
    let repository = match query.contains("issues(") {
        true => json!({"issues": connection(issues.into_iter().map(node).collect(), next)}),
        false => json!({"visibility": if state.is_private { "PRIVATE" } else { "PUBLIC" }}),
    };
    Response::new(200, json!({"data": {"repository": repository}}))
}

fn gitlab(state: &State, request: &Request, mut issues: Vec<&Issue>) -> Response {
    if request.url.path() == "/api/graphql" {
        issues.retain(|it| {
            !it.is_confidential || !request.json["query"].as_str().unwrap().contains("confidential: false")
        });
        let (issues, next) = page(state, issues, None, request.json["variables"]["after"].as_str());
        let nodes = issues.iter().map(|it| json!({"iid": it.number.to_string()})).collect();
        return Response::new(200, json!({"data": {"project": {"issues": connection(nodes, next)}}}));
    }
    if request.url.path().strip_prefix("/api/v4/projects/acme%2Fapp").unwrap().is_empty() {
        return Response::new(
            200,
            json!({"visibility": if state.is_private { "internal" } else { "public" }}),
        );
    }
    let link = |number| format!("https://example.org/api/v4/projects/7/issues/{number}");
    let issue = |it: &Issue| {
        json!({
            "id": 900 + it.number, "iid": it.number, "title": it.title, "description": "It fails.", "created_at": created(it.number),
            "state": if it.duplicate_of.is_some() { "closed" } else { "opened" }, "confidential": it.is_confidential,
            "web_url": format!("https://example.org/acme/app/-/issues/{}", it.number),
            "_links": {"self": link(it.number), "closed_as_duplicate_of": it.duplicate_of.map(link)},
        })
    };
    let (issues, next) = page(
        state,
        issues,
        request.parameter("updated_after").as_deref(),
        request.parameter("cursor").as_deref(),
    );
    let response = Response::new(200, issues.into_iter().map(issue).collect());
    let first = request.url.as_str().split("&cursor=").next().unwrap();
    response.with(
        "link",
        next.map_or(String::new(), |next| format!(r#"<{first}&cursor={next}>; rel="next", "#))
            + &format!(r#"<{first}>; rel="first""#),
    )
}

fn jira(state: &State, request: &Request, mut issues: Vec<&Issue>) -> Response {
    let jql = request.parameter("jql").unwrap();
    assert!(jql.starts_with(r#"project = "APP""#));
    let least = |field: &str| {
        Timestamp::from_millisecond(
            jql.split_once(&format!("{field} >= "))?.1.split(' ').next()?.parse().ok()?,
        )
        .ok()
    };
    issues.retain(|it| Some(it.updated) >= least("updated") && Some(created(it.number)) >= least("created"));
    let wanted = request.parameter("fields").unwrap_or_default();
    let issue = |it: &Issue| {
        let mut fields = json!({
            "summary": it.title, "description": "It fails.", "created": created(it.number), "status": {"name": "Whatever"},
            "resolution": it.duplicate_of.map(|_| json!({"name": "Duplicate"})), "security": it.is_confidential.then(|| json!({"name": "Staff"})),
            "issuelinks": Vec::from_iter(it.duplicate_of.map(|it| json!({"type": {"name": "Duplicate"}, "outwardIssue": {"key": format!("APP-{it}")}}))),
        });
        fields.as_object_mut().unwrap().retain(|name, _| wanted.split(',').any(|it| it == name));
        json!({"key": format!("APP-{}", it.number), "self": "https://example.org/rest/api/2/issue/9", "fields": fields})
    };
    if state.flavour == JiraCloud {
        let (issues, next) = page(state, issues, None, request.parameter("nextPageToken").as_deref());
        return Response::new(
            200,
            json!({"issues": issues.into_iter().map(issue).collect::<Value>(), "nextPageToken": next}),
        );
    }
    let start: usize = request.parameter("startAt").map_or(0, |it| it.parse().unwrap());
    if start + state.page_limit > 10_000 {
        return Response::new(400, json!({"errorMessages": ["The result window is too large."]}));
    }
    let page: Value = issues.iter().skip(start).take(state.page_limit).map(|it| issue(it)).collect();
    Response::new(200, json!({"startAt": start, "total": issues.len(), "issues": page}))
}

fn bugzilla(state: &State, request: &Request, issues: Vec<&Issue>) -> Response {
    if let Some(first) = request.url.path().strip_prefix("/rest/bug/") {
        let others = request.url.query_pairs().filter(|pair| pair.0 == "ids").map(|pair| pair.1.into_owned());
        let comments = json!({"comments": [{"count": 0, "text": "It fails.", "is_private": false}, {"count": 1, "text": "Me too"}]});
        let bugs: Value =
            others.chain([first.replace("/comment", "")]).map(|id| (id, comments.clone())).collect();
        return Response::new(200, json!({"bugs": bugs}));
    }
    assert_eq!(
        ["product", "f1", "o1"].map(|it| request.parameter(it).unwrap()),
        ["My App", "bug_id", "greaterthan"]
    );
    let wanted = request.parameter("include_fields").unwrap();
    let bug = |it: &Issue| {
        let mut bug = json!({
            "id": it.number, "summary": it.title, "creation_time": created(it.number), "is_open": it.duplicate_of.is_none(),
            "resolution": it.duplicate_of.map_or("", |_| "DUPLICATE"), "dupe_of": it.duplicate_of,
            "groups": Vec::from_iter(it.is_confidential.then_some("security")),
        });
        bug.as_object_mut().unwrap().retain(|name, _| wanted.split(',').any(|it| it == name));
        bug
    };
    let (issues, _) = page(
        state,
        issues,
        request.parameter("last_change_time").as_deref(),
        request.parameter("v1").as_deref(),
    );
    Response::new(200, json!({"bugs": issues.into_iter().map(bug).collect::<Value>()}))
}
