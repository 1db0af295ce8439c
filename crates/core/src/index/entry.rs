use jiff::Timestamp;

use super::PackedVector;
use crate::Report;
use crate::model::Query;
use crate::text::{Bag, Text};

/// What is kept of a report. Of its body that is hashed terms and a vector, never text.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The report's id in its tracker.
    pub id: String,
    /// Its cleaned title.
    pub title: String,
    /// Its page in the tracker.
    pub url: Option<String>,
    /// When it was filed.
    pub created: Option<Timestamp>,
    /// The terms of its title and body.
    pub terms: Bag,
    /// The number of its topic.
    pub topic: Option<u8>,
    /// The vector of its title.
    pub title_vector: PackedVector,
    /// None without a body, where it would repeat the title's.
    pub(crate) whole_vector: Option<PackedVector>,
}

impl Entry {
    /// The entry of a report that was encoded as `query`. It has no topic yet.
    pub fn new(report: &Report, query: &Query) -> Self {
        Self {
            id: report.id.clone(),
            title: query.text.title.clone(),
            url: report.url.clone(),
            created: report.created.map(to_the_second),
            topic: None,
            terms: query.terms.clone(),
            title_vector: PackedVector::new(&query.title_vector),
            whole_vector: query.has_body().then(|| PackedVector::new(&query.whole_vector)),
        }
    }

    /// Whether it is what [`Self::new`] would keep of a report with this cleaned text.
    pub fn is_of(&self, report: &Report, text: &Text) -> bool {
        (&self.title, &self.url, self.created)
            == (&text.title, &report.url, report.created.map(to_the_second))
            && self.terms == Bag::of(text)
    }

    /// The vector of its title and body.
    pub fn whole_vector(&self) -> &PackedVector {
        self.whole_vector.as_ref().unwrap_or(&self.title_vector)
    }
}

fn to_the_second(time: Timestamp) -> Timestamp {
    Timestamp::from_second(time.as_second()).unwrap_or(time)
}
