use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use crate::DateOrder;
use crate::field::Field;
use crate::node::{Name, Node, Path};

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

impl Options {
    /// The mappings that say which reports are private.
    pub fn privacy_rules(&self) -> impl Iterator<Item = &Mapping> {
        self.mappings.iter().filter(|it| it.privacy_rule().is_some())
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
    /// Whether it takes the place of `other`. Rules for privacy add up, so only one for the same name does.
    pub fn replaces(&self, other: &Self) -> bool {
        self.field == other.field && (self.field != Field::Private || other.is_privacy_rule(&self.name))
    }

    /// The name of its field, if it says which reports are private.
    pub fn privacy_rule(&self) -> Option<&str> {
        Some(&*self.name).filter(|name| self.field == Field::Private && !name.is_empty())
    }

    /// Whether it is the privacy rule with this name, however that is spelled.
    pub fn is_privacy_rule(&self, name: &str) -> bool {
        self.privacy_rule().is_some_and(|own| Name::of(own) == Name::of(name))
    }

    /// A column's name may have dots of its own, and in JSON they lead inwards.
    pub(crate) fn paths(&self) -> impl Iterator<Item = Path> {
        let nested = self.name.contains('.').then(|| Path::parse(&self.name));
        (!self.name.is_empty()).then(|| Path::child(&self.name)).into_iter().chain(nested)
    }

    pub(crate) fn find<'n, 'a>(&self, record: &'n Node<'a>) -> Vec<&'n Node<'a>> {
        let mut found = Vec::new();
        self.paths().for_each(|path| path.follow(record, &mut found));
        found
    }

    pub(crate) fn is_in(&self, record: &Node) -> bool {
        self.name.is_empty() || !self.find(record).is_empty()
    }

    pub(crate) fn complaint(&self) -> String {
        let advice = match self.privacy_rule() {
            Some(name) if self.is_remembered => {
                format!("export it too, or take the rule back with --forget-private {name:?}")
            }
            _ => "check its spelling, or export it too".to_owned(),
        };
        format!("there is no field {:?} for --map {self}; {advice}", self.name)
    }
}

impl fmt::Display for Mapping {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}={}", self.field, self.name)
    }
}

impl FromStr for Mapping {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mapping = text.split_once('=').and_then(|(field, name)| {
            let field =
                Field::MAPPABLE.into_iter().find(|known| field.eq_ignore_ascii_case(&known.to_string()))?;
            Some(Self { field, name: name.to_owned(), is_remembered: false })
        });
        mapping.ok_or_else(|| {
            format!(
                "write FIELD=NAME, where FIELD is one of {}",
                Field::MAPPABLE.map(|it| it.to_string()).join(", ")
            )
        })
    }
}
