//! Redmine's REST API, as a visitor wherever a visitor may.
//!
//! Roles can hide subprojects, trackers and notes, and no field of an issue says so. What is public is
//! therefore what a visitor is shown, and the key is only for a project that shows a visitor nothing.

use dejabug_report::id_hash;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::pull::Result;
use crate::pull::api::{Api, Listed, Wanted};
use crate::pull::client::{Client, Signing, unless_gone};
use crate::pull::paging::Page;

/// A note that is edited, deleted or made private leaves no trace on its issue. So each pull reads so many
/// issues' notes again, by lot.
const REREAD: usize = 100;

pub struct Redmine<'a> {
    client: Client<'a>,
    is_private: bool,
}

impl<'a> Redmine<'a> {
    pub fn new(client: Client<'a>) -> Result<Self> {
        let client = client.signing(Signing::Header("X-Redmine-API-Key"));
        // Everywhere else a wrong key silently means a visitor.
        if client.has_token() {
            client.get("users/current.json", &[])?;
        }
        let is_private = client.hides(|it| Ok(issues(it, &[("limit", "1")])?["issues"].get(0).is_some()))?;
        Ok(Self { client: if is_private { client } else { client.visitor() }, is_private })
    }

    fn issue(&self, id: &str) -> Result<Value> {
        let mut json = self.client.get(&format!("issues/{id}.json"), &[("include", "journals,relations")])?;
        let mut journals = self.client.list(&mut json, "/issue/journals")?;
        // A user may prefer the newest first.
        journals.sort_by_key(|it| it["id"].as_u64());
        let mut issue = json["issue"].take();
        issue["journals"] = journals.into();
        issue["url"] = format!("{}/issues/{id}", self.client.address.site).into();
        // Redmine leaves out what an issue has none of, which the reader would take for unknown.
        for name in ["relations", "category"] {
            issue[name] = issue.get(name).cloned().unwrap_or(json!([]));
        }
        Ok(issue)
    }
}

/// Of any state, since only the open ones are listed by default.
fn issues(client: &Client, query: &[(&str, &str)]) -> Result<Value> {
    let path = match &*client.address.project {
        "" => "issues.json".to_owned(),
        project => format!("projects/{project}/issues.json"),
    };
    client.get(&path, &[&[("status_id", "*")], query].concat())
}

impl Api for Redmine<'_> {
    fn is_private(&self) -> Result<bool> {
        Ok(self.is_private)
    }

    fn list(&self, cursor: Option<&str>) -> Result<Page<Listed>> {
        // By id, since offsets shift when an issue is deleted.
        let first = format!(">={}", cursor.unwrap_or("1"));
        let mut query =
            vec![("issue_id", &*first), ("sort", "id"), ("limit", "100"), ("include", "relations")];
        // Whoever may read a private project need not be allowed its subprojects.
        query.extend(self.is_private.then_some(("subproject_id", "!*")));
        let mut json = issues(&self.client, &query)?;
        let listed = self.client.list(&mut json, "/issues")?;
        let total = json["total_count"].as_u64().ok_or_else(|| self.client.unexpected("it has no count"))?;
        let last = listed.last().and_then(|it| it["id"].as_u64()).unwrap_or(0);
        let next = (total > listed.len() as u64).then(|| (last + 1).to_string());
        Ok(Page { items: listed, next, total: Some(total) }.map(|it| {
            // None of these changes `updated_on` when it is added or renamed.
            let signs = ["relations", "status", "category", "fixed_version"].map(|name| &it[name]);
            Listed {
                is_confidential: it["is_private"] == true,
                ..Listed::new(&it["id"], &it["updated_on"], &signs)
            }
        }))
    }

    fn fetch(&self, wanted: &Wanted, cursor: Option<&str>) -> Result<Page<Value>> {
        wanted.ids(cursor).fetch_each(|id| unless_gone(self.issue(id)))
    }

    fn doubtful(&self, _: Timestamp, mut discussed: Vec<String>) -> Result<Vec<String>> {
        let now = self.client.time();
        discussed.sort_by_cached_key(|id| id_hash(&format!("{id} {now}")));
        discussed.truncate(REREAD);
        Ok(discussed)
    }
}
