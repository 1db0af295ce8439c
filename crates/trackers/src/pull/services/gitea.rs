//! The REST API of Gitea and Forgejo. An issue is handed on in GitHub's shape, which it nearly has.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::pull::Result;
use crate::pull::api::{Api, Listed, Wanted, items, text, time};
use crate::pull::client::{Client, unless_gone};
use crate::pull::forms::Forms;
use crate::pull::paging::{Page, all};

/// The most that a site gives unless it is set up for more.
const A_PAGE: &str = "50";
/// Events that only a writer can cause, apart from a reporter who closes their own issue.
const TRIAGE: [&str; 4] = ["close", "label", "milestone", "assignees"];
/// A push or a merge closes an issue within this time.
const AT_ONCE: SignedDuration = SignedDuration::from_secs(5);

pub struct Gitea<'a> {
    client: Client<'a>,
    /// The logins of those who are known to have write access.
    writers: Vec<String>,
}

impl<'a> Gitea<'a> {
    pub fn new(client: Client<'a>) -> Result<Self> {
        let owner = client.address.project.split('/').next().unwrap_or_default().to_owned();
        // Only a token that may read the repository itself is told who else has.
        let others = if client.has_token() {
            unless_gone(client.get(&path(&client, "assignees"), &[]))?
        } else {
            None
        };
        let others = others.iter().flat_map(items).map(|it| text(&it["login"]));
        Ok(Self { writers: others.chain([owner]).collect(), client })
    }

    /// Its `Link` header names the site's own address, which may not be the one that was given.
    fn page(&self, rest: &str, query: &[(&str, &str)], cursor: Option<&str>) -> Result<Page<Value>> {
        let (client, number) = (&self.client, cursor.unwrap_or("1"));
        let query = [query, &[("limit", A_PAGE), ("page", number)]].concat();
        let reply = client.reply(client.url(&path(client, rest), &query)?)?;
        let (is_last, total) = (reply.next_link().is_none(), reply.header("x-total-count").map(str::parse));
        let mut json = client.json(reply)?;
        let items = if json.is_null() { Vec::new() } else { client.list(&mut json, "")? };
        // Only the list of issues has links, and the others end with an empty page.
        let is_last = if rest == "issues" { is_last } else { items.is_empty() };
        let next = number.parse::<u64>().ok().filter(|_| !is_last).map(|it| (it + 1).to_string());
        Ok(Page { items, next, total: total.and_then(|it| it.ok()) })
    }

    fn issue(&self, number: &str) -> Result<Value> {
        let mut issue = self.client.get(&path(&self.client, &format!("issues/{number}")), &[])?;
        if issue["comments"].as_u64().is_none() {
            return Err(self.client.unexpected("an issue has no count of its comments"));
        }
        let events = self.timeline(number, &issue)?;
        if issue["state"] == "closed" && is_closed_by_change(&events) {
            issue["state_reason"] = "fixed".into();
        }
        let reopenings = events.iter().filter(|it| it["type"] == "reopen");
        issue["events"] =
            reopenings.map(|it| json!({ "event": "reopened", "created_at": it["created_at"] })).collect();
        issue["comments"] = self.comments(&events).into();
        Ok(issue)
    }

    /// An issue's events, at least up to its last comment and its closing.
    fn timeline(&self, number: &str, issue: &Value) -> Result<Vec<Value>> {
        let (mut comments, mut is_closing_due) =
            (issue["comments"].as_i64().unwrap_or(0), issue["state"] == "closed");
        if comments == 0 && !is_closing_due {
            return Ok(Vec::new());
        }
        all(&self.client, None, |cursor| {
            let page = self.page(&format!("issues/{number}/timeline"), &[], cursor)?;
            for event in &page.items {
                comments -= i64::from(event["type"] == "comment");
                is_closing_due &=
                    event["type"] != "close" || time(&event["created_at"]) < time(&issue["closed_at"]);
            }
            if page.next.is_none() && comments > 0 && cursor.is_none() {
                return Err(self.client.incomplete(format!("it has no comments of issue {number}")));
            }
            Ok(Page { next: page.next.filter(|_| comments > 0 || is_closing_due), ..page })
        })
    }

    /// Each says whether its writer may name an original. An issue that was migrated has no events to tell.
    fn comments(&self, events: &[Value]) -> Vec<Value> {
        let login = |event: &Value| text(&event["user"]["login"]);
        let triagers = events.iter().filter(|it| TRIAGE.iter().any(|kind| it["type"] == *kind)).map(login);
        let triagers = Vec::from_iter(triagers.chain(self.writers.iter().cloned()));
        let is_migrated = events.iter().all(|it| it["type"] != "close");
        let comment = |it: &Value| {
            let is_triager = is_migrated || triagers.iter().any(|name| name.eq_ignore_ascii_case(&login(it)));
            json!({
                "body": it["body"], "created_at": it["created_at"], "user": { "login": login(it) },
                "author_association": if is_triager { "COLLABORATOR" } else { "NONE" },
            })
        };
        events.iter().filter(|it| it["type"] == "comment").map(comment).collect()
    }
}

/// Gitea does not say what closed an issue, but a commit or a merge does so at once.
fn is_closed_by_change(events: &[Value]) -> bool {
    let closed = events.iter().rfind(|it| it["type"] == "close").and_then(|it| time(&it["created_at"]));
    let mut changes = events.iter().filter_map(|it| match it["type"].as_str()? {
        "commit_ref" => time(&it["created_at"]),
        _ if it["ref_action"] == "closes" => time(&it["ref_issue"]["pull_request"]["merged_at"]),
        _ => None,
    });
    closed.is_some_and(|closed| changes.any(|it| closed.duration_since(it).abs() <= AT_ONCE))
}

fn path(client: &Client, rest: &str) -> String {
    format!("v1/repos/{}/{rest}", client.address.project)
}

impl Api for Gitea<'_> {
    /// The repository, its owner or the whole site may be hidden, and an issue says none of it.
    fn is_private(&self) -> Result<bool> {
        self.client
            .hides(|it| Ok(it.get(&path(it, "issues"), &[("limit", "1"), ("type", "issues")])?.is_array()))
    }

    fn list(&self, cursor: Option<&str>) -> Result<Page<Listed>> {
        Ok(self.page("issues", &[("state", "all"), ("type", "issues")], cursor)?.map(|it| {
            // Renaming one of these, or deleting a comment, does not change the issue's time.
            let mut signs = vec![&it["comments"], &it["milestone"]["title"]];
            signs.extend(items(&it["labels"]).iter().map(|label| &label["name"]));
            Listed::new(&it["number"], &it["updated_at"], &signs)
        }))
    }

    fn fetch(&self, wanted: &Wanted, cursor: Option<&str>) -> Result<Page<Value>> {
        wanted.ids(cursor).fetch_each(|number| unless_gone(self.issue(number)))
    }

    /// Those with an edited comment. A pull request's comment has no `issue_url`.
    fn doubtful(&self, since: Timestamp, _: Vec<String>) -> Result<Vec<String>> {
        let since = since.strftime("%Y-%m-%dT%H:%M:%SZ").to_string();
        let comments =
            all(&self.client, None, |cursor| self.page("issues/comments", &[("since", &since)], cursor))?;
        let number = |it: &Value| Some(it["issue_url"].as_str()?.rsplit_once('/')?.1.to_owned());
        Ok(comments.iter().filter_map(number).collect())
    }

    fn forms(&self) -> Result<Forms> {
        let get = |rest| self.client.get(&path(&self.client, rest), &[]);
        Ok(Forms {
            templates: items(&get("issue_templates")?).to_vec(),
            is_one_required: get("issue_config")?["blank_issues_enabled"] == false,
        })
    }
}
