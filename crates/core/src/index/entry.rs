use jiff::Timestamp;

use super::PackedVector;
use crate::Report;
use crate::model::{Query, Reader};
use crate::text::Bag;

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

    /// Whether it still holds all that a report says. An address or a date that the report lacks is
    /// no change.
    pub fn is_of(&self, report: &Report, reader: &Reader) -> bool {
        let text = reader.clean(&report.into());
        report.url.as_ref().is_none_or(|url| self.url.as_ref() == Some(url))
            && report.created.is_none_or(|time| self.created == Some(to_the_second(time)))
            && (&self.title, &self.terms) == (&text.title, &Bag::of(&text))
    }

    /// The vector of its title and body.
    pub fn whole_vector(&self) -> &PackedVector {
        self.whole_vector.as_ref().unwrap_or(&self.title_vector)
    }
}

fn to_the_second(time: Timestamp) -> Timestamp {
    Timestamp::from_second(time.as_second()).unwrap_or(time)
}
