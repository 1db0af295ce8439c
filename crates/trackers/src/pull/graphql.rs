//! Queries and connections, as GitHub and GitLab have them.

use std::cell::Cell;

use reqwest::Method;
use serde_json::{Value, json};

use super::Result;
use super::api::items;
use super::client::Client;
use super::paging::{Page, all};

/// Fields that lead into other repositories. An error in one, which may be hidden, leaves the rest sound.
const OUTWARD: [&str; 4] = ["duplicateOf", "canonical", "duplicate", "closer"];

/// How many items a query asks for. It halves at each failure, since most are timeouts, and recovers slowly.
pub struct PageSize {
    largest: usize,
    current: Cell<usize>,
}

impl PageSize {
    pub fn new(largest: usize) -> Self {
        Self { largest, current: Cell::new(largest) }
    }

    /// The size of a try that follows so many failures.
    pub fn after(&self, failures: u32) -> usize {
        let last = self.current.get();
        self.current.set(if failures == 0 { last + 1 } else { last / 2 }.clamp(1, self.largest));
        self.current.get()
    }
}

/// The `data` of a query, which is written anew for each try, by the number of failures so far.
pub fn query(client: &Client, query: impl Fn(u32) -> String, variables: &Value) -> Result<Value> {
    let reply = client.send(Method::POST, client.url("graphql", &[])?, &|failures, request| {
        request.json(&json!({ "query": query(failures), "variables": variables }))
    })?;
    let mut json = client.json(reply)?;
    let is_harmless = |error: &&Value| {
        json["data"].is_object()
            && items(&error["path"]).iter().any(|step| OUTWARD.iter().any(|it| step == it))
    };
    match items(&json["errors"]).iter().find(|it| !is_harmless(it)) {
        Some(error) => Err(client.refused(None, error["message"].as_str().unwrap_or("a GraphQL error"))),
        None => Ok(json.get_mut("data").map(Value::take).unwrap_or_default()),
    }
}

/// The page of the connection at a place in an answer.
pub fn connection(client: &Client, json: &mut Value, pointer: &str) -> Result<Page<Value>> {
    let items = client.list(json, &format!("{pointer}/nodes"))?;
    let connection = json.pointer(pointer).unwrap_or(&Value::Null);
    let next = match (connection["pageInfo"]["hasNextPage"].as_bool(), &connection["pageInfo"]["endCursor"]) {
        (Some(false), _) => None,
        (Some(true), Value::String(cursor)) => Some(cursor.clone()),
        _ => return Err(client.incomplete("a page does not say where the next one is")),
    };
    Ok(Page { items, next, total: connection["totalCount"].as_u64() })
}

/// Adds the rest of a connection that a node has the first page of.
pub fn complete(
    client: &Client,
    node: &mut Value,
    name: &str,
    fetch: impl FnMut(Option<&str>) -> Result<Page<Value>>,
) -> Result<()> {
    if node[name]["pageInfo"]["hasNextPage"] == true {
        let Page { mut items, next, .. } = connection(client, node, &format!("/{name}"))?;
        items.extend(all(client, next, fetch)?);
        node[name]["nodes"] = items.into();
    }
    if let Some(nodes) = node.pointer_mut(&format!("/{name}/nodes")).map(Value::take) {
        node[name] = nodes;
    }
    Ok(())
}
