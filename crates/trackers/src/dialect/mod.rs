//! Tells which tracker a record is from, and finds its fields by that tracker's table.

mod tables;

use std::collections::HashSet;

use crate::Mapping;
use crate::node::{Name, Node, Path};
pub use tables::Table;
use tables::{TABLES, USUAL};

/// What a record can say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Id,
    Title,
    Body,
    /// Comments of which the first is the body.
    Opening,
    Created,
    Updated,
    Labels,
    Url,
    /// An address from which the site's can be cut.
    Site,
    /// Addresses of the report, by which a link is known to stay in its project.
    Home,

    State,
    /// Jira's grouping of a site's own states.
    Category,
    Resolution,
    IsOpen,
    IsClosed,
    ClosedAt,

    DuplicateOf,
    DuplicatedBy,
    /// Comments, which may say "Duplicate of #4".
    Remarks,
    /// The record is itself such a comment, on this report.
    RemarkOn,

    PullRequest,
    Private,
    PrivateRepository,
    /// The hashed ids of the private reports that an import left out.
    Withheld,
    /// How many reports a pull wrote.
    PulledCount,
}

const FIELDS: usize = Field::PulledCount as usize + 1;

/// A table, ready for use.
pub struct Dialect {
    pub table: &'static Table,
    signs: Vec<Vec<Name>>,
    paths: [Vec<Path>; FIELDS],
}

impl Dialect {
    fn new(table: &'static Table, mappings: &[Mapping]) -> Self {
        let mut paths: [Vec<Path>; FIELDS] = Default::default();
        for &(field, names) in USUAL.fields.iter().chain(table.fields) {
            // No tracker's own name for it makes another sign of privacy void.
            if field != Field::Private {
                paths[field as usize].clear();
            }
            paths[field as usize].extend(names.split_whitespace().map(Path::parse));
        }
        // A remembered name comes before the usual ones, and a given one in their place.
        for mapping in mappings
            .iter()
            .filter(|it| it.field != Field::Private && (!it.is_remembered || it.name.is_empty()))
        {
            paths[mapping.field as usize].clear();
        }
        for mapping in mappings.iter().rev() {
            paths[mapping.field as usize].splice(..0, mapping.paths());
        }
        let signs = table.signs.iter().map(|sign| sign.split_whitespace().map(Name::of).collect());
        Self { table, signs: signs.collect(), paths }
    }

    /// Every value of a field, by all its names.
    pub fn all<'n, 'a>(&self, field: Field, record: &'n Node<'a>) -> Vec<&'n Node<'a>> {
        let mut found = Vec::new();
        self.paths[field as usize].iter().for_each(|path| path.follow(record, &mut found));
        found
    }
}

/// The dialects of all trackers.
pub struct Dialects(Vec<Dialect>);

impl Dialects {
    pub fn new(mappings: &[Mapping]) -> Self {
        Self(TABLES.iter().map(|table| Dialect::new(table, mappings)).collect())
    }

    pub fn of(&self, record: &Node) -> &Dialect {
        let has = |sign: &Vec<Name>| sign.iter().all(|&name| record.all(name).next().is_some());
        self.0.iter().find(|it| it.signs.iter().any(has)).expect("the last table has an empty sign")
    }

    /// The names at the top of a record that can hold a title.
    pub fn title_names(&self) -> HashSet<Name> {
        self.0.iter().flat_map(|it| &it.paths[Field::Title as usize]).map(Path::start).collect()
    }

    /// The names at the top of a record that mean anything to a dialect.
    pub fn known_names(&self) -> HashSet<Name> {
        let paths = self.0.iter().flat_map(|it| it.paths.iter().flatten()).map(Path::start);
        paths.chain(self.0.iter().flat_map(|it| it.signs.concat())).collect()
    }
}
