//! A record's body and comments, as text.

use std::borrow::Cow;

use dejabug_report::{SEARCHED_CHARACTERS, prefix, symptoms};

use super::Record;
use crate::comments::Remark;
use crate::dates::Date;
use crate::dialect::Holds;
use crate::field::Field;
use crate::limits::{BODY_CHARACTERS, COMMENT_CHARACTERS, COMMENTS};
use crate::node::Node;
use crate::rich_text::{document_text, html_text};
use crate::syntax::Syntax;

impl<'r> Record<'r> {
    /// None if the export lacks it.
    pub fn body(&self) -> Option<String> {
        if self.dialect.table.first_comment_is_body
            && let Some(opening) = self.remarks(Field::Comments).first()
        {
            let text = opening.text().filter(|_| opening.is_numbered_first()).unwrap_or_default();
            return Some(cut(&self.plain(text.trim(), None)));
        }
        let values = self.dialect.all(Field::Body, self.node);
        let text = self.text(Field::Body);
        let document = values.iter().copied().find(|it| text.is_empty() && !it.children.is_empty());
        (!values.is_empty()).then(|| cut(&self.plain(text, document)))
    }

    /// People's public comments, with their times. None if the export lacks them.
    pub fn comments(&self) -> Option<Vec<(Option<Date>, String)>> {
        let remarks = self.remarks(Field::Comments);
        let is_body = |at: usize, it: &Remark| {
            self.dialect.table.first_comment_is_body && at == 0 && it.is_numbered_first()
        };
        let comment = |(_, remark): (usize, &Remark)| {
            let (text, document) = (remark.text()?, remark.text_node().filter(|it| !it.children.is_empty()));
            let text = self.plain(if self.syntax == Syntax::Csv { text.trim() } else { text }, document);
            (!text.trim().is_empty())
                .then(|| (remark.created(), prefix(&text, COMMENT_CHARACTERS).to_owned()))
        };
        let kept = remarks.iter().enumerate().filter(|(at, it)| !is_body(*at, it) && !it.is_automatic());
        (!remarks.is_empty()).then(|| kept.filter_map(comment).take(COMMENTS).collect())
    }

    /// The comments in a field, or the record if it is one itself.
    pub(super) fn remarks(&self, field: Field) -> Vec<Remark<'r>> {
        if self.dialect.table.holds == Holds::Comment {
            return vec![Remark::new(self.node)];
        }
        let nodes = self.dialect.all(field, self.node).into_iter().filter(|node| !Remark::is_count(node));
        if self.dialect.table.joins_comments && self.syntax == Syntax::Csv {
            return nodes.flat_map(Remark::all_in).collect();
        }
        nodes.map(Remark::new).collect()
    }

    /// Marked-up text, or a document in its place, as plain text.
    fn plain<'t>(&self, marked: &'t str, document: Option<&Node>) -> Cow<'t, str> {
        let (marked, table) = (prefix(marked, SEARCHED_CHARACTERS), self.dialect.table);
        // Azure DevOps and others put HTML into a table's cells.
        let is_html = self.syntax == Syntax::Csv && ["<div", "<p>"].iter().any(|tag| marked.starts_with(tag));
        let text = match document {
            Some(document) => {
                let mut text = String::new();
                document_text(document, &mut text);
                text.into()
            }
            None if table.is_rendered || (self.is_usual() && is_html) => html_text(marked),
            None if self.is_usual() => return marked.into(),
            None => table.markup.to_text(marked),
        };
        text.trim().replace("\r\n", "\n").into()
    }
}

/// A body within its limit: its start, and the symptoms of the rest.
fn cut(body: &str) -> String {
    if prefix(body, BODY_CHARACTERS) == body {
        return body.to_owned();
    }
    let symptoms: String = symptoms(body).into_iter().flat_map(|line| ["\n", line]).collect();
    prefix(body, BODY_CHARACTERS - symptoms.chars().count()).to_owned() + &symptoms
}
