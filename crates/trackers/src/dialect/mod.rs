//! Tells which tracker a record is from, and finds its fields by that tracker's table.

mod table;
mod tables;

use std::collections::HashSet;

use strum::EnumCount;

use crate::Mapping;
use crate::field::Field;
use crate::node::{Name, Node, Path};
use table::USUAL;
pub use table::{Holds, Table};
use tables::TABLES;

/// A table, ready for use.
pub struct Dialect {
    pub table: &'static Table,
    /// The paths of each sign, with whether a record must have them or lack them.
    signs: Vec<Vec<(Path, bool)>>,
    paths: [Vec<Path>; Field::COUNT],
}

impl Dialect {
    fn new(table: &'static Table, mappings: &[Mapping]) -> Self {
        let mut paths: [Vec<Path>; Field::COUNT] = std::array::from_fn(|_| Vec::new());
        for &(field, names) in USUAL.fields.iter().chain(table.fields) {
            // No tracker's own name for it makes another sign of privacy void.
            if field != Field::Private {
                paths[field as usize].clear();
            }
            paths[field as usize].extend(names.split_whitespace().map(Path::parse));
        }
        let labels = USUAL.fields.iter().chain(table.fields).rfind(|it| it.0 == Field::Labels);
        paths[Field::OwnLabels as usize]
            .extend(labels.iter().flat_map(|it| it.1.split_whitespace()).map(Path::parse));

        // A remembered name comes before the usual ones, and a given one in their place.
        let field_of =
            |it: &Mapping| if it.field == Field::Private { Field::MappedPrivate } else { it.field };
        for mapping in mappings.iter().filter(|it| !it.is_remembered || it.name.is_empty()) {
            paths[field_of(mapping) as usize].clear();
        }
        for mapping in mappings.iter().rev() {
            paths[field_of(mapping) as usize].splice(..0, mapping.paths());
        }
        let part = |part: &str| (Path::parse(part.trim_start_matches('!')), !part.starts_with('!'));
        let signs = table.signs.iter().map(|sign| sign.split_whitespace().map(part).collect());
        Self { table, signs: signs.collect(), paths }
    }

    /// Every value of a field, by all its names.
    pub fn all<'n, 'a>(&self, field: Field, record: &'n Node<'a>) -> Vec<&'n Node<'a>> {
        let mut found = Vec::new();
        self.paths[field as usize].iter().for_each(|path| path.follow(record, &mut found));
        found
    }

    /// Whether a name at the top of a record leads to any field.
    pub fn knows(&self, name: Name) -> bool {
        self.paths.iter().flatten().any(|path| path.start() == name)
    }

    /// Whether a record has what would hold a field, such as a list of links of any kind.
    pub fn could_hold(&self, field: Field, record: &Node) -> bool {
        self.paths[field as usize].iter().any(|path| record.all(path.start()).next().is_some())
    }
}

/// The dialects of all trackers.
pub struct Dialects {
    all: Vec<Dialect>,
    /// The names at the top of a record that can hold a title...
    pub title_names: HashSet<Name>,
    /// ...and those that mean anything to a dialect.
    pub known_names: HashSet<Name>,
}

impl Dialects {
    pub fn new(mappings: &[Mapping]) -> Self {
        let all: Vec<_> = TABLES.iter().map(|table| Dialect::new(table, mappings)).collect();
        let titles = all.iter().flat_map(|it| &it.paths[Field::Title as usize]);
        let signs = all.iter().flat_map(|it| it.signs.iter().flatten()).map(|(path, _)| path);
        let paths = all.iter().flat_map(|it| it.paths.iter().flatten()).chain(signs);
        Self {
            title_names: titles.map(Path::start).collect(),
            known_names: paths.map(Path::start).collect(),
            all,
        }
    }

    pub fn of(&self, record: &Node) -> &Dialect {
        let has =
            |sign: &Vec<(Path, bool)>| sign.iter().all(|(path, is_wanted)| path.is_in(record) == *is_wanted);
        // A report has all that a row of links has, and more.
        let is_bare = |it: &Dialect| {
            it.could_hold(Field::Id, record)
                && ![Field::Title, Field::Body, Field::Status]
                    .into_iter()
                    .any(|field| it.could_hold(field, record))
        };
        let fits = |it: &&Dialect| it.signs.iter().any(has) && (it.table.holds != Holds::Link || is_bare(it));
        self.all.iter().find(fits).expect("the last table has an empty sign")
    }
}
