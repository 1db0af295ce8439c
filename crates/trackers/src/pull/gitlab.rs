//! GitLab's REST API for the reports, and its GraphQL API for their ids, which REST cannot list alone.

use jiff::Timestamp;
use reqwest::Url;
use serde_json::{Value, json};

use super::client::Client;
use super::github::connection;
use super::{Address, Api, Page, Result};

const IDS: &str = "query($path: ID!, $after: String) { project(fullPath: $path) { \
                   issues(first: 100, after: $after, confidential: false, sort: CREATED_ASC) \
                   { nodes { iid } pageInfo { hasNextPage endCursor } } } }";

pub struct GitLab<'a> {
    pub address: &'a Address,
    pub client: &'a Client<'a>,
}

impl GitLab<'_> {
    fn url(&self, path: &str, query: &[(&str, &str)]) -> Result<Url> {
        self.client.url(&format!("v4/projects/{}{path}", self.address.project.replace('/', "%2F")), query)
    }
}

impl Api for GitLab<'_> {
    fn is_private(&self) -> Result<bool> {
        // A visitor is told neither, and sees only what is public.
        let project = self.client.get(self.url("", &[])?)?.json;
        Ok(project["visibility"].as_str().is_some_and(|it| it != "public")
            || project["issues_access_level"] == "private")
    }

    fn ids(&self, cursor: Option<&str>) -> Result<Page<String>> {
        let mut data = self.client.graphql(IDS, json!({ "path": self.address.project, "after": cursor }))?;
        Ok(connection(self.client, &mut data["project"]["issues"])?.ids("iid"))
    }

    fn changed(&self, since: Option<Timestamp>, cursor: Option<&str>) -> Result<Page<Value>> {
        // Versions without keyset pagination for issues page by offset, and give a link either way.
        let mut query =
            vec![("per_page", "100"), ("pagination", "keyset"), ("order_by", "created_at"), ("sort", "asc")];
        let since = since.map(|it| it.to_string());
        query.extend(since.as_deref().map(|since| ("updated_after", since)));
        let url = match cursor {
            Some(link) => Url::parse(link).map_err(|cause| self.client.unexpected(cause))?,
            None => self.url("/issues", &query)?,
        };
        let mut answer = self.client.get(url)?;
        Ok(Page { items: self.client.list(&mut answer.json)?, next: answer.next })
    }
}
