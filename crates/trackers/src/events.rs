//! What `dejabug replay` plays: drafts to check and changes to the tracker, in the order of their time.

use std::path::Path;

use dejabug_report::{Draft, Part};

use crate::collector::Collector;
use crate::dialect::Dialects;
use crate::node::{Name, Node};
use crate::syntax::{Source, Syntax};
use crate::{Error, Export, Options, files};

/// One thing that happens on a tracker.
#[derive(Debug)]
pub enum Event {
    /// A draft is checked, and its result is printed under this id.
    Check(String, Draft),
    /// One report is added, changed or withheld.
    Update(Box<Export>),
}

/// Reads a file of `{"check": …}` and `{"update": …}` lines. A plain report is both, in that order.
pub fn read_events(path: &Path, options: &Options) -> Result<Vec<Event>, Error> {
    let source = Source::new(&path.display().to_string(), files::bytes_of(path)?)?;
    let dialects = Dialects::new(&options.mappings);
    let [check, update] = ["check", "update"].map(Name::of);
    let wrapper = |node: &Node| {
        let [(name, inner)] = &node.children[..] else { return None };
        Some(*name).filter(|name| [check, update].contains(name) && !inner.children.is_empty())
    };
    let mut events = Vec::new();

    if !has_any(&source, &dialects, |node| wrapper(node).is_some())? {
        // Read as one export, whose records may depend on each other.
        let mut collector = Collector::new(options, &dialects);
        collector.add(source)?;
        let Export { reports, withheld, .. } = collector.finish()?;
        events.push(Event::Update(Export { withheld, ..Export::default() }.into()));
        reports.into_iter().for_each(|report| push(&mut events, vec![report].into(), [true; 2]));
        return Ok(events);
    }
    source.each_record(&dialects, &mut |mut node, place| {
        let kind = wrapper(&node);
        if kind.is_some() {
            node = node.children.remove(0).1;
        }
        let export = Collector::new(options, &dialects).one(node, place)?;
        push(&mut events, export, [kind != Some(update), kind != Some(check)]);
        Ok(())
    })?;
    Ok(events)
}

fn has_any(source: &Source, dialects: &Dialects, holds: impl Fn(&Node) -> bool) -> Result<bool, Error> {
    let mut is_found = false;
    if source.syntax == Syntax::Json {
        source.each_record(dialects, &mut |node, _| {
            is_found |= holds(&node);
            Ok(())
        })?;
    }
    Ok(is_found)
}

fn push(events: &mut Vec<Event>, mut export: Export, [is_check, is_update]: [bool; 2]) {
    for report in &mut export.reports {
        // Its number may be that of a report in the bundle.
        if !report.knows(Part::Id) {
            report.id = format!("event-{}", events.len());
            report.unknown.retain(|&part| part != Part::Id);
        }
        events.extend(is_check.then(|| Event::Check(report.id.clone(), Draft::from(&*report))));
    }
    events.extend(is_update.then(|| Event::Update(export.into())));
}
