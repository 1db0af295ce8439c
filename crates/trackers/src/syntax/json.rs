//! Any number of JSON values, each a record, an array of them at any depth, or a page around them.

use std::collections::HashSet;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{CUT_SHORT, DEEPEST, Lines, Paging, Source, Visit};
use crate::Error;
use crate::dialect::Dialects;
use crate::node::{Name, Node};

/// Where a page or a whole project has its reports...
const LISTS: [&str; 3] = ["issues", "bugs", "tickets"];
/// ...and where else the APIs put a page's records.
const WRAPPERS: [&str; 11] = [
    "items",
    "reports",
    "records",
    "results",
    "values",
    "issue",
    "data",
    "repository",
    "nodes",
    "edges",
    "node",
];
/// What a project says of all its reports. Each gets a copy.
const SHARED: [&str; 3] = ["closed_status_names", "visibility_level", "project_feature"];

pub fn read(source: &Source, dialects: &Dialects, visit: Visit) -> Result<Paging, Error> {
    let (text, pages) = (&*source.text, Pages::new(&dialects.title_names));
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Values>();
    let (mut lines, mut count, mut paging) = (Lines::default(), 0, Paging::default());
    loop {
        let start = text.len() - text[values.byte_offset()..].trim_start().len();
        let line = lines.at(text, start);
        let Some(value) = values.next() else { return Ok(paging) };
        let mut records = Vec::new();
        for (_, node) in value.map_err(|error| explain(&error, source))?.0 {
            pages.unwrap(node, &mut records, &mut paging);
        }
        let is_alone = records.len() == 1;
        for record in records {
            count += 1;
            let place = if is_alone { source.place("line", line) } else { source.place("record", count) };
            if record.children.is_empty() && !record.text.is_empty() {
                let cause = "this is not a JSON object, as a report must be";
                return Err(if count == 1 { place.unrecognised(cause) } else { place.error(cause) });
            }
            visit(record, place)?;
        }
    }
}

/// The names by which a page is told from a record.
struct Pages<'t> {
    titles: &'t HashSet<Name>,
    lists: [Name; LISTS.len()],
    wrappers: [Name; WRAPPERS.len()],
}

impl<'t> Pages<'t> {
    fn new(titles: &'t HashSet<Name>) -> Self {
        Self { titles, lists: LISTS.map(Name::of), wrappers: WRAPPERS.map(Name::of) }
    }

    fn holds_records(&self, (name, child): &(Name, Node)) -> bool {
        (self.lists.contains(name) || self.wrappers.contains(name)) && child.text.is_empty()
    }

    /// A project may have a name beside its list of reports.
    fn is_page(&self, node: &Node) -> bool {
        let has_list =
            || node.children.iter().any(|(name, it)| self.lists.contains(name) && !it.children.is_empty());
        let is_title = |(name, child): &(Name, Node)| {
            !child.text.is_empty() && self.titles.contains(name) && !(*name == Name::of("name") && has_list())
        };
        node.children.iter().any(|it| self.holds_records(it)) && !node.children.iter().any(is_title)
    }

    fn unwrap<'a>(&self, node: Node<'a>, records: &mut Vec<Node<'a>>, paging: &mut Paging) {
        if !self.is_page(&node) {
            return records.extend(Some(node).filter(|it| !it.children.is_empty() || !it.text.is_empty()));
        }
        paging.note(&node);
        let (first, names) = (records.len(), SHARED.map(Name::of));
        let (mut shared, [comments, issue]) = (Vec::new(), ["comments", "issue"].map(Name::of));
        for child in node.children {
            // Bitbucket lists the comments beside the reports.
            if self.holds_records(&child) || (child.0 == comments && child.1.all(issue).next().is_some()) {
                self.unwrap(child.1, records, paging);
            } else if names.contains(&child.0) {
                shared.push(child);
            }
        }
        records[first..].iter_mut().for_each(|record| record.children.extend_from_slice(&shared));
    }
}

fn explain(error: &serde_json::Error, source: &Source) -> Error {
    let cause = if error.is_eof() {
        CUT_SHORT.to_owned()
    } else if error.to_string().starts_with("recursion limit") {
        format!("this is nested more than {DEEPEST} deep, which no export is")
    } else {
        format!("this is not JSON from column {}; export the file again", error.column())
    };
    source.place("line", error.line()).error(cause)
}

/// What one JSON value holds: itself, or an array's members.
struct Values<'a>(Vec<(Name, Node<'a>)>);

impl<'a> serde::Deserialize<'a> for Values<'a> {
    fn deserialize<D: Deserializer<'a>>(json: D) -> Result<Self, D::Error> {
        let mut values = Vec::new();
        Append { name: Name::of(""), to: &mut values }.deserialize(json)?;
        Ok(Self(values))
    }
}

/// Reads a value as the children called `name`. Null and an empty array are one that is empty.
struct Append<'to, 'a> {
    name: Name,
    to: &'to mut Vec<(Name, Node<'a>)>,
}

impl<'a> Append<'_, 'a> {
    fn one<E>(self, node: Node<'a>) -> Result<(), E> {
        self.to.push((self.name, node));
        Ok(())
    }
}

impl<'a> DeserializeSeed<'a> for Append<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Append<'_, 'a> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.one(Node::default())
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.one(Node::leaf(if value { "true" } else { "false" }))
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.one(Node::leaf(value.to_string()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.one(Node::leaf(value.to_string()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.one(Node::leaf(value.to_string()))
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<(), E> {
        self.one(Node::leaf(text))
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.one(Node::leaf(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut members: A) -> Result<(), A::Error> {
        let before = self.to.len();
        while members.next_element_seed(Append { name: self.name, to: self.to })?.is_some() {}
        if self.to.len() == before { self.one(Node::default()) } else { Ok(()) }
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<(), A::Error> {
        #[derive(serde::Deserialize)]
        struct Key<'a>(#[serde(borrow)] std::borrow::Cow<'a, str>);

        let mut children = Vec::with_capacity(8);
        while let Some(Key(key)) = members.next_key()? {
            members.next_value_seed(Append { name: Name::of(&key), to: &mut children })?;
        }
        self.one(Node { children, ..Node::default() })
    }
}
