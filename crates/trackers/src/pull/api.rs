//! What a pull asks of each kind of tracker.

use dejabug_report::id_hash;
use jiff::Timestamp;
use serde_json::Value;

use super::Result;
use super::forms::Forms;
use super::paging::Page;

pub trait Api {
    /// Whether the project is hidden from the public as a whole.
    fn is_private(&self) -> Result<bool>;

    /// Its reports, each with as little as shows whether it has changed.
    fn list(&self, cursor: Option<&str>) -> Result<Page<Listed>>;

    /// At least the wanted reports, whole, as an export would have them.
    fn fetch(&self, wanted: &Wanted, cursor: Option<&str>) -> Result<Page<Value>>;

    /// The reports that may have changed since a time, although the list would not show it. `discussed` are
    /// those that had comments then.
    fn doubtful(&self, _since: Timestamp, _discussed: Vec<String>) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// The templates that its reporters choose from.
    fn forms(&self) -> Result<Forms> {
        Ok(Forms::default())
    }
}

/// A report in the tracker's list.
#[derive(Hash)]
pub struct Listed {
    pub id: String,
    pub updated: Option<Timestamp>,
    /// A hash of what the list says of it. While that stays, the report need not be fetched again.
    pub revision: u64,
    pub is_confidential: bool,
}

impl Listed {
    /// `signs` are the other values that change with the report.
    pub fn new(id: &Value, updated: &Value, signs: &[&Value]) -> Self {
        Self {
            id: text(id),
            updated: time(updated),
            revision: id_hash(&serde_json::json!([updated, signs]).to_string()),
            is_confidential: false,
        }
    }
}

/// The reports to fetch, named in two ways: an API may give pages of them by time, or each by its id.
pub struct Wanted {
    /// None of them last changed before this.
    pub since: Option<Timestamp>,
    ids: Vec<String>,
}

impl Wanted {
    pub fn new(since: Option<Timestamp>, mut ids: Vec<String>) -> Self {
        ids.sort_by(|a, b| order(a).cmp(&order(b)));
        ids.dedup();
        Self { since, ids }
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// A page of the ids.
    pub fn ids(&self, cursor: Option<&str>) -> Page<&str> {
        const IDS_A_PAGE: usize = 50;
        let rest = &self.ids[self.ids.partition_point(|id| Some(order(id)) <= cursor.map(order))..];
        let next = (rest.len() > IDS_A_PAGE).then(|| rest[IDS_A_PAGE - 1].clone());
        Page::new(rest.iter().take(IDS_A_PAGE).map(String::as_str).collect(), next)
    }
}

/// That of their numbers.
fn order(id: &str) -> (usize, &str) {
    (id.len(), id)
}

/// A string or a number as text. Anything else is empty.
pub fn text(value: &Value) -> String {
    match value {
        Value::Number(number) => number.to_string(),
        _ => value.as_str().unwrap_or_default().to_owned(),
    }
}

pub fn time(value: &Value) -> Option<Timestamp> {
    value.as_str()?.parse().ok()
}

/// The items of a list that may be missing.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
