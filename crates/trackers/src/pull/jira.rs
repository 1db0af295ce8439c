//! Jira's search: by page token on Cloud, and by offset on Data Center.

use jiff::Timestamp;
use reqwest::Url;
use serde_json::Value;

use super::client::Client;
use super::{Address, Api, Page, Result};

const FIELDS: &str = "summary,description,created,updated,resolutiondate,status,resolution,issuelinks,components,labels,security";
/// What is asked for. A site may give fewer.
const ISSUES_A_PAGE: &str = "100";
const IDS_A_PAGE: &str = "1000";
/// Data Center may refuse to go past 10,000 results, so from here a search starts anew at a later date.
const DEEPEST_OFFSET: u64 = 8000;

pub struct Jira<'a> {
    address: &'a Address,
    client: &'a Client<'a>,
    is_cloud: bool,
}

impl<'a> Jira<'a> {
    pub fn new(address: &'a Address, client: &'a Client) -> Result<Self> {
        let is_cloud = client.get(client.url("api/2/serverInfo", &[])?)?.json["deploymentType"] == "Cloud";
        Ok(Self { address, client, is_cloud })
    }

    /// `conditions` give times in milliseconds, the one form that JQL reads in no user's zone.
    fn url(&self, conditions: &str, query: &[(&str, &str)]) -> Result<Url> {
        let jql = format!("project = \"{}\"{conditions} ORDER BY created ASC, key ASC", self.address.project);
        self.client.url(
            if self.is_cloud { "api/3/search/jql" } else { "api/2/search" },
            &[&[("jql", &*jql)], query].concat(),
        )
    }

    fn search(
        &self,
        conditions: &str,
        [fields, count]: [&str; 2],
        cursor: Option<&str>,
    ) -> Result<Page<Value>> {
        let mut query = vec![("fields", fields), ("maxResults", count)];
        if self.is_cloud {
            query.extend(cursor.map(|token| ("nextPageToken", token)));
            let mut json = self.client.get(self.url(conditions, &query)?)?.json;
            return Ok(Page {
                items: self.client.list(&mut json["issues"])?,
                next: json["nextPageToken"].as_str().map(str::to_owned),
            });
        }

        // The cursor is the earliest creation and the offset from there.
        let (from, offset) = cursor.and_then(|it| it.split_once(' ')).unwrap_or(("0", "0"));
        query.push(("startAt", offset));
        let window = if from == "0" { String::new() } else { format!(" AND created >= {from}") };
        let mut json = self.client.get(self.url(&format!("{conditions}{window}"), &query)?)?.json;
        let items = self.client.list(&mut json["issues"])?;
        let end = offset.parse().unwrap_or(0) + items.len() as u64;
        let next =
            items.last().filter(|_| json["total"].as_u64().is_none_or(|total| end < total)).map(|last| {
                let created = last["fields"]["created"].as_str().and_then(|it| it.parse::<Timestamp>().ok());
                let later = created
                    .map(|it| it.as_millisecond().to_string())
                    .filter(|it| end >= DEEPEST_OFFSET && it != from);
                later.map_or(format!("{from} {end}"), |from| format!("{from} 0"))
            });
        Ok(Page { items, next })
    }
}

impl Api for Jira<'_> {
    fn is_private(&self) -> Result<bool> {
        self.client.hides(self.url("", &[("fields", "created"), ("maxResults", "1")])?, |json| {
            json["issues"].get(0).is_some()
        })
    }

    fn ids(&self, cursor: Option<&str>) -> Result<Page<String>> {
        let mut page = self.search("", ["created,security", IDS_A_PAGE], cursor)?;
        page.items.retain(|issue| issue["fields"]["security"].is_null());
        Ok(page.ids("key"))
    }

    fn changed(&self, since: Option<Timestamp>, cursor: Option<&str>) -> Result<Page<Value>> {
        let conditions = since.map_or(String::new(), |it| format!(" AND updated >= {}", it.as_millisecond()));
        self.search(&conditions, [FIELDS, ISSUES_A_PAGE], cursor)
    }
}
