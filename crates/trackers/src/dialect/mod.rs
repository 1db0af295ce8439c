//! Tells which tracker a record is from, and finds its fields by that tracker's table.

mod tables;

use std::collections::HashSet;

use strum::EnumCount;

use crate::Mapping;
use crate::field::Field;
use crate::node::{Name, Node, Path};
pub use tables::Table;
use tables::{TABLES, USUAL};

/// A table, ready for use.
pub struct Dialect {
    pub table: &'static Table,
    signs: Vec<Vec<Name>>,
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
        let signs = table.signs.iter().map(|sign| sign.split_whitespace().map(Name::of).collect());
        Self { table, signs: signs.collect(), paths }
    }

    /// Every value of a field, by all its names.
    pub fn all<'n, 'a>(&self, field: Field, record: &'n Node<'a>) -> Vec<&'n Node<'a>> {
        let mut found = Vec::new();
        self.paths[field as usize].iter().for_each(|path| path.follow(record, &mut found));
        found
    }

    /// Whether a record has what would hold a field, such as a list of links of any kind.
    pub fn could_hold(&self, field: Field, record: &Node) -> bool {
        self.paths[field as usize].iter().any(|path| record.all(path.start()).next().is_some())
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
