//! What a record says about who may see it.

use std::collections::BTreeSet;

use super::Record;
use crate::field::Field;
use crate::node::Node;
use crate::status::{hides, is_yes};
use crate::syntax::Syntax;
use crate::{Mapping, Options, Rule};

impl Record<'_> {
    /// The rules by which it is private, if any.
    pub fn private_by(&self, options: &Options) -> BTreeSet<Rule> {
        let mut labels =
            [Field::OwnLabels, Field::Labels, Field::Component].into_iter().flat_map(|it| self.labels(it));
        let mapped = options.privacy_rules().filter(|rule| self.any_says_yes(&rule.find(self.node)));
        let own = if self.is_usual() { Rule::Marked } else { Rule::Tracker };
        let is_hidden = self.dialect.all(Field::ViewState, self.node).into_iter().any(hides);
        (mapped.map(|rule| Rule::Mapped(rule.name.clone())))
            .chain((is_hidden || self.says_yes(Field::Private)).then_some(own))
            .chain(labels.any(|it| it.eq_ignore_ascii_case("confidential")).then_some(Rule::Label))
            .collect()
    }

    /// Whether it has its tracker's field for privacy. XML leaves that out of the public reports.
    pub fn shows_privacy(&self) -> bool {
        match self.syntax {
            Syntax::Xml => true,
            // A program writes null for what it does not know, and Jira for no security level.
            Syntax::Json if self.is_usual() => self.word(Field::Private).is_some(),
            _ => self.has(Field::Private) || self.has(Field::ViewState),
        }
    }

    /// Whether there are fields mapped to `private`, and it has them all, or had them when it was imported.
    pub fn has_mapped_rules(&self, options: &Options) -> bool {
        let has = |rule: &Mapping| {
            rule.is_in(self.node) || self.words(Field::PrivacyFields).any(|it| rule.is_privacy_rule(it))
        };
        options.privacy_rules().next().is_some() && options.privacy_rules().all(has)
    }

    /// Whether `import` wrote it.
    pub fn was_imported(&self) -> bool {
        self.has(Field::PrivacyFields)
    }

    /// Whether its tracker says so. A report file that says so was pulled or imported on request.
    pub fn is_of_private_repository(&self) -> bool {
        !self.is_usual() && self.has_private_project()
    }

    pub(super) fn has_private_project(&self) -> bool {
        const EVERYONE: u8 = 20;
        self.says_yes(Field::PrivateRepository)
            || self.words(Field::AccessLevel).any(|level| !level.parse().is_ok_and(|it: u8| it >= EVERYONE))
    }

    pub fn says_yes(&self, field: Field) -> bool {
        self.any_says_yes(&self.dialect.all(field, self.node))
    }

    fn any_says_yes(&self, values: &[&Node]) -> bool {
        values
            .iter()
            .any(|it| !it.children.is_empty() || (!self.is_blank(it.text.trim()) && is_yes(it.text.trim())))
    }
}
