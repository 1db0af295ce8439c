//! Trac has no API, so this reads what its pages offer any visitor: a query as CSV, and feeds. The CSV has
//! its times in the site's own language and zone, so those are taken from the feeds.

mod feed;

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::pull::Result;
use crate::pull::api::{Api, Listed, Wanted, text};
use crate::pull::client::{Client, unless_gone};
use crate::pull::paging::Page;
use feed::Item;

/// Renaming a component or a milestone does not change a ticket's time.
const SIGNS: [&str; 6] = ["changetime", "status", "resolution", "component", "milestone", "keywords"];
const FIELDS: [&str; 7] =
    ["summary", "description", "status", "resolution", "component", "milestone", "keywords"];
/// Without a condition, a query is the site's default one.
const EVERY_TICKET: (&str, &str) = ("id", "!0");

pub struct Trac<'a>(pub Client<'a>);

impl Trac<'_> {
    /// The rows that meet a condition, by their columns' titles in lower case.
    fn query(&self, condition: (&str, &str), columns: &[&str]) -> Result<Vec<Value>> {
        let mut query = vec![condition, ("format", "csv"), ("max", "0"), ("order", "id"), ("col", "id")];
        query.extend(columns.iter().map(|&name| ("col", name)));
        let body = self.0.reply(self.0.url("query", &query)?)?.body;
        let mut table = csv::Reader::from_reader(&*body);
        let names = table.headers().ok().filter(|it| it.get(0) == Some("id"));
        let names = names.ok_or_else(|| self.0.unexpected("it is not a table of tickets"))?;
        let names = Vec::from_iter(names.iter().map(str::to_lowercase));
        let rows = table.records().map(|row| Ok(names.iter().zip(&row?).collect::<Value>()));
        rows.collect::<csv::Result<_>>().map_err(|cause| self.0.incomplete(cause))
    }

    fn feed(&self, path: &str, query: &[(&str, &str)]) -> Result<Vec<Item>> {
        let body = self.0.reply(self.0.url(path, &[query, &[("format", "rss")]].concat())?)?.body;
        feed::items(&String::from_utf8_lossy(&body))
            .ok_or_else(|| self.0.unexpected("it is not a whole feed"))
    }

    /// Adds what a ticket's changes tell to its row.
    fn complete(&self, mut ticket: Value, filed: &[Item]) -> Result<Value> {
        let id = text(&ticket["id"]);
        let changes = self.feed(&format!("ticket/{id}"), &[])?;
        let created = filed.iter().find(|it| it.ticket() == id).and_then(Item::time);
        let closing = changes.iter().rposition(|it| it.sets("resolution"));
        let comments = changes
            .iter()
            .map(|it| json!({ "created": it.time(), "author": it.author(), "body": it.comment() }));
        let more = json!({
            "url": format!("{}/ticket/{id}", self.0.address.site),
            "created": created,
            "updated": changes.iter().map(Item::time).max().unwrap_or(created),
            "resolved": closing.and_then(|at| changes[at].time()),
            "duplicate_of": (ticket["resolution"] == "duplicate").then(|| original(&changes, closing, &id)),
            "labels": Vec::from_iter(text(&ticket["keywords"]).split([' ', ',']).filter(|it| !it.is_empty())),
            "comments": Value::from_iter(comments),
            // The reader knows Trac's records by these.
            "owner": "", "reporter": "",
        });
        more.as_object().into_iter().flatten().for_each(|(name, value)| ticket[name] = value.clone());
        Ok(ticket)
    }
}

/// Trac has no field for a duplicate's original. It is the ticket that a comment calls so, or else the one
/// that the closing comment names.
fn original(changes: &[Item], closing: Option<usize>, id: &str) -> Option<String> {
    let other = |tickets: Vec<String>| tickets.into_iter().find(|it| it != id);
    let closing = closing.map(|at| &changes[at]);
    (closing.and_then(|it| other(it.tickets_after("dup")).or_else(|| other(it.tickets_after("")))))
        .or_else(|| changes.iter().rev().find_map(|it| other(it.tickets_after("dup"))))
}

impl Api for Trac<'_> {
    fn is_private(&self) -> Result<bool> {
        Ok(false)
    }

    fn list(&self, _: Option<&str>) -> Result<Page<Listed>> {
        let rows = self.query(EVERY_TICKET, &SIGNS)?;
        Ok(Page::new(rows, None).map(|row| Listed::new(&row["id"], &Value::Null, &[&row])))
    }

    fn fetch(&self, wanted: &Wanted, cursor: Option<&str>) -> Result<Page<Value>> {
        let Page { items: ids, next, .. } = wanted.ids(cursor);
        if ids.is_empty() {
            return Ok(Page::new(Vec::new(), None));
        }
        let condition = ("id", &*ids.join(","));
        let (rows, filed) =
            (self.query(condition, &FIELDS)?, self.feed("query", &[condition, ("max", "0")])?);
        Page::new(rows, next).fetch_each(|row| unless_gone(self.complete(row, &filed)))
    }

    /// Those that changed lately, of which the list has no readable time.
    fn doubtful(&self, since: Timestamp, _: Vec<String>) -> Result<Vec<String>> {
        let lately = since.strftime("%Y-%m-%dT%H:%M:%SZ..").to_string();
        Ok(self.query(("changetime", &lately), &[])?.iter().map(|row| text(&row["id"])).collect())
    }
}
