//! GitLab's REST API for the reports. Its GraphQL API gives their ids, which REST cannot list alone, and
//! their comments, for which REST takes a request each.

use reqwest::Url;
use serde_json::{Value, json};

use crate::pull::Result;
use crate::pull::api::{Api, Listed, Wanted, text};
use crate::pull::client::Client;
use crate::pull::graphql::{self, connection};
use crate::pull::paging::Page;

const IDS: &str = "query($path: ID!, $after: String) { project(fullPath: $path) { \
                   issues(first: 100, after: $after, confidential: false, sort: CREATED_ASC) \
                   { nodes { iid updatedAt } pageInfo { hasNextPage endCursor } } } }";
const NOTES: &str = "query($path: ID!, $iids: [String!], $after: String) { project(fullPath: $path) { \
                     issues(iids: $iids) { nodes { iid notes(first: 100, after: $after) \
                     { nodes { body createdAt system internal author { username bot } } \
                     pageInfo { hasNextPage endCursor } } } } } }";
/// GitLab authorises each note alone, and gives a query 30 seconds.
const DISCUSSIONS_A_QUERY: usize = 20;

pub struct GitLab<'a>(pub Client<'a>);

impl GitLab<'_> {
    fn path(&self, rest: &str) -> String {
        format!("v4/projects/{}{rest}", self.0.address.project.replace('/', "%2F"))
    }

    /// The issues with these numbers, each with a page of its notes.
    fn discussions(&self, iids: &[String], cursor: Option<&str>) -> Result<Value> {
        let variables = json!({ "path": self.0.address.project, "iids": iids, "after": cursor });
        graphql::query(&self.0, |_| NOTES.to_owned(), &variables)
    }

    fn add_notes(&self, issues: &mut [&mut Value]) -> Result<()> {
        let iids = Vec::from_iter(issues.iter().map(|it| text(&it["iid"])));
        for mut found in self.0.list(&mut self.discussions(&iids, None)?, "/project/issues/nodes")? {
            let iid = [text(&found["iid"])];
            graphql::complete(&self.0, &mut found, "notes", |cursor| {
                connection(&self.0, &mut self.discussions(&iid, cursor)?, "/project/issues/nodes/0/notes")
            })?;
            if let Some(at) = iids.iter().position(|it| *it == iid[0]) {
                issues[at]["notes"] = self.0.list(&mut found, "/notes")?.into();
            }
        }
        Ok(())
    }
}

impl Api for GitLab<'_> {
    fn is_private(&self) -> Result<bool> {
        // A visitor is told neither, and sees only what is public.
        let project = self.0.get(&self.path(""), &[])?;
        Ok(project["visibility"].as_str().is_some_and(|it| it != "public")
            || project["issues_access_level"] == "private")
    }

    fn list(&self, cursor: Option<&str>) -> Result<Page<Listed>> {
        let variables = json!({ "path": self.0.address.project, "after": cursor });
        let mut data = graphql::query(&self.0, |_| IDS.to_owned(), &variables)?;
        let page = connection(&self.0, &mut data, "/project/issues")?;
        Ok(page.map(|it| Listed::new(&it["iid"], &it["updatedAt"], &[])))
    }

    fn fetch(&self, wanted: &Wanted, cursor: Option<&str>) -> Result<Page<Value>> {
        // Versions without keyset pagination for issues page by offset, and give a link either way.
        let mut query =
            vec![("per_page", "100"), ("pagination", "keyset"), ("order_by", "created_at"), ("sort", "asc")];
        let since = wanted.since.map(|it| it.to_string());
        query.extend(since.as_deref().map(|since| ("updated_after", since)));
        let url = match cursor {
            Some(link) => Url::parse(link).map_err(|cause| self.0.unexpected(cause))?,
            None => self.0.url(&self.path("/issues"), &query)?,
        };
        let reply = self.0.reply(url)?;
        let next = reply.next_link();
        let mut issues = self.0.list(&mut self.0.json(reply)?, "")?;

        let mut discussed = Vec::new();
        for issue in &mut issues {
            match issue["user_notes_count"].as_u64() {
                Some(0) => issue["notes"] = json!([]),
                Some(_) if issue["confidential"] != true => discussed.push(issue),
                _ => {}
            }
        }
        discussed.chunks_mut(DISCUSSIONS_A_QUERY).try_for_each(|issues| self.add_notes(issues))?;
        Ok(Page::new(issues, next))
    }
}
