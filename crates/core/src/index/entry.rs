use dejabug_report::{Part, Report};
use jiff::Timestamp;

use super::{PackedVector, dot, mean_direction};
use crate::encoder::Query;
use crate::network::WIDTH;
use crate::text::{Bag, Template, Text, comment_terms, redact_url};

/// What is kept of a report. Of its body and comments that is hashed terms and a vector, never text.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The report's id in its tracker.
    pub id: String,
    /// Its cleaned title, which is empty if it has none.
    pub title: String,
    /// Its page in the tracker.
    pub url: Option<String>,
    /// When it was filed.
    pub created: Option<Timestamp>,
    /// The terms of its title and body.
    pub terms: Bag,
    /// Some of the words that only its comments have.
    pub comment_terms: Bag,
    /// The number of its topic.
    pub topic: Option<u8>,
    /// The vector of its title.
    pub title_vector: PackedVector,
    /// None without a body, where it would repeat the title's.
    pub(crate) whole_vector: Option<PackedVector>,
}

impl Entry {
    /// The entry of a report that was encoded as `query`. It has no topic and no comments yet.
    pub fn new(report: &Report, query: &Query) -> Self {
        let mut entry = Self {
            id: report.id.clone(),
            title: query.own_title().to_owned(),
            url: None,
            created: None,
            topic: None,
            comment_terms: Bag::default(),
            terms: query.own_terms().into_owned(),
            title_vector: PackedVector::new(&query.title_vector),
            whole_vector: query.has_body().then(|| PackedVector::new(&query.whole_vector)),
        };
        entry.locate(report, None);
        entry
    }

    /// The vector of its title and body.
    pub fn whole_vector(&self) -> &PackedVector {
        self.whole_vector.as_ref().unwrap_or(&self.title_vector)
    }

    /// Takes the report's address and date, or where it has none those of its `old` entry.
    pub(crate) fn locate(&mut self, report: &Report, old: Option<&Self>) {
        let to_the_second = |time: Timestamp| Timestamp::from_second(time.as_second()).unwrap_or(time);
        self.url = report.url.as_deref().map(redact_url).or_else(|| old?.url.clone());
        self.created = report.created.map(to_the_second).or_else(|| old?.created);
    }

    /// Takes the words of the report's comments, or where those are unknown keeps what its `old` entry has.
    pub fn read_comments(&mut self, report: &Report, old: Option<&Self>, template: &Template) {
        self.comment_terms = match old.filter(|_| !report.knows(Part::Comments)) {
            Some(old) => {
                let words = old.comment_terms.iter().map(|it| it.term());
                Bag::of_comments(words.filter(|&term| self.terms.find(term).is_none()))
            }
            None => comment_terms(&report.comments, &self.terms, template),
        };
    }

    /// Whether it is of this title, and if that is known of this body.
    pub(crate) fn has_text(&self, text: &Text, is_body_known: bool) -> bool {
        self.title == text.title && (!is_body_known || self.terms == Bag::of(text))
    }

    /// Adds its body to the query of a new title.
    pub(crate) fn lend_body(&self, query: &mut Query) {
        let Some(whole) = self.whole_vector.as_ref().map(PackedVector::direction) else { return };
        // A whole vector halves the angle between its title's and its body's, which are about as long.
        let title = self.title_vector.direction();
        let length = 2.0 * dot(&whole, &title);
        let body = std::array::from_fn::<_, WIDTH, _>(|at| length * whole[at] - title[at]);
        let whole_vector = mean_direction([&query.title_vector[..], &body], WIDTH);
        query.add_body(self.terms.retitled(&query.text.title), whole_vector);
    }
}
