//! Bugzilla's REST API. It is paged by id, since a search is capped at 10,000 results.

use jiff::Timestamp;
use reqwest::Url;
use serde_json::Value;

use super::client::Client;
use super::{Address, Api, Page, Result};

const FIELDS: &str =
    "id,summary,creation_time,last_change_time,status,resolution,is_open,dupe_of,product,component,groups";
/// Their comments come in one more request.
const BUGS_A_PAGE: &str = "100";
const IDS_A_PAGE: &str = "2000";

pub struct Bugzilla<'a> {
    pub address: &'a Address,
    pub client: &'a Client<'a>,
}

impl Bugzilla<'_> {
    fn url(&self, after: Option<&str>, query: &[(&str, &str)]) -> Result<Url> {
        let paging =
            [("f1", "bug_id"), ("o1", "greaterthan"), ("v1", after.unwrap_or("0")), ("order", "bug_id")];
        self.client.url(&format!("bug?{}", self.address.project), &[&paging, query].concat())
    }

    /// A site may lower the limit, so only an empty page is the last.
    fn search(&self, after: Option<&str>, query: &[(&str, &str)]) -> Result<Page<Value>> {
        let items = self.client.list(&mut self.client.get(self.url(after, query)?)?.json["bugs"])?;
        Ok(Page { next: items.last().map(|bug| bug["id"].to_string()), items })
    }

    /// A bug's description is its first comment.
    fn add_comments(&self, bugs: &mut [Value]) -> Result<()> {
        let ids: Vec<String> = bugs.iter().map(|bug| bug["id"].to_string()).collect();
        let Some((first, others)) = ids.split_first() else { return Ok(()) };
        let mut query = vec![("include_fields", "count,text,is_private,creation_time,creator")];
        query.extend(others.iter().map(|id| ("ids", id.as_str())));
        let json = self.client.get(self.client.url(&format!("bug/{first}/comment"), &query)?)?.json;
        for (bug, id) in bugs.iter_mut().zip(&ids).filter(|(bug, _)| bug.is_object()) {
            bug["comments"] = json["bugs"][id]["comments"].clone();
            bug["urlbase"] = self.address.site.as_str().into();
        }
        Ok(())
    }
}

impl Api for Bugzilla<'_> {
    fn is_private(&self) -> Result<bool> {
        self.client.hides(self.url(None, &[("include_fields", "id"), ("limit", "1")])?, |json| {
            json["bugs"].get(0).is_some()
        })
    }

    fn ids(&self, cursor: Option<&str>) -> Result<Page<String>> {
        let mut page = self.search(cursor, &[("include_fields", "id,groups"), ("limit", IDS_A_PAGE)])?;
        page.items.retain(|bug| bug["groups"].get(0).is_none());
        Ok(page.ids("id"))
    }

    fn changed(&self, since: Option<Timestamp>, cursor: Option<&str>) -> Result<Page<Value>> {
        let since = since.map(|it| it.strftime("%Y-%m-%dT%H:%M:%SZ").to_string());
        let mut query = vec![("include_fields", FIELDS), ("limit", BUGS_A_PAGE)];
        query.extend(since.as_deref().map(|since| ("last_change_time", since)));
        let mut page = self.search(cursor, &query)?;
        self.add_comments(&mut page.items)?;
        Ok(page)
    }
}
