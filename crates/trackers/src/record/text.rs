//! A record's body and comments, as text.

use dejabug_report::prefix;

use super::Record;
use crate::comments::Remark;
use crate::dates::Date;
use crate::field::Field;
use crate::limits::{BODY_CHARACTERS, COMMENT_CHARACTERS, COMMENTS};
use crate::markup::{Markup, document_text};
use crate::node::Node;
use crate::syntax::Syntax;

impl<'r> Record<'r> {
    /// None if the export lacks it.
    pub fn body(&self) -> Option<String> {
        if self.dialect.table.first_comment_is_body
            && let Some(&opening) = self.comment_nodes().first()
        {
            let opening = Remark::new(opening);
            let text = opening.text().filter(|_| opening.is_numbered_first()).unwrap_or_default();
            return Some(self.plain(text.trim(), None, BODY_CHARACTERS));
        }
        let values = self.dialect.all(Field::Body, self.node);
        let document = values.iter().copied().find(|it| !it.children.is_empty());
        (!values.is_empty()).then(|| self.plain(self.text(Field::Body), document, BODY_CHARACTERS))
    }

    /// People's public comments, with their times. None if the export lacks them.
    pub fn comments(&self) -> Option<Vec<(Option<Date>, String)>> {
        let nodes = if self.has(Field::CommentOn) { vec![self.node] } else { self.comment_nodes() };
        let remarks = nodes.iter().map(|node| Remark::new(node)).enumerate();
        let is_body = |at: usize, it: &Remark| {
            self.dialect.table.first_comment_is_body && at == 0 && it.is_numbered_first()
        };
        let comment = |(_, remark): (usize, Remark)| {
            let (text, document) = (remark.text()?, remark.text_node().filter(|it| !it.children.is_empty()));
            let text = self.plain(
                if self.syntax == Syntax::Csv { text.trim() } else { text },
                document,
                COMMENT_CHARACTERS,
            );
            (!text.trim().is_empty()).then(|| (remark.created(), text))
        };
        let kept = remarks.filter(|(at, it)| !is_body(*at, it) && !it.is_automatic());
        (!nodes.is_empty()).then(|| kept.filter_map(comment).take(COMMENTS).collect())
    }

    fn comment_nodes(&self) -> Vec<&'r Node<'r>> {
        let mut nodes = self.dialect.all(Field::Comments, self.node);
        nodes.retain(|node| !Remark::is_count(node));
        nodes
    }

    /// Marked-up text, or a document in its place, as plain text of at most so many characters.
    fn plain(&self, marked: &str, document: Option<&Node>, characters: usize) -> String {
        let mut text = String::new();
        // Azure DevOps and others put HTML into a table's cells.
        let is_html = self.syntax == Syntax::Csv && ["<div", "<p>"].iter().any(|tag| marked.starts_with(tag));
        let (marked, markup) = match document {
            Some(document) => {
                document_text(document, &mut text);
                (&*text, Markup::Plain)
            }
            None if self.is_usual() && is_html => (marked, Markup::Html),
            None if self.is_usual() => return prefix(marked, characters).to_owned(),
            None => (marked, self.dialect.table.markup),
        };
        prefix(markup.to_text(prefix(marked, 2 * characters)).trim(), characters).replace("\r\n", "\n")
    }
}
