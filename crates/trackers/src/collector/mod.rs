//! Joins the records of all files into one tracker's reports.

mod asides;
mod batch;
mod finish;
mod folder;
mod version;

use std::collections::HashMap;
use std::collections::btree_map::Entry;
use std::mem::take;

use dejabug_report::{Part, id_hash};

use crate::dialect::{Dialects, Holds};
use crate::field::Field;
use crate::node::{Name, Node};
use crate::record::Record;
use crate::report_file::Notes;
use crate::syntax::{About, Paging, Source, Syntax};
use crate::{Dropped, Error, Export, Mapping, Options, Place, Rule, Withholding};
use asides::Asides;
use batch::{Batch, Settled};
pub use folder::Folder;
use version::Version;

const NO_TITLE: &str = r#"there is no "title", "summary" or "subject"; name the field with --map title=NAME"#;

pub struct Collector<'o> {
    options: &'o Options,
    dialects: &'o Dialects,
    /// The records since the last were settled.
    batch: Batch,
    versions: Vec<Version>,
    position_of: HashMap<String, usize>,
    asides: Asides,
    /// Where the first file of links begins.
    first_link: Option<Place>,
    paging: Paging,
    /// The mappings whose names no record has had so far.
    unmet: Vec<&'o Mapping>,
    /// All but its reports.
    export: Export,
}

impl<'o> Collector<'o> {
    pub fn new(options: &'o Options, dialects: &'o Dialects) -> Self {
        Self {
            options,
            dialects,
            batch: Batch::default(),
            versions: Vec::new(),
            position_of: HashMap::new(),
            asides: Asides::default(),
            first_link: None,
            paging: Paging::default(),
            unmet: options.mappings.iter().filter(|it| !it.is_remembered).collect(),
            export: Export::default(),
        }
    }

    pub fn add(&mut self, source: Source) -> Result<(), Error> {
        let about =
            source.each_record(self.dialects, &mut |node, place| self.read(node, source.syntax, place))?;
        self.end_file(source, about)
    }

    fn end_file(&mut self, source: Source, about: About) -> Result<(), Error> {
        self.paging.join(about.paging);
        self.batch.date_order = about.date_order;
        self.batch.needs_privacy |= about.is_half_understood;
        if source.syntax == Syntax::Csv && self.batch.most_rows == Some(self.batch.rows) {
            self.export.is_partial = true;
            self.export.summary.cut_off_at = self.batch.most_rows;
        }
        self.settle(&source.into_name())
    }

    /// The export of a single JSON record.
    pub fn one(mut self, node: Node, place: Place) -> Result<Export, Error> {
        let file = place.file.clone();
        self.read(node, Syntax::Json, place)?;
        self.settle(&file)?;
        self.finish()
    }

    fn read(&mut self, mut node: Node, syntax: Syntax, place: Place) -> Result<(), Error> {
        node.hoist(Name::of("fields"));
        let record = &Record { dialect: self.dialects.of(&node), node: &node, syntax };
        let (table, summary) = (record.dialect.table, &mut self.export.summary);
        if table.holds == Holds::Report {
            summary.trackers.extend(Some(table.tracker).filter(|name| !name.is_empty()));
            summary.for_links = table.for_links;
        }
        if record.has(Field::Notes) {
            self.note(Notes::read(&node), &place)?;
            if !record.has(Field::Title) && !record.has(Field::Id) {
                return Ok(());
            }
        }
        self.unmet.retain(|mapping| !mapping.is_in(&node));
        // What is private is a report, even with no more than an id.
        if table.holds != Holds::Report
            && (table.holds != Holds::Link || record.private_by(self.options).is_empty())
        {
            if table.holds == Holds::Link {
                self.batch.first_link.get_or_insert(place);
            }
            self.asides.read(record, self.options.dates);
            return Ok(());
        }
        // A table without the column would publish what the last one withheld.
        if syntax == Syntax::Csv
            && let Some(lacking) = self.options.privacy_rules().find(|it| !it.is_in(&node))
        {
            return Err(place.error(lacking.complaint()));
        }
        self.batch.needs_privacy |= table.has_private_reports;
        self.batch.shows_privacy |= record.shows_privacy() || record.has_mapped_rules(self.options);
        (self.batch.rows, self.batch.most_rows) = (self.batch.rows + 1, table.most_rows);

        if let Some(reason) = self.exclusion(record) {
            *self.export.summary.dropped.entry(reason).or_default() += 1;
        } else {
            self.read_report(record, place)?;
        }
        Ok(())
    }

    fn note(&mut self, Notes { pulled, withheld, is_partial }: Notes, place: &Place) -> Result<(), Error> {
        if pulled.is_some() {
            self.settle(&place.file)?;
            self.batch.pulled = pulled;
        }
        self.export.is_partial |= is_partial;
        withheld.into_iter().for_each(|it| self.withhold(it));
        Ok(())
    }

    /// Why a record is not to become a report. If it is private, that is noted.
    fn exclusion(&mut self, record: &Record) -> Option<Dropped> {
        let mut rules = record.private_by(self.options);
        let reason = if record.says_yes(Field::PullRequest) {
            return Some(Dropped::PullRequest);
        } else if !rules.is_empty() {
            Dropped::Private
        } else if record.is_of_private_repository() && !self.options.private_repository {
            rules.insert(Rule::Tracker);
            Dropped::PrivateRepository
        } else {
            return record.is_note().then_some(Dropped::Untitled);
        };
        // An import leaves private reports out, so this mark was added by hand, at any later time.
        let updated = record.updated().filter(|_| !record.was_imported());
        self.batch.private.extend(record.id().map(|id| (id_hash(&id), rules, updated)));
        Some(reason)
    }

    fn read_report(&mut self, record: &Record, place: Place) -> Result<(), Error> {
        if !record.has(Field::Title) {
            return Err(place.error(NO_TITLE));
        }
        let is_named = || record.id().is_some() || (record.syntax == Syntax::Csv && record.has(Field::Id));
        let has_ids = *self.batch.has_ids.get_or_insert_with(is_named);
        let id = match record.id() {
            Some(id) if has_ids => id.into_owned(),
            None if !has_ids => {
                self.export.summary.numbered += 1;
                self.export.summary.numbered.to_string()
            }
            Some(_) => {
                return Err(
                    place.error(r#"it has an "id", and the first report has none; give each report one"#)
                );
            }
            None => return Err(place.error(r#"there is no "id"; give each report one"#)),
        };
        self.batch.is_report_file = record.is_usual() && (record.syntax == Syntax::Json || !has_ids);
        self.asides.undo(&id, record.last_time(Field::UndoneAt));
        self.batch.versions.push(Version::new(record, id, place, self.options)?);
        Ok(())
    }

    fn settle(&mut self, file: &str) -> Result<(), Error> {
        // Links have a file to themselves. Among reports, one is a report that lacks its title.
        if let Some(place) = self.batch.first_link.take() {
            if !self.batch.versions.is_empty() {
                return Err(place.error(NO_TITLE));
            }
            self.first_link.get_or_insert(place);
        }
        let is_report_file = self.batch.is_report_file;
        let Settled { versions, withheld, pull, dates_in_future } =
            take(&mut self.batch).settle(file, self.options)?;
        withheld.into_iter().for_each(|it| self.withhold(it));
        self.export.pulls.extend(pull);
        self.export.summary.dates_in_future += dates_in_future;
        self.position_of.reserve(versions.len());
        versions.into_iter().try_for_each(|version| self.keep(version, is_report_file))
    }

    fn withhold(&mut self, (id, withholding): (u64, Withholding)) {
        match self.export.withheld.entry(id) {
            Entry::Occupied(known) => known.into_mut().join(withholding),
            Entry::Vacant(new) => _ = new.insert(withholding),
        }
    }

    /// Of two versions of a report it keeps the one updated last, or else the one read last, with what
    /// only the other knows.
    fn keep(&mut self, mut version: Version, is_report_file: bool) -> Result<(), Error> {
        let at = *self.position_of.entry(version.report.id.clone()).or_insert(self.versions.len());
        let Some(kept) = self.versions.get_mut(at) else {
            self.versions.push(version);
            return Ok(());
        };
        let (old, new) = (&kept.report, &version.report);
        let same_page = old.url.as_ref().zip(new.url.as_ref()).map(|(old, new)| old == new);
        let same_time = old.created.zip(new.created).map(|(old, new)| old == new);
        let same_file = kept.place.file == version.place.file;
        // A tracker's pages may overlap, but a report file has each report once.
        if (same_file && is_report_file)
            || !same_page.unwrap_or(old.title == new.title || same_time.unwrap_or(!same_file))
        {
            return Err(Error::RepeatedId {
                id: version.report.id,
                first: kept.place.clone(),
                place: version.place,
            });
        }
        // Nothing tells which of the two is right, as where a row was copied and edited.
        if same_file && old.title != new.title && old.updated == new.updated {
            self.export.summary.renamed += 1;
            version.report.id = format!("{}-{}", new.id, version.place.number);
            return self.keep(version, is_report_file);
        }
        *self.export.summary.dropped.entry(Dropped::Repeated).or_default() += 1;
        if old.updated.zip(new.updated).is_none_or(|(old, new)| old <= new) {
            std::mem::swap(kept, &mut version);
        }
        if !kept.report.knows(Part::DuplicateOf) {
            kept.claims.append(&mut version.claims);
        }
        kept.report.fill_from(version.report);
        Ok(())
    }
}
