//! Joins the records of all files into one tracker's reports.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use dejabug_core::Report;
use dejabug_core::ledger::hash;
use jiff::Timestamp;

use crate::dates::Date;
use crate::dialect::{Dialects, Field};
use crate::links::{self, Claim};
use crate::node::{Name, Node};
use crate::record::Record;
use crate::syntax::{Source, Syntax};
use crate::{DateOrder, Dropped, Error, Export, Mapping, Options, Place, Summary};

/// A report as one record has it.
struct Version {
    report: Report,
    claims: Vec<Claim>,
    place: Place,
    created: Option<Date>,
    updated: Option<Timestamp>,
}

/// The records of one file.
#[derive(Default)]
struct Part {
    versions: Vec<Version>,
    has_ids: Option<bool>,
    is_report_file: bool,
    pulled: Option<usize>,
}

pub struct Collector<'o> {
    options: &'o Options,
    dialects: Arc<Dialects>,
    versions: Vec<Version>,
    position_of: HashMap<String, usize>,
    /// Those of comments that came apart from their reports.
    claims: Vec<Claim>,
    withheld: BTreeSet<u64>,
    is_whole: bool,
    /// The mappings whose names no record has had so far.
    unmet: Vec<&'o Mapping>,
    summary: Summary,
}

impl<'o> Collector<'o> {
    pub fn new(options: &'o Options) -> Self {
        Self {
            options,
            dialects: Dialects::new(&options.mappings).into(),
            versions: Vec::new(),
            position_of: HashMap::new(),
            claims: Vec::new(),
            withheld: BTreeSet::new(),
            is_whole: true,
            unmet: options.mappings.iter().filter(|it| !it.is_remembered).collect(),
            summary: Summary::default(),
        }
    }

    pub fn add(&mut self, file: &str, bytes: Vec<u8>) -> Result<(), Error> {
        let (source, dialects, mut part) =
            (Source::new(file, bytes)?, self.dialects.clone(), Part::default());
        let fields = Name::of("fields");
        source.each_record(&dialects, &mut |mut node: Node, place| {
            node.hoist(fields);
            self.read(
                &Record { dialect: dialects.of(&node), node: &node, syntax: source.syntax },
                place,
                &mut part,
            )
        })?;
        drop(source);
        let found = part.versions.len();
        if let Some(pulled) = part.pulled.filter(|&pulled| found < pulled) {
            return Err(Error::Incomplete { file: file.to_owned(), found, pulled });
        }
        self.is_whole &= part.pulled == Some(found);

        settle_dates(&mut part.versions, self.options.dates)?;
        // Trackers list the newest first, and without dates only the ids tell.
        let is_only_numbered =
            |it: &Version| it.created.is_none() && it.report.id.ends_with(char::is_numeric);
        if !part.is_report_file && part.versions.iter().all(is_only_numbered) {
            part.versions
                .sort_by(|a, b| (a.report.id.len(), &a.report.id).cmp(&(b.report.id.len(), &b.report.id)));
        }
        self.position_of.reserve(part.versions.len());
        part.versions.into_iter().try_for_each(|version| self.keep(version, part.is_report_file))
    }

    fn read(&mut self, record: &Record, place: Place, part: &mut Part) -> Result<(), Error> {
        let table = record.dialect.table;
        self.summary.trackers.extend(Some(table.tracker).filter(|name| !name.is_empty()));
        self.summary.for_links = table.for_links;
        self.withheld.extend(record.words(Field::Withheld).filter_map(|it| u64::from_str_radix(it, 16).ok()));
        self.unmet.retain(|mapping| !mapping.is_in(record.node));
        // A table without the column would publish what the last one withheld.
        let is_private_column = |it: &&Mapping| it.field == Field::Private && record.syntax == Syntax::Csv;
        if let Some(lacking) =
            self.options.mappings.iter().filter(is_private_column).find(|it| !it.is_in(record.node))
        {
            return Err(place.error(lacking.complaint()));
        }
        if let Some(address) = record.word(Field::RemarkOn) {
            self.claims.extend(record.claims(address.rsplit('/').next().unwrap_or(address)));
            return Ok(());
        }
        if let Some(reason) = record.exclusion(self.options) {
            *self.summary.dropped.entry(reason).or_default() += 1;
            if matches!(reason, Dropped::Private | Dropped::PrivateRepository) {
                self.withheld.extend(record.id().map(hash));
            }
            return Ok(());
        }
        if !record.has(Field::Title) {
            if record.has(Field::Withheld) {
                return Ok(());
            }
            return Err(place.error(
                r#"there is no "title", "summary" or "subject"; name the field with --map title=NAME"#,
            ));
        }
        let has_ids = *part.has_ids.get_or_insert_with(|| record.has(Field::Id));
        let id = match record.id() {
            Some(id) if has_ids => id.to_owned(),
            None if !has_ids => {
                self.summary.numbered += 1;
                self.summary.numbered.to_string()
            }
            Some(_) => {
                return Err(
                    place.error(r#"it has an "id", and the first report has none; give each report one"#)
                );
            }
            None => return Err(place.error(r#"there is no "id"; give each report one"#)),
        };
        part.is_report_file = table.tracker.is_empty() && (record.syntax == Syntax::Json || !has_ids);
        part.pulled = part.pulled.or_else(|| record.word(Field::PulledCount)?.parse().ok());
        part.versions.push(Version {
            created: record.date(Field::Created).map_err(|cause| place.error(cause))?,
            updated: record.date(Field::Updated).ok().flatten().and_then(|it| it.read_as(None)),
            claims: record.claims(&id),
            report: record.report(id, self.options),
            place,
        });
        Ok(())
    }

    /// Of two versions of a report it keeps the one updated last, or else the one read last.
    fn keep(&mut self, mut version: Version, is_report_file: bool) -> Result<(), Error> {
        let at = *self.position_of.entry(version.report.id.clone()).or_insert(self.versions.len());
        let Some(first) = self.versions.get_mut(at) else {
            self.versions.push(version);
            return Ok(());
        };
        let (old, new) = (&first.report, &version.report);
        let same_page = old.url.as_ref().zip(new.url.as_ref()).map(|(old, new)| old == new);
        let same_time = old.created.zip(new.created).map(|(old, new)| old == new);
        let same_file = first.place.file == version.place.file;
        // A tracker's pages may overlap, but a report file has each report once.
        if (same_file && is_report_file)
            || !same_page.unwrap_or(old.title == new.title || same_time.unwrap_or(!same_file))
        {
            return Err(Error::RepeatedId {
                id: version.report.id,
                first: first.place.clone(),
                place: version.place,
            });
        }
        // Nothing tells which of the two is right, as where a row was copied and edited.
        if same_file && old.title != new.title && first.updated == version.updated {
            self.summary.renamed += 1;
            version.report.id = format!("{}-{}", new.id, version.place.number);
            return self.keep(version, is_report_file);
        }
        *self.summary.dropped.entry(Dropped::Repeated).or_default() += 1;
        if first.updated.zip(version.updated).is_none_or(|(old, new)| old <= new) {
            *first = version;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Export, Error> {
        if let Some(mapping) = self.unmet.first() {
            return Err(Error::Unmapped(mapping.complaint()));
        }
        let mut reports = Vec::with_capacity(self.versions.len());
        for version in self.versions {
            self.claims.extend(version.claims);
            reports.push(version.report);
        }
        links::settle(&mut reports, &self.position_of, &self.claims);
        // A report that is private in one export is private, whatever another says.
        reports.retain(|report| !self.withheld.contains(&hash(&report.id)));

        let targets = reports.iter().flat_map(|report| &report.duplicate_of);
        let links = targets
            .clone()
            .filter(|&id| self.position_of.contains_key(id) && !self.withheld.contains(&hash(id)))
            .count();
        let summary =
            Summary { reports: reports.len(), links, outside_links: targets.count() - links, ..self.summary };
        Ok(Export { reports, withheld: Vec::from_iter(self.withheld), is_whole: self.is_whole, summary })
    }
}

/// Reads a file's dates in the order that the user gave, or else that one of them shows.
fn settle_dates(versions: &mut [Version], given: Option<DateOrder>) -> Result<(), Error> {
    let order = given.or_else(|| versions.iter().find_map(|it| it.created?.order()));
    for Version { report, created, place, .. } in versions {
        let unclear = || {
            place.error(match order {
                None => "its date is ambiguous, as 01/02/2024 is; say --dates dmy for the day first, or --dates mdy for the month",
                Some(_) => "its date has day and month in another order than the rest; write dates as 2024-03-01",
            })
        };
        report.created = created.map(|date| date.read_as(order).ok_or_else(unclear)).transpose()?;
    }
    Ok(())
}
