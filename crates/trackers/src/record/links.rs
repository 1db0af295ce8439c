//! A record's id, and the links that it claims.

use std::borrow::Cow;

use dejabug_report::id_hash;

use super::{Record, last_part};
use crate::field::Field;
use crate::links::{self, Basis, Claim, Statement};
use crate::syntax::Syntax;

impl<'r> Record<'r> {
    pub fn id(&self) -> Option<Cow<'r, str>> {
        let id = self.word(Field::Id)?;
        Some(if id.contains('/') && !self.dialect.table.names_by_address {
            publishable(id)
        } else {
            self.id_in(id)
        })
    }

    /// The id of the report that a comment or an event is of.
    pub fn subject(&self) -> Option<String> {
        self.word(Field::Subject).map(|address| last_part(address).into_owned())
    }

    fn id_in<'t>(&self, text: &'t str) -> Cow<'t, str> {
        // A report file's ids are taken as they are.
        if self.is_usual() && self.syntax == Syntax::Json {
            return publishable(text);
        }
        let id = links::id_of(text, &self.words(Field::Home).collect::<Vec<_>>());
        if let Some(number) = whole_number(id) {
            return number.to_string().into();
        }
        publishable(if self.dialect.table.pads_ids { id.trim_start_matches('0') } else { id })
    }

    /// The links that it claims for the report `id`.
    pub fn claims(&self, id: &str) -> Vec<Claim> {
        let mut claims = self.own_claims(id);
        for remark in self.remarks(Field::Remarks).into_iter().filter(|it| it.may_mark_duplicates()) {
            for statement in remark.text().map(links::statements).unwrap_or_default() {
                let at = remark.created().and_then(|it| it.read_as(None));
                let is_hedged = matches!(statement, Statement::PerhapsDuplicateOf(_));
                claims.extend(self.claim(id, statement, Basis::Remark { at, is_hedged }));
            }
        }
        claims
    }

    /// Those of the tracker's own fields.
    pub(super) fn own_claims(&self, id: &str) -> Vec<Claim> {
        let basis = if self.dialect.table.links_run_either_way { Basis::EitherWay } else { Basis::Field };
        let statements = (self.list(Field::DuplicateOf).map(Statement::DuplicateOf))
            .chain(self.list(Field::DuplicatedBy).map(Statement::DuplicatedBy))
            .chain(self.list(Field::Relations).filter_map(links::relation));
        statements.filter_map(|statement| self.claim(id, statement, basis)).collect()
    }

    fn claim(&self, id: &str, statement: Statement, basis: Basis) -> Option<Claim> {
        let (duplicate, original) = match statement {
            Statement::DuplicateOf(other) | Statement::PerhapsDuplicateOf(other) => {
                (id.into(), self.id_in(other))
            }
            Statement::DuplicatedBy(other) => (self.id_in(other), id.into()),
        };
        (duplicate != original && !duplicate.is_empty() && !original.is_empty()).then(|| Claim {
            duplicate: duplicate.into_owned(),
            original: original.into_owned(),
            basis,
        })
    }
}

/// Dataframes write a column of ids with gaps as 4.0, and spreadsheets a long id as 1.5E+07.
fn whole_number(id: &str) -> Option<u64> {
    let number: f64 = id.parse().ok().filter(|_| id.ends_with(".0") || id.contains("E+"))?;
    (number.fract() == 0.0 && (0.0..1e15).contains(&number)).then_some(number as u64)
}

/// A bundle shows every id, so one with an e-mail address in it gives way to its hash.
fn publishable(id: &str) -> Cow<'_, str> {
    let is_domain = |text: &str| text.split('.').skip(1).any(|label| label.starts_with(char::is_alphabetic));
    match id.rsplit_once('@') {
        Some((name, domain)) if !name.is_empty() && is_domain(domain) => {
            format!("{:016x}", id_hash(id)).into()
        }
        _ => id.into(),
    }
}
