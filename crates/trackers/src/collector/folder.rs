//! Decides which files of a folder, an archive or a workbook are exports.
//!
//! A backup also holds labels, releases and settings, which have titles as reports do. So a file of no
//! known tracker waits until all are seen, and is read only if none is likelier.

use super::Collector;
use crate::Error;
use crate::dialect::Holds;
use crate::field::Field;
use crate::node::{Name, Node};
use crate::record::Record;
use crate::syntax::{Source, Syntax};

/// How much a file looks like reports.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    #[default]
    None,
    /// It has only a `name` for a title, as a user and a project have.
    Named,
    Titled,
    /// It is a known tracker's.
    Tracker,
    /// It has an id, a title and no field that a report lacks, or says what is private.
    Certain,
}

#[derive(Default)]
pub struct Folder {
    waiting: Vec<(Likeness, Source)>,
    /// What a waiting file must reach.
    bar: Likeness,
    /// Why the first file that was passed over is no export.
    complaint: Option<Error>,
    has_files: bool,
}

impl Collector<'_> {
    /// Reads a folder's file at once if it is a known tracker's, and otherwise keeps it for later.
    pub fn offer(&mut self, folder: &mut Folder, source: Result<Source, Error>) -> Result<(), Error> {
        folder.has_files = true;
        let Err(error) = source.and_then(|source| self.weigh(folder, source)) else { return Ok(()) };
        let Some(file) = error.stray_file() else { return Err(error) };
        self.export.summary.passed_over.push(file.to_owned());
        folder.complaint.get_or_insert(error);
        Ok(())
    }

    fn weigh(&mut self, folder: &mut Folder, source: Source) -> Result<(), Error> {
        let (mut is_known, mut likeness) = (None, Likeness::None);
        let about = source.each_record(self.dialects, &mut |node, place| {
            let record = Record { dialect: self.dialects.of(&node), node: &node, syntax: source.syntax };
            likeness = likeness.max(self.likeness(&record));
            match *is_known.get_or_insert(!record.is_usual() || record.dialect.table.holds == Holds::Link) {
                true => self.read(node, source.syntax, place),
                false => Ok(()),
            }
        })?;
        if is_known == Some(true) {
            folder.bar = folder.bar.max(likeness.min(Likeness::Tracker));
            return self.end_file(source, about);
        }
        folder.bar = folder.bar.max(likeness.min(Likeness::Titled));
        folder.waiting.push((likeness, source));
        Ok(())
    }

    fn likeness(&self, record: &Record) -> Likeness {
        if !record.is_usual() {
            return Likeness::Tracker;
        }
        let children = &record.node.children;
        let is_title =
            |(name, _): &(Name, Node)| *name != Name::of("name") && self.dialects.title_names.contains(name);
        let is_mapped =
            self.options.mappings.iter().any(|it| it.field == Field::Title && it.is_in(record.node));
        let is_titled = record.has(Field::Title) && (is_mapped || children.iter().any(is_title));
        if record.has(Field::Title) && !is_titled {
            return Likeness::Named;
        }
        // A table's other columns are gone by now.
        let is_plain = is_titled
            && (record.syntax == Syntax::Csv || children.iter().all(|it| record.dialect.knows(it.0)));
        let is_report = record.has(Field::Id) && (is_plain || !record.private_by(self.options).is_empty());
        if is_report || record.has(Field::Notes) || record.was_imported() {
            Likeness::Certain
        } else if is_titled {
            Likeness::Titled
        } else {
            Likeness::None
        }
    }

    /// Reads the likeliest of the files that waited. Errors call the folder `file`.
    pub fn end_folder(&mut self, folder: Folder, file: &str) -> Result<(), Error> {
        if !folder.has_files {
            return Err(Error::NoExports { file: file.to_owned() });
        }
        if let Some(complaint) = folder.complaint.filter(|_| folder.bar == Likeness::None) {
            return Err(complaint);
        }
        for (likeness, source) in folder.waiting {
            if likeness >= folder.bar {
                self.add(source)?;
            } else {
                self.export.summary.passed_over.push(source.name().to_owned());
            }
        }
        Ok(())
    }
}
