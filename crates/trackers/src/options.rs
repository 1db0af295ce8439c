use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use crate::dialect::Field;
use crate::node::{Node, Path};

/// How to read exports.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Fields that have an unusual name in the export.
    pub mappings: Vec<Mapping>,
    /// The address of a report's page, with `{id}` for its id. It overrides the export's.
    pub url: Option<String>,
    /// How to read a date such as 01/02/2024, where no other date of the file tells.
    pub dates: Option<DateOrder>,
    /// Whether to read a repository or project that is private as a whole.
    pub private_repository: bool,
    /// The canonical path of the file that is being written, which is no export of its folder.
    pub output: Option<PathBuf>,
}

/// Which of a date's first two numbers is the day.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DateOrder {
    /// 31/01/2024
    DayFirst,
    /// 01/31/2024
    MonthFirst,
}

impl fmt::Display for DateOrder {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(if *self == Self::DayFirst { "dmy" } else { "mdy" })
    }
}

impl FromStr for DateOrder {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "dmy" => Ok(Self::DayFirst),
            "mdy" => Ok(Self::MonthFirst),
            _ => Err("write dmy for the day first, or mdy for the month first"),
        }
    }
}

/// A field of a report and its name in the export, written as `title=Headline`.
#[derive(Clone, Debug)]
pub struct Mapping {
    pub(crate) field: Field,
    pub(crate) name: String,
    /// Whether it was given for an earlier export, so that this one need not have the name.
    pub is_remembered: bool,
}

impl Mapping {
    /// Whether both are for the same field.
    pub fn rivals(&self, other: &Self) -> bool {
        self.field == other.field
    }

    /// A column's name may have dots of its own, and in JSON they lead inwards.
    pub(crate) fn paths(&self) -> impl Iterator<Item = Path> {
        let nested = self.name.contains('.').then(|| Path::parse(&self.name));
        (!self.name.is_empty()).then(|| Path::child(&self.name)).into_iter().chain(nested)
    }

    pub(crate) fn is_in(&self, record: &Node) -> bool {
        let mut found = Vec::new();
        self.paths().for_each(|path| path.follow(record, &mut found));
        self.name.is_empty() || !found.is_empty()
    }

    pub(crate) fn complaint(&self) -> String {
        format!("there is no field {:?} for --map {self}; check its spelling, or export it too", self.name)
    }
}

impl fmt::Display for Mapping {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}={}", MAPPABLE.iter().find(|it| it.1 == self.field).map_or("", |it| it.0), self.name)
    }
}

const MAPPABLE: [(&str, Field); 10] = [
    ("id", Field::Id),
    ("title", Field::Title),
    ("body", Field::Body),
    ("created", Field::Created),
    ("status", Field::State),
    ("resolution", Field::Resolution),
    ("duplicate_of", Field::DuplicateOf),
    ("labels", Field::Labels),
    ("url", Field::Url),
    ("private", Field::Private),
];

impl FromStr for Mapping {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mapping = text.split_once('=').and_then(|(field, name)| {
            let &(_, field) = MAPPABLE.iter().find(|known| field.eq_ignore_ascii_case(known.0))?;
            Some(Self { field, name: name.to_owned(), is_remembered: false })
        });
        mapping.ok_or_else(|| {
            format!("write FIELD=NAME, where FIELD is one of {}", MAPPABLE.map(|it| it.0).join(", "))
        })
    }
}
