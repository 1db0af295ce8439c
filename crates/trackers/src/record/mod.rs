//! Reads one record's fields by its tracker's table.

mod privacy;
mod text;

use dejabug_report::{Part, Report, Status, prefix};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::Options;
use crate::comments::Remark;
use crate::dates::{self, Date};
use crate::dialect::Dialect;
use crate::field::Field;
use crate::limits::TITLE_CHARACTERS;
use crate::links::{self, Claim};
use crate::node::Node;
use crate::status::{Signs, is_version, is_yes, meaning};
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

    /// Whether it is of a report file or a generic table, and not of a known tracker.
    pub fn is_usual(&self) -> bool {
        self.dialect.table.tracker.is_empty()
    }

    /// A report file's ids are taken as they are. Dataframes write a column of ids with gaps as 4.0.
    fn id_in<'t>(&self, text: &'t str) -> &'t str {
        if self.is_usual() && self.syntax == Syntax::Json {
            return text;
        }
        let id = links::id_of(text, &self.words(Field::Home).collect::<Vec<_>>());
        id.strip_suffix(".0").filter(|it| it.bytes().all(|c| c.is_ascii_digit())).unwrap_or(id)
    }

    pub fn id(&self) -> Option<&'r str> {
        self.word(Field::Id).map(|id| if id.contains('/') { id } else { self.id_in(id) })
    }

    /// Whether it is a spreadsheet's note or sum below the table.
    pub fn is_note(&self) -> bool {
        let is_sum =
            self.node.children.first().is_some_and(|it| it.1.text.trim().eq_ignore_ascii_case("total"));
        let is_empty = self.text(Field::Title).is_empty() && self.text(Field::Body).is_empty();
        self.syntax == Syntax::Csv && (is_empty || (is_sum && self.id().is_none()))
    }

    /// Its report, without the dates, the comments and the links, which depend on other records.
    pub fn report(&self, id: String, has_comments: bool, options: &Options) -> Report {
        // Of several components, the first is the component and the others are labels.
        let mut components = self.list(Field::Component).map(str::to_owned);
        let (component, body) = (components.next(), self.body());
        let mut labels: Vec<String> = components.chain(self.list(Field::Labels).map(str::to_owned)).collect();
        labels.dedup();
        let status = self.status(&labels);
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
            fixed_in: self.list(Field::FixedIn).find(|it| is_version(it)).map(str::to_owned),
            product: self.word(Field::Product).map(str::to_owned),
            lacks_own_labels: self.has(Field::Labels) && !self.has(Field::OwnLabels),
            privacy_fields: self
                .was_imported()
                .then(|| self.words(Field::PrivacyFields).map(str::to_owned).collect()),
            passes_mapped_rules: self.has_mapped_rules(options),
            private_repository: self.says_yes(Field::PrivateRepository),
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
        let has_remarks = self.dialect.all(Field::Remarks, self.node).iter().any(|it| !Remark::is_count(it));
        (has_remarks || self.dialect.could_hold(Field::DuplicateOf, self.node))
            && (!self.dialect.table.hides_links || status == Some(Status::Open))
    }

    fn text(&self, field: Field) -> &'r str {
        let texts = self.dialect.all(field, self.node).into_iter().map(|it| &*it.text);
        texts
            .map(|text| if self.syntax == Syntax::Json { text } else { text.trim() })
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }

    fn status(&self, labels: &[String]) -> Option<Status> {
        let is_closed =
            self.word(Field::IsClosed).map(is_yes).or(self.word(Field::IsOpen).map(|it| !is_yes(it)));
        let signs = Signs {
            state: self.word(Field::Status),
            category: self.word(Field::Category),
            resolution: self.word(Field::Resolution),
            is_closed,
            has_closing_date: self.word(Field::ClosedAt).is_some(),
            would_tell: !self.is_usual(),
        };
        // Where a tracker has no resolution for it, a label or a link says that it is a duplicate.
        let is_marked = || {
            labels.iter().any(|label| meaning(label) == Some(Status::Duplicate))
                || (!self.dialect.table.links_run_either_way
                    && self.originals().any(|id| Some(id) != self.id()))
        };
        // A pull request may be linked to an issue that was then closed as not planned.
        let is_fixed = || {
            self.says_yes(Field::FixedBy)
                && self.word(Field::Resolution).is_none_or(|it| it.eq_ignore_ascii_case("completed"))
        };
        signs.status().map(|it| match it {
            Status::Closed if !self.is_usual() && is_marked() => Status::Duplicate,
            Status::Closed if is_fixed() => Status::Fixed,
            other => other,
        })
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

    fn originals(&self) -> impl Iterator<Item = &'r str> {
        // A report that was reopened has outlived the comments that closed it.
        let is_reopened = self.word(Field::Resolution).is_some_and(|it| it.eq_ignore_ascii_case("reopened"));
        let mut remarks = if is_reopened { Vec::new() } else { self.dialect.all(Field::Remarks, self.node) };
        remarks.extend(self.has(Field::CommentOn).then_some(self.node));
        let named = remarks.into_iter().filter_map(|it| Remark::new(it).text()).flat_map(links::named_in);
        self.list(Field::DuplicateOf).chain(named).map(|reference| self.id_in(reference))
    }

    /// The links that it claims for the report `id`.
    pub fn claims(&self, id: &str) -> Vec<Claim> {
        let is_doubtful = self.dialect.table.links_run_either_way;
        let claim = |duplicate: &str, original: &str| Claim {
            duplicate: duplicate.to_owned(),
            original: original.to_owned(),
            is_doubtful,
        };
        let duplicates = self.list(Field::DuplicatedBy).map(|other| claim(self.id_in(other), id));
        self.originals().map(|other| claim(id, other)).chain(duplicates).collect()
    }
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
