//! Reads one record's fields by its tracker's table.

mod links;
mod privacy;
mod state;
mod text;

use std::borrow::Cow;

use dejabug_report::{Part, Report, Status, prefix};
use jiff::Timestamp;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::Options;
use crate::dates::{self, Date};
use crate::dialect::Dialect;
use crate::field::Field;
use crate::limits::TITLE_CHARACTERS;
use crate::node::Node;
use crate::syntax::Syntax;

/// What spreadsheets and dataframes write into a cell that has no value.
const BLANKS: [&str; 8] = ["-", "---", "n/a", "#n/a", "na", "nan", "none", "null"];

pub struct Record<'r> {
    pub node: &'r Node<'r>,
    pub dialect: &'r Dialect,
    pub syntax: Syntax,
}

impl<'r> Record<'r> {
    /// Whether it has the field, even if that is empty.
    pub fn has(&self, field: Field) -> bool {
        !self.dialect.all(field, self.node).is_empty()
    }

    /// The trimmed values of a field.
    fn words(&self, field: Field) -> impl Iterator<Item = &'r str> {
        let values = self.dialect.all(field, self.node).into_iter().map(|it| it.text.trim());
        values.filter(|word| !self.is_blank(word))
    }

    fn is_blank(&self, word: &str) -> bool {
        word.is_empty()
            || (self.syntax == Syntax::Csv && BLANKS.iter().any(|it| word.eq_ignore_ascii_case(it)))
    }

    pub fn word(&self, field: Field) -> Option<&'r str> {
        self.words(field).next()
    }

    /// The same, with a table's cell taken as a list.
    fn list(&self, field: Field) -> impl Iterator<Item = &'r str> {
        let is_table = self.syntax == Syntax::Csv;
        let items =
            self.words(field).flat_map(move |cell| cell.split(move |c| is_table && [',', ';'].contains(&c)));
        items.map(str::trim).filter(|item| !item.is_empty())
    }

    fn labels(&self, field: Field) -> impl Iterator<Item = Cow<'r, str>> {
        self.list(field).map(|it| if self.dialect.table.names_by_address { last_part(it) } else { it.into() })
    }

    /// Whether it is of a report file or a generic table, and not of a known tracker.
    pub fn is_usual(&self) -> bool {
        self.dialect.table.tracker.is_empty()
    }

    /// Whether it is a spreadsheet's note or sum below the table.
    pub fn is_note(&self) -> bool {
        let is_sum =
            self.node.children.first().is_some_and(|it| it.1.text.trim().eq_ignore_ascii_case("total"));
        let is_empty = self.text(Field::Title).is_empty() && self.text(Field::Body).is_empty();
        let lacks_id =
            || self.dialect.all(Field::Id, self.node).first().is_none_or(|it| self.is_blank(it.text.trim()));
        self.syntax == Syntax::Csv && (is_empty || (is_sum && lacks_id()))
    }

    /// Its report, without the dates, the comments and the links, which depend on other records.
    pub fn report(&self, id: String, has_comments: bool, options: &Options) -> Report {
        // Of several components, the first is the component and the others are labels.
        let mut components = self.list(Field::Component).map(str::to_owned);
        let (component, body) = (components.next(), self.body());
        let mut labels: Vec<String> =
            components.chain(self.labels(Field::Labels).map(Cow::into_owned)).collect();
        labels.dedup();
        let status = self.status(&id, &labels);
        let shown = [
            (Part::Id, self.id().is_some()),
            (Part::Body, body.is_some()),
            (Part::DuplicateOf, self.shows_links(status)),
            (Part::Component, self.has(Field::Component)),
            (Part::Labels, self.has(Field::Labels)),
            (Part::Comments, has_comments),
            (Part::Private, true),
        ];
        let noted: Vec<Part> = self.words(Field::Unknown).filter_map(|it| it.parse().ok()).collect();
        Report {
            title: prefix(self.text(Field::Title), TITLE_CHARACTERS).to_owned(),
            body: body.unwrap_or_default(),
            typed_in: self
                .word(Field::TypedIn)
                .and_then(|it| it.parse().ok())
                .unwrap_or(self.dialect.table.markup),
            url: self.url(&id, options),
            private: self.shows_privacy().then_some(false),
            fixed_in: self.version().map(str::to_owned),
            product: self.word(Field::Product).map(str::to_owned),
            lacks_own_labels: self.has(Field::Labels) && !self.has(Field::OwnLabels),
            privacy_fields: self
                .was_imported()
                .then(|| self.words(Field::PrivacyFields).map(str::to_owned).collect()),
            passes_mapped_rules: self.has_mapped_rules(options),
            private_repository: self.has_private_project(),
            unknown: shown
                .into_iter()
                .filter(|(part, is_shown)| !is_shown || noted.contains(part))
                .map(|it| it.0)
                .collect(),
            id,
            status,
            component,
            labels,
            ..Report::default()
        }
    }

    /// Whether it would show the report's links, if there were any.
    fn shows_links(&self, status: Option<Status>) -> bool {
        let has_field =
            [Field::DuplicateOf, Field::Relations].iter().any(|&it| self.dialect.could_hold(it, self.node));
        (has_field || !self.remarks(Field::Remarks).is_empty())
            && (!self.dialect.table.hides_links || status == Some(Status::Open))
    }

    fn text(&self, field: Field) -> &'r str {
        let texts = self.dialect.all(field, self.node).into_iter().map(|it| &*it.text);
        texts
            .map(|text| if self.syntax == Syntax::Json { text } else { text.trim() })
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }

    fn url(&self, id: &str, options: &Options) -> Option<String> {
        let site = self
            .word(Field::Site)
            .map(|it| it.split("/rest/api/").next().unwrap_or(it).trim_end_matches('/'));
        let url = (options.url.as_ref().map(|template| template.replace("{id}", &escaped(id))))
            .or(self.word(Field::Url).map(str::to_owned))
            .or(site.map(|site| format!("{site}{}{}", self.dialect.table.page, escaped(id))))?;
        Some(without_credentials(url))
    }

    pub fn date(&self, field: Field) -> Result<Option<Date>, String> {
        let parse = |text| {
            dates::parse(text).ok_or_else(|| {
                format!(
                    "{:?} is no date; write it as 2024-03-01 14:30, or do without dates by --map created=",
                    prefix(text, 40)
                )
            })
        };
        self.word(field).map(parse).transpose()
    }

    /// When it last changed, if that can be read.
    pub fn updated(&self) -> Option<Date> {
        self.date(Field::Updated).ok().flatten()
    }

    /// The latest of a field's times that need no order of day and month.
    pub fn last_time(&self, field: Field) -> Option<Timestamp> {
        self.words(field).filter_map(|it| dates::parse(it)?.read_as(None)).max()
    }
}

/// The name that an address ends in.
fn last_part(address: &str) -> Cow<'_, str> {
    percent_decode_str(address.rsplit('/').next().unwrap_or(address)).decode_utf8_lossy()
}

fn escaped(id: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(id, RESERVED).to_string()
}

fn without_credentials(url: String) -> String {
    let Some(mut parsed) = url.contains('@').then(|| reqwest::Url::parse(&url).ok()).flatten() else {
        return url;
    };
    parsed.set_username("").and(parsed.set_password(None)).map_or(url, |()| parsed.into())
}
