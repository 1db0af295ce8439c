//! Where a record says that its report stands.

use dejabug_report::Status;

use super::Record;
use crate::field::Field;
use crate::links::Basis;
use crate::node::Name;
use crate::status::{self, Signs, is_duplicates_label, is_version, is_yes};
use crate::{dates, language};

impl<'r> Record<'r> {
    pub(super) fn status(&self, id: &str, labels: &[String]) -> Option<Status> {
        let signs = Signs {
            state: self.word(Field::Status),
            category: self.word(Field::Category),
            resolution: self.word(Field::Resolution),
            is_closed: self.is_closed(),
            has_closing_date: self.words(Field::ClosedAt).any(is_yes),
            would_tell: !self.is_usual() || self.has(Field::Resolution) || self.has(Field::ClosedAt),
        };
        // Where a tracker has no resolution for it, a label or a link says that it is a duplicate.
        let is_marked = || {
            labels.iter().any(|label| is_duplicates_label(label))
                || self.own_claims(id).iter().any(|it| it.basis == Basis::Field && it.duplicate == id)
        };
        // GitHub's migration archive has no state, but only the time of closing.
        let is_unclosed = !self.is_usual() && !self.has(Field::Status) && self.has(Field::ClosedAt);
        signs.status().or(is_unclosed.then_some(Status::Open)).map(|it| match it {
            Status::Closed if !self.is_usual() && is_marked() => Status::Duplicate,
            Status::Closed if self.shows_fix() => Status::Fixed,
            other => other,
        })
    }

    /// Whether a closed report was fixed, though its state does not say so.
    fn shows_fix(&self) -> bool {
        if self.dialect.table.fixes_by_version {
            return self.version().is_some()
                && self.word(Field::Status).is_some_and(|it| language::means(it, "closed"));
        }
        // A pull request may be linked to an issue that was then closed as not planned.
        self.says_yes(Field::FixedBy)
            && self.word(Field::Resolution).is_none_or(|it| it.eq_ignore_ascii_case("completed"))
    }

    /// The first of the versions that have its fix, or are meant to.
    pub(super) fn version(&self) -> Option<&'r str> {
        self.list(Field::FixedIn).find(|it| is_version(it))
    }

    /// What the tracker says outright. Redmine's column "Closed" is a date, which a reopening leaves there.
    fn is_closed(&self) -> Option<bool> {
        let by_name = self.word(Field::ClosedStates).zip(self.word(Field::Status));
        (self.word(Field::IsClosed).filter(|it| dates::parse(it).is_none()).map(is_yes))
            .or(self.word(Field::IsOpen).map(|it| !is_yes(it)))
            .or(by_name.map(|(closed, state)| closed.split_whitespace().any(|it| it == state)))
    }

    /// Its state, if that is a site's own and only a closing date tells whether it is closed.
    pub fn own_state(&self) -> Option<Name> {
        let state = self.word(Field::Status).filter(|it| status::of_state(it).is_none())?;
        let is_told = self.is_closed().is_some() || self.has(Field::Resolution) || self.has(Field::Category);
        (!is_told).then(|| Name::of(state))
    }
}
