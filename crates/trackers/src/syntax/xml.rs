//! The XML of Jira, Bugzilla, Mantis and Excel. The parser knows no DTD, so nothing is ever loaded from outside.

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{CUT_SHORT, DEEPEST, Lines, Paging, Source, Visit};
use crate::Error;
use crate::node::{Name, Node};

/// The elements that lead to a record.
const RECORDS: [&[&str]; 4] = [
    &["rss", "channel", "item"],
    &["bugzilla", "bug"],
    &["mantis", "issue"],
    &["workbook", "worksheet", "table", "row"],
];

pub fn read(source: &Source, visit: Visit) -> Result<Paging, Error> {
    let text = &*source.text;
    let records = RECORDS.map(|path| path.iter().map(|name| Name::of(name)).collect::<Vec<_>>());
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    // Each open element, with its offset.
    let mut open: Vec<(Name, Node, usize)> = Vec::new();
    let (mut lines, mut paging) = (Lines::default(), Paging::default());
    loop {
        let offset = reader.buffer_position() as usize;
        let error = |cause: &dyn std::fmt::Display| {
            source.place("line", Lines::default().at(text, offset)).error(cause)
        };
        let mut append =
            |more: &str| open.last_mut().into_iter().for_each(|it| it.1.text.to_mut().push_str(more));
        match reader.read_event() {
            Ok(Event::Start(tag)) => {
                let name = Name::of(tag.local_name().as_ref());
                if open.is_empty() && records.iter().all(|path| path[0] != name) {
                    return Err(source.place("line", lines.at(text, offset)).unrecognised(
                        "this is neither Jira's XML nor Bugzilla's or Mantis's; export it as one of those, CSV or JSON",
                    ));
                }
                if open.len() == DEEPEST {
                    return Err(error(&format_args!(
                        "this is nested more than {DEEPEST} deep, which no export is"
                    )));
                }
                open.push((name, attributes(&tag).map_err(|cause| error(&cause))?, offset));
            }
            Ok(Event::End(_)) => {
                let is_record = records.iter().any(|path| path.iter().eq(open.iter().map(|it| &it.0)));
                let Some((name, mut node, start)) = open.pop() else { continue };
                if is_record {
                    node.children.extend(
                        open[0]
                            .1
                            .text_of(&["urlbase"])
                            .map(|site| (Name::of("urlbase"), Node::leaf(site.to_owned()))),
                    );
                    visit(node, source.place("line", lines.at(text, start)))?;
                } else if name == Name::of("issue") && open.len() == 2 {
                    // Jira's channel says in it how many issues the search found.
                    paging.note(&node);
                } else if let Some(parent) = open.last_mut() {
                    parent.1.children.push((name, node));
                }
            }
            Ok(Event::Text(more)) => append(&more),
            Ok(Event::CData(more)) => append(&more),
            Ok(Event::GeneralRef(entity)) => match (entity.resolve_char_ref(), resolve_xml_entity(&entity)) {
                (Ok(Some(character)), _) => append(character.encode_utf8(&mut [0; 4])),
                (_, Some(character)) => append(character),
                // Old Bugzillas write out control characters that XML forbids.
                (Err(_), _) => append(" "),
                _ => {
                    return Err(error(&format_args!(
                        "&{}; is not one of XML's own entities, and no DTD is read",
                        &*entity
                    )));
                }
            },
            Ok(Event::Eof) if open.is_empty() => return Ok(paging),
            Ok(Event::Eof) | Err(quick_xml::Error::Syntax(_)) => return Err(error(&CUT_SHORT)),
            Err(_) if !text[offset..].contains('>') => return Err(error(&CUT_SHORT)),
            Err(cause) => return Err(error(&cause)),
            Ok(_) => {}
        }
    }
}

fn attributes(tag: &BytesStart) -> quick_xml::Result<Node<'static>> {
    let mut node = Node::default();
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0)?.into_owned();
        node.children.push((Name::of(attribute.key.as_ref()), Node::leaf(value)));
    }
    Ok(node)
}
