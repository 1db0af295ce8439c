//! Jira's search: by page token on Cloud, and by offset on Data Center.

use serde_json::Value;

use crate::pull::api::{Api, Listed, Wanted, items, text, time};
use crate::pull::client::{Client, Signing};
use crate::pull::paging::{Page, all};
use crate::pull::{Error, Result};

const FIELDS: &str = "summary,description,created,updated,resolutiondate,status,resolution,issuelinks,\
                      components,labels,security,fixVersions,comment";
/// What is asked for. A site may give fewer.
const ISSUES_A_PAGE: &str = "100";
const IDS_A_PAGE: &str = "1000";
/// Data Center may refuse to go past 10,000 results, so from here a search starts anew at a later date.
const DEEPEST_OFFSET: u64 = 8000;
const GATEWAY: &str = "https://api.atlassian.com";

pub struct Jira<'a> {
    client: Client<'a>,
    is_cloud: bool,
}

impl<'a> Jira<'a> {
    /// A Cloud site refuses a token with scopes, or takes it for none. That works only through a gateway.
    pub fn new(client: Client<'a>) -> Result<Self> {
        let (site, host) = (&client.address.site, client.host);
        let client = client.signing(host.variable("JIRA_EMAIL").map_or(Signing::Bearer, Signing::Basic));
        let usual = site.ends_with(".atlassian.net").then(|| GATEWAY.to_owned());
        match (Self::through(client.clone()), host.variable("JIRA_GATEWAY").or(usual)) {
            (Err(Error::Refused { .. }), Some(gateway)) if client.has_token() => {
                let id = text(&client.visitor().at(site)?.get("_edge/tenant_info", &[])?["cloudId"]);
                Self::through(client.at(&format!("{}/ex/jira/{id}/rest", gateway.trim_end_matches('/')))?)
            }
            (jira, _) => jira,
        }
    }

    fn through(client: Client<'a>) -> Result<Self> {
        let is_cloud = client.get("api/2/serverInfo", &[])?["deploymentType"] == "Cloud";
        let jira = Self { client, is_cloud };
        if jira.shows_any(&jira.client)? { Ok(jira) } else { Err(jira.client.shows_nothing()) }
    }

    fn shows_any(&self, client: &Client) -> Result<bool> {
        Ok(self.get(client, "", &[("fields", "created"), ("maxResults", "1")])?["issues"].get(0).is_some())
    }

    /// `conditions` give times in milliseconds, the one form that JQL reads in no user's zone.
    fn get(&self, client: &Client, conditions: &str, query: &[(&str, &str)]) -> Result<Value> {
        let jql =
            format!("project = \"{}\"{conditions} ORDER BY created ASC, key ASC", client.address.project);
        let path = if self.is_cloud { "api/3/search/jql" } else { "api/2/search" };
        client.get(path, &[&[("jql", &*jql)], query].concat())
    }

    fn search(
        &self,
        conditions: &str,
        [fields, count]: [&str; 2],
        cursor: Option<&str>,
    ) -> Result<Page<Value>> {
        let (client, mut query) = (&self.client, vec![("fields", fields), ("maxResults", count)]);
        if self.is_cloud {
            query.extend(cursor.map(|token| ("nextPageToken", token)));
            let mut json = self.get(client, conditions, &query)?;
            let next = json["nextPageToken"].as_str().map(str::to_owned);
            if next.is_none() && json["isLast"] == false {
                return Err(client.incomplete("a page does not say where the next one is"));
            }
            return Ok(Page::new(client.list(&mut json, "/issues")?, next));
        }

        // The cursor is the earliest creation and the offset from there.
        let (from, offset) = cursor.and_then(|it| it.split_once(' ')).unwrap_or(("0", "0"));
        query.push(("startAt", offset));
        let window = if from == "0" { String::new() } else { format!(" AND created >= {from}") };
        let mut json = self.get(client, &format!("{conditions}{window}"), &query)?;
        let (items, total) = (client.list(&mut json, "/issues")?, json["total"].as_u64());
        let end = offset.parse().unwrap_or(0) + items.len() as u64;
        let next = total.map_or(!items.is_empty(), |total| end < total).then(|| {
            let created = items.last().and_then(|it| time(&it["fields"]["created"]));
            let later = created.map(|it| it.as_millisecond().to_string());
            let later = later.filter(|it| end >= DEEPEST_OFFSET && it != from);
            later.map_or(format!("{from} {end}"), |from| format!("{from} 0"))
        });
        // The project is known to have issues, so a count of none is no proof.
        Ok(Page { items, next, total: total.filter(|&it| it > 0) })
    }

    /// A search on Cloud gives only an issue's last comments.
    fn complete_comments(&self, issue: &mut Value) -> Result<()> {
        let given = &issue["fields"]["comment"];
        if given["total"].as_u64() <= Some(items(&given["comments"]).len() as u64) {
            return Ok(());
        }
        let path = format!("api/{}/issue/{}/comment", if self.is_cloud { 3 } else { 2 }, text(&issue["key"]));
        let comments = all(&self.client, None, |cursor| {
            let offset = cursor.unwrap_or("0");
            let mut json = self.client.get(&path, &[("startAt", offset), ("maxResults", "100")])?;
            let comments = self.client.list(&mut json, "/comments")?;
            let end = offset.parse().unwrap_or(0) + comments.len() as u64;
            Ok(Page::new(comments, (Some(end) < json["total"].as_u64()).then(|| end.to_string())))
        })?;
        issue["fields"]["comment"]["comments"] = comments.into();
        Ok(())
    }
}

impl Api for Jira<'_> {
    fn is_private(&self) -> Result<bool> {
        self.client.hides(|client| self.shows_any(client))
    }

    fn list(&self, cursor: Option<&str>) -> Result<Page<Listed>> {
        Ok(self.search("", ["created,updated,security", IDS_A_PAGE], cursor)?.map(|it| Listed {
            is_confidential: !it["fields"]["security"].is_null(),
            ..Listed::new(&it["key"], &it["fields"]["updated"], &[])
        }))
    }

    fn fetch(&self, wanted: &Wanted, cursor: Option<&str>) -> Result<Page<Value>> {
        let since = wanted.since.map(|it| format!(" AND updated >= {}", it.as_millisecond()));
        let mut page = self.search(&since.unwrap_or_default(), [FIELDS, ISSUES_A_PAGE], cursor)?;
        for issue in &mut page.items {
            self.complete_comments(issue)?;
            // The reader makes an issue's address from this, which may be the gateway's.
            issue["self"] = self.client.address.site.as_str().into();
        }
        Ok(page)
    }
}
