//! Gitea, Redmine and Trac, in the shapes that `tests/servers` meets in the real ones.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{created, notes, ok, page, slice};
use crate::server::{Issue, Request, Response, State};

pub fn gitea(state: &State, request: &Request, issues: Vec<&Issue>) -> Option<Response> {
    let path = Vec::from_iter(request.url.path().strip_prefix("/api/v1/repos/acme/app/")?.split('/'));
    let offset = request
        .parameter("page")
        .map(|it| ((it.parse::<usize>().unwrap() - 1) * state.page_limit).to_string());
    let find = |number: &str| issues.iter().find(|it| it.number.to_string() == number);
    let issue = |it: &&Issue| {
        json!({
            "number": it.number, "title": it.title, "body": "It fails.", "state": if it.is_open() { "open" } else { "closed" },
            "created_at": created(it.number), "updated_at": it.updated, "closed_at": it.closed(), "pull_request": null,
            "html_url": format!("https://example.org/acme/app/issues/{}", it.number), "labels": [{"name": it.labels[0]}],
            "milestone": it.version().map(|title| json!({"title": title})),
            "comments": it.comments.len() + usize::from(it.duplicate_of.is_some()),
        })
    };
    match path[..] {
        ["assignees"] | ["issues", "comments"] | ["issue_templates"] => ok(json!([])),
        ["issue_config"] => ok(json!({"blank_issues_enabled": true})),
        ["issues"] => {
            let (page, next) = slice(state, issues.iter().rev().map(issue).collect(), offset.as_deref());
            let link = next.map_or("", |_| r#"<https://example.org/next>; rel="next""#);
            Some(ok(page.into())?.with("x-total-count", issues.len()).with("link", link))
        }
        ["issues", number] => ok(issue(find(number)?)),
        ["issues", number, "timeline"] => {
            let it = find(number)?;
            let event = |kind, body: &str| json!({"type": kind, "body": body, "created_at": created(100), "user": {"login": "kim"}});
            let events = (it.comments.iter().map(|body| event("comment", body)))
                .chain(it.duplicate_of.map(|original| event("comment", &format!("Duplicate of #{original}"))))
                .chain(it.is_fixed().then(|| event("commit_ref", "")))
                .chain(it.closed().map(|_| event("close", "")));
            let page = slice(state, events.collect(), offset.as_deref()).0;
            ok(if page.is_empty() { Value::Null } else { page.into() })
        }
        _ => None,
    }
}

pub fn redmine(state: &State, request: &Request, issues: Vec<&Issue>) -> Option<Response> {
    let issue = |it: &Issue| {
        let relation =
            |original| json!({"issue_id": it.number, "issue_to_id": original, "relation_type": "duplicates"});
        json!({
            "id": it.number, "tracker": {"name": "Fehler"}, "subject": it.title, "description": "It fails.",
            "status": {"name": if it.is_open() { "Neu" } else { "Erledigt" }, "is_closed": !it.is_open()},
            "created_on": created(it.number), "updated_on": it.updated, "closed_on": it.closed(), "is_private": it.is_confidential,
            "category": {"name": it.labels[0]}, "fixed_version": it.version().map(|name| json!({"name": name})),
            "relations": Vec::from_iter(it.duplicate_of.map(relation)),
        })
    };
    match request.url.path() {
        "/users/current.json" => ok(json!({"user": {}})),
        "/projects/app/issues.json" => {
            let first = request.parameter("issue_id").map_or(0, |it| it[2..].parse().unwrap());
            let is_wanted =
                |it: &&Issue| it.number >= first && (it.is_open() || request.mentions("status_id=*"));
            let wanted = Vec::from_iter(issues.into_iter().filter(is_wanted));
            let (total, (page, _)) = (wanted.len(), page(state, wanted, None, None));
            ok(json!({"total_count": total, "issues": Value::from_iter(page.into_iter().map(issue))}))
        }
        path => {
            let it = issues.iter().find(|it| path == format!("/issues/{}.json", it.number))?;
            let mut issue = issue(it);
            let note = |text: &str, is_private| json!({"notes": text, "private_notes": is_private, "created_on": created(50)});
            issue["journals"] = notes(it, note).into();
            ok(json!({"issue": issue}))
        }
    }
}

pub fn trac(request: &Request, mut issues: Vec<&Issue>) -> Option<Response> {
    let text = |body| Some(Response { status: 200, headers: Vec::new(), body });
    let feed = |items: String| text(format!("<rss><channel><title>App</title>{items}</channel></rss>"));
    let item = |link: u64, time: Timestamp, title: &str, html: &str| {
        let (date, html) = (time.strftime("%a, %d %b %Y %T GMT"), html.replace('<', "&lt;"));
        format!(
            "<item><link>/ticket/{link}</link><pubDate>{date}</pubDate><title>{title}</title><description>{html}</description></item>"
        )
    };
    if let Some(number) = request.url.path().strip_prefix("/ticket/") {
        let it = issues.iter().find(|it| it.number.to_string() == number)?;
        let comments =
            it.comments.iter().map(|text| item(it.number, created(50), "", &format!("<p>{text}</p>")));
        let link = it
            .duplicate_of
            .map(|it| format!(r#"<p>See <a class="new ticket" href="/ticket/{it}">#{it}</a></p>"#));
        let html = format!("<ul><li><strong>resolution</strong> set</li></ul>{}", link.unwrap_or_default());
        return feed(
            comments.chain(it.closed().map(|time| item(it.number, time, "resolution set", &html))).collect(),
        );
    }
    let (ids, since) = (request.parameter("id").filter(|it| it != "!0"), request.parameter("changetime"));
    let since = since.map(|it| it.trim_end_matches('.').parse().unwrap());
    issues.retain(|it| {
        Some(it.updated) >= since
            && ids.iter().all(|ids| ids.split(',').any(|id| id == it.number.to_string()))
    });
    if request.mentions("format=rss") {
        return feed(issues.iter().map(|it| item(it.number, created(it.number), &it.title, "")).collect());
    }
    let row = |it: &&Issue| {
        let resolution =
            it.duplicate_of.map(|_| "duplicate").or(it.is_fixed().then_some("fixed")).unwrap_or("");
        let (state, changed) = (if it.is_open() { "new" } else { "closed" }, it.updated.strftime("%x %X"));
        format!(
            "{},{},It fails.,{state},{resolution},{},{},{changed}\r\n",
            it.number,
            it.title,
            it.labels[0],
            it.version().unwrap_or("")
        )
    };
    text(
        "\u{feff}id,Summary,Description,Status,Resolution,Component,Milestone,Modified\r\n".to_owned()
            + &String::from_iter(issues.iter().map(row)),
    )
}
