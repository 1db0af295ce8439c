//! A bundle's reports, unpacked so that they can change.

use std::collections::{HashMap, HashSet};

use dejabug_core::bundle::{self, Bundle, File, segment};
use dejabug_core::index::Entry;
use dejabug_core::ledger::{Drift, Ledger, Triage, hash};
use dejabug_core::{Model, Report, Status};
use jiff::SignedDuration;
use rayon::prelude::*;

use super::{Changes, News};
use crate::{Error, Progress, Result, encoded};

/// How far two exports may differ on a date, when one of them does not name its zone.
const ANY_ZONE: SignedDuration = SignedDuration::from_hours(26);
/// So many reports may have their dates changed by hand.
const FEWEST_REFILED: usize = 10;

pub struct Shelf {
    pub model: Model,
    /// Oldest first.
    segments: Vec<Segment>,
    drift: Drift,
}

struct Segment {
    /// None once an entry has changed.
    file: Option<File>,
    rows: Vec<(Entry, Triage)>,
}

impl Shelf {
    pub fn open(bundle: &Bundle) -> Result<Self> {
        let manifest = bundle.manifest();
        let ledger = manifest.read_ledger(&bundle.ledger.bytes)?;
        let entries = bundle.segments.par_iter().rev().map(|file| segment::open(&file.name, &file.bytes));
        let entries: Vec<Vec<Entry>> = entries.collect::<Result<_, _>>()?;
        let ids: Vec<&str> = entries.iter().flatten().map(|entry| entry.id.as_str()).collect();
        if ids.len() != ledger.statuses.len() {
            return Err(manifest.mismatch().into());
        }
        let mut triage = ledger.triage(&ids).into_iter();
        let segment = |(entries, file): (Vec<Entry>, &File)| Segment {
            file: Some(file.clone()),
            rows: entries.into_iter().zip(&mut triage).collect(),
        };
        Ok(Self {
            model: bundle::model::open(&bundle.model.name, &bundle.model.bytes)?,
            segments: entries.into_iter().zip(bundle.segments.iter().rev()).map(segment).collect(),
            drift: ledger.drift,
        })
    }

    pub fn apply(&mut self, news: News, progress: &dyn Progress) -> Result<Changes> {
        self.ensure_same_tracker(news)?;
        let mut changes = self.remove(news);
        let mut unseen: HashMap<&str, &Report> = news.reports.iter().map(|it| (it.id.as_str(), it)).collect();
        let mut known: Vec<(&mut Entry, &Report, usize)> = Vec::new();
        for (number, segment) in self.segments.iter_mut().enumerate() {
            for (entry, triage) in &mut segment.rows {
                let Some(report) = unseen.remove(entry.id.as_str()) else { continue };
                // An export that shows a report as a duplicate need not show of which.
                let is_silent = report.duplicate_of.is_empty() && report.status == Some(Status::Duplicate);
                let now = if is_silent { triage.with_status(report.status) } else { report.into() };
                changes.triaged += usize::from(std::mem::replace(triage, now) != *triage);
                known.push((entry, report, number));
            }
        }

        let reader = &self.model.reader;
        let edited: Vec<_> =
            known.into_par_iter().filter(|(entry, report, _)| !entry.is_of(report, reader)).collect();
        let reports: Vec<&Report> = edited.iter().map(|it| it.1).collect();
        let mut touched = Vec::new();
        for ((entry, _, number), new) in
            edited.into_iter().zip(encoded::entries(&reports, &self.model, progress)?)
        {
            let old = std::mem::replace(entry, new);
            (entry.url, entry.created) = (entry.url.take().or(old.url), entry.created.or(old.created));
            touched.push(number);
        }
        touched.iter().for_each(|&number| self.segments[number].file = None);
        changes.edited = touched.len();

        // What training left out for the budget is not new: that is, what is resolved and older than
        // the newest report that both sides have.
        let newest_known = news.reports.iter().rposition(|it| !unseen.contains_key(it.id.as_str()));
        let was_left_out = |at: usize, report: &Report| {
            self.drift.left_out > 0
                && newest_known.is_some_and(|known| at < known)
                && report.status != Some(Status::Open)
        };
        let new = news
            .reports
            .iter()
            .enumerate()
            .filter(|&(at, it)| unseen.contains_key(it.id.as_str()) && !was_left_out(at, it));
        let new: Vec<&Report> = new.map(|(_, report)| report).collect();
        for (entry, &report) in encoded::entries(&new, &self.model, progress)?.into_iter().zip(&new) {
            self.insert(entry, report.into());
        }
        changes.added = new.len();
        self.drift.added += changes.added;
        self.drift.removed += changes.removed;
        Ok(changes)
    }

    /// Another tracker's export would replace the reports whose numbers it shares, or remove the rest.
    fn ensure_same_tracker(&self, news: News) -> Result<()> {
        let filed: HashMap<&String, _> = news.reports.iter().map(|it| (&it.id, it.created)).collect();
        let known: Vec<_> =
            self.entries().filter_map(|entry| Some(entry.created.zip(*filed.get(&entry.id)?))).collect();
        let refiled =
            known.iter().flatten().filter(|(then, now)| now.duration_since(*then).abs() > ANY_ZONE).count();
        let reports = self.entries().count();
        if news.is_whole && 2 * (known.len() + news.withheld.len()) < reports {
            Err(Error::AnotherTracker(format!(
                "has only {} of the bundle's {reports} reports, and is given as whole",
                known.len()
            )))
        } else if refiled > FEWEST_REFILED.max(known.len() / 2) {
            Err(Error::AnotherTracker(format!("has other dates for {refiled} of the bundle's ids")))
        } else {
            Ok(())
        }
    }

    fn remove(&mut self, News { reports, withheld, is_whole }: News) -> Changes {
        let mentioned: HashSet<&String> = reports.iter().map(|it| &it.id).collect();
        let withheld: HashSet<&u64> = withheld.iter().collect();
        let mut changes = Changes::default();
        for Segment { file, rows } in &mut self.segments {
            rows.retain(|(Entry { id, .. }, _)| {
                let is_gone = withheld.contains(&hash(id)) || (is_whole && !mentioned.contains(id));
                changes.removed += usize::from(is_gone);
                changes.unmentioned += usize::from(!is_gone && !mentioned.contains(id));
                file.take_if(|_| is_gone);
                !is_gone
            });
        }
        changes
    }

    /// Puts a report behind the last one that is not known to be newer.
    fn insert(&mut self, entry: Entry, triage: Triage) {
        let is_newer =
            |(other, _): &(Entry, Triage)| entry.created.is_some() && other.created > entry.created;
        let number =
            self.segments.iter().rposition(|it| it.rows.first().is_none_or(|first| !is_newer(first)));
        let Segment { file, rows } = &mut self.segments[number.unwrap_or(0)];
        rows.insert(rows.iter().rposition(|row| !is_newer(row)).map_or(0, |at| at + 1), (entry, triage));
        *file = None;
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.segments.iter().flat_map(|segment| &segment.rows).map(|(entry, _)| entry)
    }

    pub fn ledger(&self) -> Ledger {
        let rows = self.segments.iter().flat_map(|segment| &segment.rows);
        let (ids, triage): (Vec<&str>, Vec<Triage>) =
            rows.map(|(entry, triage)| (entry.id.as_str(), triage.clone())).unzip();
        Ledger::new(&ids, &triage, self.drift)
    }

    /// The segments' files, oldest first. There is always one.
    pub fn into_files(self) -> Vec<File> {
        let newest = self.segments.len() - 1;
        let files = |(number, Segment { file, rows }): (usize, Segment)| {
            let entries: Vec<Entry> = rows.into_iter().map(|(entry, _)| entry).collect();
            match file {
                Some(file) if !entries.is_empty() => vec![file],
                _ if number == newest => segment::cut(&entries).into_iter().map(segment::seal).collect(),
                // An older segment is not split for a few latecomers.
                _ => entries.chunks(2 * segment::REPORTS).map(segment::seal).collect(),
            }
        };
        let files: Vec<File> = self.segments.into_par_iter().enumerate().flat_map_iter(files).collect();
        if files.is_empty() { vec![segment::seal(&[])] } else { files }
    }
}
