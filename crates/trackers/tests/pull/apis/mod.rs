//! Each tracker's API, as far as its documentation or its source describes what a pull asks of it.

mod forges;
mod searches;
mod self_hosted;

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::server::{Issue, Request, Response, State};

pub const TOKEN: &str = "right-token";
/// One that Jira Cloud takes only at its gateway.
pub const SCOPED_TOKEN: &str = "scoped-token";
/// It is among the comments wherever a tracker can have private ones.
pub const PRIVATE_NOTE: &str = "For staff";
const GATEWAY: &str = "/ex/jira/cloud-7";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flavour {
    GitHub,
    GitLab,
    JiraCloud,
    JiraDataCenter,
    Bugzilla,
    /// Red Hat's.
    BearerBugzilla,
    Gitea,
    Redmine,
    Trac,
}
use Flavour::*;

pub fn created(number: u64) -> Timestamp {
    Timestamp::constant(1_700_000_000 + 60 * number as i64, 0)
}

pub fn respond(state: &State, request: &Request) -> Response {
    let header = |name: &str| request.headers.get(name).cloned();
    let gated = request.url.path().strip_prefix(GATEWAY);
    let (given, right) = match state.flavour {
        Bugzilla => (request.parameter("Bugzilla_api_key"), TOKEN.to_owned()),
        Redmine => (header("x-redmine-api-key"), TOKEN.to_owned()),
        // `kim@example.org` and each token, in Base64.
        JiraCloud if gated.is_some() => {
            (header("authorization"), "Basic a2ltQGV4YW1wbGUub3JnOnNjb3BlZC10b2tlbg==".to_owned())
        }
        JiraCloud => (header("authorization"), "Basic a2ltQGV4YW1wbGUub3JnOnJpZ2h0LXRva2Vu".to_owned()),
        _ => (header("authorization"), format!("Bearer {TOKEN}")),
    };
    let is_known = given.as_ref() == Some(&right);
    let needs_token = state.flavour == GitHub || gated.is_some() || request.mentions("users/current");
    if !is_known && (needs_token || (given.is_some() && state.flavour != Redmine)) {
        return match state.flavour {
            Bugzilla => Response::new(
                400,
                json!({"error": true, "code": 306, "message": format!("The key {given:?} is invalid.")}),
            ),
            JiraCloud if gated.is_none() => {
                Response::new(200, json!({"issues": []})).with("x-seraph-loginreason", "AUTHENTICATED_FAILED")
            }
            _ => Response::new(401, json!({"message": "Bad credentials"})),
        };
    }
    // GitHub and Gitea have no confidential issues, and the others hide them from visitors.
    let is_visible = |it: &&Issue| match it.is_confidential {
        true => is_known && ![GitHub, Gitea].contains(&state.flavour),
        false => is_known || !state.is_private,
    };
    let issues: Vec<&Issue> = state.issues.iter().filter(is_visible).collect();
    let path = gated.unwrap_or(request.url.path());
    let response = match state.flavour {
        Gitea if state.is_private && !is_known => None,
        GitHub => forges::github(state, request, issues),
        GitLab => forges::gitlab(state, request, issues),
        JiraCloud | JiraDataCenter => searches::jira(state, request, path, issues),
        Bugzilla | BearerBugzilla => searches::bugzilla(state, request, issues),
        Gitea => self_hosted::gitea(state, request, issues),
        Redmine => self_hosted::redmine(state, request, issues),
        Trac => self_hosted::trac(request, issues),
    };
    response.unwrap_or(Response::new(404, json!({"message": "Not Found"})))
}

fn ok(json: Value) -> Option<Response> {
    Some(Response::new(200, json))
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

/// The items of a page that begins at an offset, and the offset of the next.
fn slice(state: &State, items: Vec<Value>, offset: Option<&str>) -> (Vec<Value>, Option<String>) {
    let start = offset.map_or(0, |it| it.parse().unwrap());
    let next = Some(start + state.page_limit).filter(|&end| end < items.len()).map(|it| it.to_string());
    (items.into_iter().skip(start).take(state.page_limit).collect(), next)
}

/// An issue's comments, each made of its text and of whether it is the private one.
fn notes(issue: &Issue, note: impl Fn(&str, bool) -> Value) -> Vec<Value> {
    let private = issue.comments.first().map(|_| note(PRIVATE_NOTE, true));
    issue.comments.iter().map(|it| note(it, false)).chain(private).collect()
}

/// Those of a record's fields that a list with commas asks for.
fn only(mut record: Value, wanted: &str) -> Value {
    record.as_object_mut().unwrap().retain(|name, _| wanted.split(',').any(|it| it == name));
    record
}
