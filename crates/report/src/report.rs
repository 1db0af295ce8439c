use std::mem::take;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Markup;

/// A report, as far as one export shows it. A time, a status, a version or an address that is `None` is
/// unknown, and so is each field that [`Self::unknown`] names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    /// The tracker's name for it, unique in the tracker.
    pub id: String,
    /// The one-line summary.
    pub title: String,
    /// The description, which may be empty.
    pub body: String,
    /// The markup that was taken out of it, and so is to be taken out of drafts.
    #[serde(skip_serializing_if = "Markup::is_plain")]
    pub typed_in: Markup,
    /// When it was filed.
    pub created: Option<Timestamp>,
    /// When it last changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub updated: Option<Timestamp>,
    /// When it was closed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resolved: Option<Timestamp>,
    /// Where triagers left it.
    pub status: Option<Status>,
    /// The version that has its fix, or is meant to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixed_in: Option<String>,
    /// The ids of the reports that it duplicates.
    pub duplicate_of: Vec<String>,
    /// The part of the product that triagers filed it under.
    pub component: Option<String>,
    /// Bugzilla's product, by which a pull of one is known to speak for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub product: Option<String>,
    /// Its labels.
    pub labels: Vec<String>,
    /// People's public comments, oldest first.
    pub comments: Vec<Comment>,
    /// Its page in the tracker.
    pub url: Option<String>,
    /// What the tracker's own field for it says, if the export has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub private: Option<bool>,
    /// Whether it has every field that the user mapped to `private`, and each says no.
    #[serde(skip)]
    pub passes_mapped_rules: bool,
    /// Whether its labels come only from a field that the user mapped, and not from its tracker's own.
    #[serde(skip)]
    pub lacks_own_labels: bool,
    /// The fields that were mapped to `private` when it was imported, which it no longer has. None if it
    /// never was imported.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub privacy_fields: Option<Vec<String>>,
    /// Whether its whole repository or project is private.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub private_repository: bool,
    /// The fields that are empty, or made up, only because the export lacks them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unknown: Vec<Part>,
}

/// A part of a report that an export may lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs, reason = "the others are a report's fields of the same names")]
pub enum Part {
    /// The report was numbered by its place in the export.
    Id,
    Body,
    DuplicateOf,
    Component,
    Labels,
    Comments,
    /// Its tracker has private reports, and the export does not show which.
    Private,
}

/// A person's public comment on a report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comment {
    /// When it was written.
    pub created: Option<Timestamp>,
    /// Its text.
    pub body: String,
}

/// Where triagers left a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    /// Not resolved yet.
    Open,
    /// Resolved by a change.
    Fixed,
    /// Resolved without one.
    Closed,
    /// Closed in favour of another report.
    Duplicate,
}

impl Report {
    /// Whether the export showed the field, even if as empty.
    pub fn knows(&self, field: Part) -> bool {
        !self.unknown.contains(&field)
    }

    /// Whether [`Self::duplicate_of`] can be believed. An export that shows a report as a duplicate
    /// need not show of which.
    pub fn knows_links(&self) -> bool {
        !self.duplicate_of.is_empty()
            || (self.knows(Part::DuplicateOf) && self.status != Some(Status::Duplicate))
    }

    /// When it was closed, or else when it last changed if it is closed.
    pub fn closed_at(&self) -> Option<Timestamp> {
        let is_closed = self.status.is_some_and(|it| it != Status::Open);
        self.resolved.or(self.updated.filter(|_| is_closed))
    }

    /// Its component and its labels.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.component.iter().chain(&self.labels).map(String::as_str)
    }

    /// Takes what it does not know from an older version of itself.
    pub fn fill_from(&mut self, mut older: Self) {
        for field in take(&mut self.unknown) {
            match field {
                _ if !older.knows(field) => self.unknown.push(field),
                Part::Body => (self.body, self.typed_in) = (take(&mut older.body), older.typed_in),
                Part::DuplicateOf => self.duplicate_of = take(&mut older.duplicate_of),
                Part::Component => self.component = older.component.take(),
                Part::Labels => self.labels = take(&mut older.labels),
                Part::Comments => self.comments = take(&mut older.comments),
                Part::Id => {}
                // It may have turned private since.
                Part::Private => self.unknown.push(field),
            }
        }
        self.status = self.status.or(older.status);
        self.created = self.created.or(older.created);
        self.updated = self.updated.or(older.updated);
        self.resolved = self.resolved.or(older.resolved).filter(|_| self.status != Some(Status::Open));
        self.fixed_in = self.fixed_in.take().or(older.fixed_in);
        self.product = self.product.take().or(older.product);
        self.url = self.url.take().or(older.url);
        self.private_repository |= older.private_repository;
    }
}
