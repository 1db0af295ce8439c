//! Bugzilla's REST API. It is paged by id, since a search is capped at 10,000 results.

use serde_json::Value;

use crate::pull::api::{Api, Listed, Wanted, text};
use crate::pull::client::{Client, Signing};
use crate::pull::paging::Page;
use crate::pull::{Error, Result};

const FIELDS: &str = "id,summary,creation_time,last_change_time,cf_last_resolved,status,resolution,is_open,\
                      dupe_of,product,component,target_milestone,cf_fixed_in,groups";
/// Their comments come in one more request.
const BUGS_A_PAGE: &str = "100";
const IDS_A_PAGE: &str = "2000";

pub struct Bugzilla<'a>(Client<'a>);

impl<'a> Bugzilla<'a> {
    /// Stock Bugzilla reads a key only from the query, and Red Hat's only as a bearer token. That one's
    /// version, such as `5.0.4.rh69`, shows it before the key is in its log. So does its refusal.
    pub fn new(bearer: Client<'a>) -> Result<Self> {
        let version = || bearer.visitor().get("version", &[]).map(|it| text(&it["version"]));
        let stock = bearer.signing(Signing::Query("Bugzilla_api_key"));
        let first =
            if bearer.has_token() && version().is_ok_and(|it| it.contains(".rh")) { &bearer } else { &stock };
        let (client, shows_any) = match shows_any(first) {
            Err(Error::Refused { cause, .. }) if cause.contains("Authorization") => {
                (&bearer, shows_any(&bearer)?)
            }
            shows_any => (first, shows_any?),
        };
        if shows_any { Ok(Self(client.clone())) } else { Err(client.shows_nothing()) }
    }

    /// A bug's description is its first comment.
    fn add_comments(&self, bugs: &mut [Value]) -> Result<()> {
        let ids: Vec<String> = bugs.iter().map(|bug| text(&bug["id"])).collect();
        let Some((first, others)) = ids.split_first() else { return Ok(()) };
        let mut query = vec![("include_fields", "count,text,is_private,creation_time,creator")];
        query.extend(others.iter().map(|id| ("ids", id.as_str())));
        let mut json = self.0.get(&format!("bug/{first}/comment"), &query)?;
        for (bug, id) in bugs.iter_mut().zip(&ids) {
            bug["comments"] = self.0.list(&mut json, &format!("/bugs/{id}/comments"))?.into();
            bug["urlbase"] = self.0.address.site.as_str().into();
        }
        Ok(())
    }
}

/// A site may lower the limit, so only an empty page is the last.
fn search(client: &Client, after: Option<&str>, query: &[(&str, &str)]) -> Result<Page<Value>> {
    let paging = [("f1", "bug_id"), ("o1", "greaterthan"), ("v1", after.unwrap_or("0")), ("order", "bug_id")];
    let mut json = client.get(&format!("bug?{}", client.address.project), &[&paging, query].concat())?;
    let bugs = client.list(&mut json, "/bugs")?;
    let next = bugs.last().map(|bug| text(&bug["id"]));
    Ok(Page::new(bugs, next))
}

fn shows_any(client: &Client) -> Result<bool> {
    Ok(!search(client, None, &[("include_fields", "id"), ("limit", "1")])?.items.is_empty())
}

impl Api for Bugzilla<'_> {
    fn is_private(&self) -> Result<bool> {
        self.0.hides(shows_any)
    }

    fn list(&self, cursor: Option<&str>) -> Result<Page<Listed>> {
        let query = [("include_fields", "id,last_change_time,groups"), ("limit", IDS_A_PAGE)];
        Ok(search(&self.0, cursor, &query)?.map(|bug| Listed {
            is_confidential: bug["groups"].get(0).is_some(),
            ..Listed::new(&bug["id"], &bug["last_change_time"], &[])
        }))
    }

    fn fetch(&self, wanted: &Wanted, cursor: Option<&str>) -> Result<Page<Value>> {
        let since = wanted.since.map(|it| it.strftime("%Y-%m-%dT%H:%M:%SZ").to_string());
        let mut query = vec![("include_fields", FIELDS), ("limit", BUGS_A_PAGE)];
        query.extend(since.as_deref().map(|since| ("last_change_time", since)));
        let mut page = search(&self.0, cursor, &query)?;
        self.add_comments(&mut page.items)?;
        Ok(page)
    }
}
