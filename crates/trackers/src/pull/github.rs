//! GitHub's GraphQL API, since its REST API does not name a duplicate's original.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::client::Client;
use super::{Address, Api, Page, Result};

/// Of each issue. The last comments are where the older way to mark a duplicate shows.
const FIELDS: &str = "number title body url state stateReason createdAt updatedAt closedAt duplicateOf { url } \
                      labels(first: 20) { nodes { name } } comments(last: 5) \
                      { nodes { body createdAt author { __typename login } } }";
/// GitHub gives up on a query after ten seconds, which a hundred long issues can take.
const ISSUES_A_PAGE: usize = 50;
const IDS_A_PAGE: usize = 100;

pub struct GitHub<'a> {
    pub address: &'a Address,
    pub client: &'a Client<'a>,
}

impl GitHub<'_> {
    fn repository(&self, declared: &str, selection: &str, mut variables: Value) -> Result<Value> {
        let (owner, name) = self.address.project.split_once('/').unwrap_or_default();
        (variables["owner"], variables["name"]) = (owner.into(), name.into());
        let query = format!(
            "query($owner: String!, $name: String!{declared}) {{ repository(owner: $owner, name: $name) {{ {selection} }} }}"
        );
        Ok(self.client.graphql(&query, variables)?["repository"].take())
    }

    fn issues(
        &self,
        count: usize,
        fields: &str,
        since: Option<Timestamp>,
        cursor: Option<&str>,
    ) -> Result<Page<Value>> {
        let selection = format!(
            "issues(first: {count}, after: $after, filterBy: {{since: $since}}, orderBy: {{field: CREATED_AT, direction: ASC}}) \
             {{ nodes {{ {fields} }} pageInfo {{ hasNextPage endCursor }} }}"
        );
        let mut repository = self.repository(
            ", $after: String, $since: DateTime",
            &selection,
            json!({ "after": cursor, "since": since }),
        )?;
        connection(self.client, &mut repository["issues"])
    }
}

/// The page of a GraphQL connection.
pub fn connection(client: &Client, connection: &mut Value) -> Result<Page<Value>> {
    let info = &connection["pageInfo"];
    let next = info["endCursor"].as_str().filter(|_| info["hasNextPage"] == true).map(str::to_owned);
    Ok(Page { items: client.list(&mut connection["nodes"])?, next })
}

impl Api for GitHub<'_> {
    fn is_private(&self) -> Result<bool> {
        Ok(self.repository("", "visibility", json!({}))?["visibility"] != "PUBLIC")
    }

    fn ids(&self, cursor: Option<&str>) -> Result<Page<String>> {
        Ok(self.issues(IDS_A_PAGE, "number", None, cursor)?.ids("number"))
    }

    fn changed(&self, since: Option<Timestamp>, cursor: Option<&str>) -> Result<Page<Value>> {
        self.issues(ISSUES_A_PAGE, FIELDS, since, cursor)
    }
}
