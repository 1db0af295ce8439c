//! Reads one record's fields by its tracker's table.

use std::borrow::Cow;

use dejabug_core::text::prefix;
use dejabug_core::{Report, Status};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::dates::{self, Date};
use crate::dialect::{Dialect, Field};
use crate::links::{self, Claim};
use crate::markup::{Markup, document_text};
use crate::node::Node;
use crate::status::{Signs, meaning};
use crate::syntax::Syntax;
use crate::{Dropped, Options};

/// Characters of a body that are kept: all that training can read, even behind a long template.
pub const LONGEST_BODY: usize = 16_000;
const LONGEST_TITLE: usize = 1_000;
/// What spreadsheets and dataframes write into a cell that has no value.
const BLANKS: [&str; 8] = ["-", "---", "n/a", "#n/a", "na", "nan", "none", "null"];
const NOES: [&str; 9] = ["false", "no", "n", "0", "0.0", "public", "everyone", "all", "external"];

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
    pub fn words(&self, field: Field) -> impl Iterator<Item = &'r str> + use<'r> {
        let is_table = self.syntax == Syntax::Csv;
        let is_blank = move |word: &str| {
            word.is_empty() || (is_table && BLANKS.iter().any(|it| word.eq_ignore_ascii_case(it)))
        };
        self.dialect
            .all(field, self.node)
            .into_iter()
            .map(|it| it.text.trim())
            .filter(move |word| !is_blank(word))
    }

    pub fn word(&self, field: Field) -> Option<&'r str> {
        self.words(field).next()
    }

    /// The same, with a table's cell taken as a list.
    fn list(&self, field: Field) -> impl Iterator<Item = &'r str> + use<'r> {
        let is_table = self.syntax == Syntax::Csv;
        let items =
            self.words(field).flat_map(move |cell| cell.split(move |c| is_table && [',', ';'].contains(&c)));
        items.map(str::trim).filter(|item| !item.is_empty())
    }

    fn says_yes(&self, field: Field) -> bool {
        self.words(field).any(is_yes)
            || self.dialect.all(field, self.node).iter().any(|it| !it.children.is_empty())
    }

    fn is_usual(&self) -> bool {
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

    /// Why it is not to become a report.
    pub fn exclusion(&self, options: &Options) -> Option<Dropped> {
        if self.says_yes(Field::PullRequest) {
            Some(Dropped::PullRequest)
        } else if self.says_yes(Field::Private)
            || self.list(Field::Labels).any(|it| it.eq_ignore_ascii_case("confidential"))
        {
            Some(Dropped::Private)
        } else if self.says_yes(Field::PrivateRepository) && !options.private_repository {
            Some(Dropped::PrivateRepository)
        } else {
            // A spreadsheet's note or sum below the table.
            let is_sum =
                self.node.children.first().is_some_and(|it| it.1.text.trim().eq_ignore_ascii_case("total"));
            let is_note = self.text(Field::Title).is_empty() && self.text(Field::Body).is_empty();
            (self.syntax == Syntax::Csv && (is_note || (is_sum && self.id().is_none())))
                .then_some(Dropped::Untitled)
        }
    }

    /// Its report, without the date and the links, which depend on other records.
    pub fn report(&self, id: String, options: &Options) -> Report {
        let mut labels: Vec<String> = self.list(Field::Labels).map(str::to_owned).collect();
        labels.dedup();
        Report {
            title: prefix(self.text(Field::Title), LONGEST_TITLE).to_owned(),
            body: self.body(),
            status: self.status(&labels),
            url: self.url(&id, options),
            id,
            labels,
            ..Report::default()
        }
    }

    fn text(&self, field: Field) -> &'r str {
        let texts = self.dialect.all(field, self.node).into_iter().map(|it| &*it.text);
        texts
            .map(|text| if self.syntax == Syntax::Json { text } else { text.trim() })
            .find(|it| !it.is_empty())
            .unwrap_or_default()
    }

    fn body(&self) -> String {
        let (mut marked, mut markup) = (Cow::from(self.text(Field::Body)), self.dialect.table.markup);
        if let Some(opening) = self.dialect.all(Field::Opening, self.node).first() {
            // An export may lack a private first comment, and the next is then not the description.
            let is_first = opening.text_of(&["count", "comment_count"]).is_none_or(|count| count == "0");
            marked = remark_text(opening).filter(|_| is_first).unwrap_or_default().into();
        } else if let Some(document) =
            self.dialect.all(Field::Body, self.node).iter().find(|it| !it.children.is_empty())
        {
            document_text(document, marked.to_mut());
            markup = Markup::Plain;
        }
        // Azure DevOps and others put HTML into a table's cells.
        if self.is_usual()
            && self.syntax == Syntax::Csv
            && ["<div", "<p>"].iter().any(|tag| marked.starts_with(tag))
        {
            markup = Markup::Html;
        } else if self.is_usual() {
            return prefix(&marked, LONGEST_BODY).to_owned();
        }
        let text = markup.to_text(prefix(&marked, 2 * LONGEST_BODY));
        prefix(text.trim(), LONGEST_BODY).replace("\r\n", "\n")
    }

    fn status(&self, labels: &[String]) -> Option<Status> {
        let is_closed =
            self.word(Field::IsClosed).map(is_yes).or(self.word(Field::IsOpen).map(|it| !is_yes(it)));
        let signs = Signs {
            state: self.word(Field::State),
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
        signs.status().map(|it| {
            if it == Status::Closed && !self.is_usual() && is_marked() { Status::Duplicate } else { it }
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

    fn originals(&self) -> impl Iterator<Item = &'r str> {
        // A report that was reopened has outlived the comments that closed it.
        let is_reopened = self.word(Field::Resolution).is_some_and(|it| it.eq_ignore_ascii_case("reopened"));
        let mut remarks = if is_reopened { Vec::new() } else { self.dialect.all(Field::Remarks, self.node) };
        remarks.extend(self.has(Field::RemarkOn).then_some(self.node));
        let named = remarks.into_iter().filter_map(remark_text).flat_map(links::named_in);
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

/// A comment's text, unless the comment is private.
fn remark_text<'n>(remark: &'n Node) -> Option<&'n str> {
    let is_private = ["is_private", "internal", "confidential"]
        .iter()
        .any(|name| remark.text_of(&[name]).is_some_and(is_yes));
    (!is_private).then(|| remark.text_of(&["thetext", "text", "body"]).unwrap_or(remark.text.trim()))
}

fn is_yes(word: &str) -> bool {
    !NOES.iter().any(|no| word.eq_ignore_ascii_case(no))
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
