//! GitHub's GraphQL API, since its REST API does not name a duplicate's original.

use std::cell::Cell;

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::pull::api::{Api, Listed, Wanted, items, text};
use crate::pull::client::Client;
use crate::pull::forms::Forms;
use crate::pull::graphql::{self, PageSize, connection};
use crate::pull::paging::Page;
use crate::pull::{Error, Result};

const FIELDS: &str = "number title body url state createdAt updatedAt closedAt milestone { title } \
    timelineItems(itemTypes: [CLOSED_EVENT], last: 1) \
    { nodes { ... on ClosedEvent { closer { __typename ... on PullRequest { merged } } } } } \
    markings: timelineItems(itemTypes: [MARKED_AS_DUPLICATE_EVENT, UNMARKED_AS_DUPLICATE_EVENT, REOPENED_EVENT], \
    last: 20) { nodes { __typename \
    ... on MarkedAsDuplicateEvent { canonical { ... on Issue { url } } } \
    ... on UnmarkedAsDuplicateEvent { createdAt canonical { ... on Issue { url } } } \
    ... on ReopenedEvent { createdAt } } }";
const DUPLICATE: &str = "stateReason duplicateOf { url }";
/// Enterprise Server 3.17 has no `duplicateOf`, and calls a duplicate not planned unless it is asked.
const OLD_DUPLICATE: &str = "stateReason(enableDuplicate: true)";
/// An issue's lists that may take more pages, with the fields of their nodes.
const LISTS: [(&str, &str); 2] =
    [("labels", "name"), ("comments", "body createdAt authorAssociation author { __typename login }")];
const TEMPLATES: &str = "isBlankIssuesEnabled object(expression: \"HEAD:.github/ISSUE_TEMPLATE\") \
    { ... on Tree { entries { name object { ... on Blob { text } } } } }";
const PAGE_INFO: &str = "pageInfo { hasNextPage endCursor }";

pub struct GitHub<'a> {
    client: Client<'a>,
    issues_a_page: PageSize,
    ids_a_page: PageSize,
    names_originals: Cell<bool>,
}

impl<'a> GitHub<'a> {
    pub fn new(client: Client<'a>) -> Result<Self> {
        // GitHub would answer that a visitor's rate limit, which is zero, is spent.
        if !client.has_token() {
            let name = client.address.token_variables()[0];
            return Err(Error::Address(format!(
                "GitHub's API needs a token even for a public repository; set {name}, as by {name}=$(gh auth token)"
            )));
        }
        // GitHub gives up on a query after ten seconds, which a hundred long issues can take.
        let (issues_a_page, ids_a_page) = (PageSize::new(50), PageSize::new(100));
        Ok(Self { client, issues_a_page, ids_a_page, names_originals: Cell::new(true) })
    }

    /// `declared` are the `variables`, of which `name` may name another repository of the same owner.
    fn repository(
        &self,
        declared: &str,
        selection: impl Fn(u32) -> String,
        variables: Value,
    ) -> Result<Value> {
        let (owner, name) = self.client.address.project.split_once('/').unwrap_or_default();
        let mut all = json!({ "owner": owner, "name": name });
        variables.as_object().into_iter().flatten().for_each(|(name, value)| all[name] = value.clone());
        let query = |failures| {
            format!(
                "query($owner: String!, $name: String!{declared}) {{ repository(owner: $owner, name: $name) {{ {} }} }}",
                selection(failures)
            )
        };
        let mut data = graphql::query(&self.client, query, &all)?;
        let repository = data.get_mut("repository").map(Value::take).filter(Value::is_object);
        repository.ok_or_else(|| self.client.unexpected("it has no repository"))
    }

    fn issues(
        &self,
        size: &PageSize,
        fields: &str,
        since: Option<Timestamp>,
        cursor: Option<&str>,
    ) -> Result<Page<Value>> {
        let selection = |failures| {
            format!(
                "issues(first: {}, after: $after, filterBy: {{since: $since}}, orderBy: {{field: CREATED_AT, direction: ASC}}) \
                 {{ totalCount nodes {{ {fields} }} {PAGE_INFO} }}",
                size.after(failures)
            )
        };
        let variables = json!({ "after": cursor, "since": since });
        let mut repository = self.repository(", $after: String, $since: DateTime", selection, variables)?;
        connection(&self.client, &mut repository, "/issues")
    }

    /// Fetches the rest of an issue's labels and comments.
    fn complete(&self, issue: &mut Value) -> Result<()> {
        let number = issue["number"].clone();
        LISTS.into_iter().try_for_each(|(name, fields)| {
            graphql::complete(&self.client, issue, name, |cursor| {
                let selection = |failures: u32| {
                    let count = 100 >> failures;
                    format!(
                        "issue(number: $number) {{ {name}(first: {count}, after: $after) {{ nodes {{ {fields} }} {PAGE_INFO} }} }}"
                    )
                };
                let variables = json!({ "number": number, "after": cursor });
                let mut repository = self.repository(", $number: Int!, $after: String", selection, variables)?;
                connection(&self.client, &mut repository, &format!("/issue/{name}"))
            })
        })
    }

    fn templates(&self, variables: Value) -> Result<(Vec<Value>, bool)> {
        let repository = self.repository("", |_| TEMPLATES.to_owned(), variables)?;
        Ok((items(&repository["object"]["entries"]).to_vec(), repository["isBlankIssuesEnabled"] == false))
    }
}

impl Api for GitHub<'_> {
    fn is_private(&self) -> Result<bool> {
        Ok(self.repository("", |_| "visibility".to_owned(), Value::Null)?["visibility"] != "PUBLIC")
    }

    fn list(&self, cursor: Option<&str>) -> Result<Page<Listed>> {
        let page = self.issues(&self.ids_a_page, "number updatedAt", None, cursor)?;
        Ok(page.map(|it| Listed::new(&it["number"], &it["updatedAt"], &[])))
    }

    fn fetch(&self, wanted: &Wanted, cursor: Option<&str>) -> Result<Page<Value>> {
        let duplicate = if self.names_originals.get() { DUPLICATE } else { OLD_DUPLICATE };
        let lists =
            LISTS.map(|(name, fields)| format!("{name}(first: 50) {{ nodes {{ {fields} }} {PAGE_INFO} }}"));
        let fields = format!("{FIELDS} {duplicate} {}", lists.join(" "));
        let mut page = match self.issues(&self.issues_a_page, &fields, wanted.since, cursor) {
            Err(Error::Refused { cause, .. })
                if cause.contains("duplicateOf") && self.names_originals.replace(false) =>
            {
                return self.fetch(wanted, cursor);
            }
            page => page?,
        };
        for issue in &mut page.items {
            self.complete(issue)?;
            follow_markings(issue);
        }
        Ok(page)
    }

    fn forms(&self) -> Result<Forms> {
        let (mut files, mut is_one_required) = self.templates(Value::Null)?;
        // A repository without templates has those of its owner's `.github`, if there is one.
        if files.is_empty() {
            match self.templates(json!({ "name": ".github" })) {
                Err(Error::Refused { .. }) => {}
                defaults => (files, is_one_required) = defaults?,
            }
        }
        let template = |it: &Value| Forms::template(&text(&it["name"]), it["object"]["text"].as_str()?);
        Ok(Forms { templates: files.iter().filter_map(template).collect(), is_one_required })
    }
}

/// GitHub turns "Duplicate of #4" into an event if its writer has write access, and lets them undo it, as
/// reopening does. Events that name the issue itself as the original are about its duplicates.
fn follow_markings(issue: &mut Value) {
    let markings = items(&issue["markings"]["nodes"]).iter();
    let markings = Vec::from_iter(markings.filter(|it| it["canonical"]["url"] != issue["url"]).cloned());
    if let Some(last) = markings.last().filter(|it| it["__typename"] == "MarkedAsDuplicateEvent")
        && issue["state"] == "CLOSED"
        && issue["duplicateOf"].is_null()
    {
        issue["duplicateOf"] = last["canonical"].clone();
    }
    // The reader takes no link from a comment that is older than an undoing.
    if let Some(Value::Array(events)) = issue.pointer_mut("/timelineItems/nodes") {
        events.extend(markings);
    }
}
