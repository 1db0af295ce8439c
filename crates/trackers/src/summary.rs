use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// Why a record did not become a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dropped {
    /// GitHub lists them among the issues.
    PullRequest,
    /// It is confidential, restricted, or was hidden from the exporter.
    Private,
    /// Its whole repository is private.
    PrivateRepository,
    /// A row with neither a title nor a body.
    Untitled,
    /// Another record is of the same report, as where pages overlap.
    Repeated,
}

/// What was read, and what was dropped.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// The trackers that were recognised.
    pub trackers: BTreeSet<&'static str>,
    /// Reports that were read.
    pub reports: usize,
    /// Their links to each other.
    pub links: usize,
    /// Their links to reports that are not in the export.
    pub outside_links: usize,
    /// Records that were dropped, by reason.
    pub dropped: BTreeMap<Dropped, usize>,
    /// Reports without an id, which were numbered in their order.
    pub numbered: usize,
    /// Reports that had the id of another with a different title, and got their row added to it.
    pub renamed: usize,
    /// Dates that were in the future, and count as unknown.
    pub dates_in_future: usize,
    /// The files of folders and archives that hold no reports.
    pub passed_over: Vec<String>,
    /// The rows of a table that has just as many as its tracker exports at most.
    pub cut_off_at: Option<usize>,
    /// How to get an export that has links.
    pub(crate) for_links: &'static str,
}

impl Summary {
    /// What to do about an export without links.
    pub fn advice(&self) -> Option<String> {
        let advice =
            format!("Links help dejabug and let it measure itself. To get them: {}.", self.for_links);
        (self.reports > 0 && self.links + self.outside_links == 0).then_some(advice)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let counted =
            |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        write!(out, "Read {}", counted(self.reports, "report"))?;
        if !self.trackers.is_empty() {
            write!(out, " from {}", Vec::from_iter(self.trackers.iter().copied()).join(" and "))?;
        }
        write!(out, ", with {}", counted(self.links, "duplicate link"))?;
        if self.outside_links > 0 {
            write!(out, " among them and {} to reports outside the export", self.outside_links)?;
        }
        write!(out, ".")?;
        for (reason, &count) in &self.dropped {
            let (noun, why) = match reason {
                Dropped::PullRequest => ("pull request", ""),
                Dropped::Private => ("private report", ", since a bundle is public"),
                Dropped::PrivateRepository => {
                    ("report", " of a private repository; --private-repository keeps them")
                }
                Dropped::Untitled => ("row", " without a title"),
                Dropped::Repeated => ("record", " that another one repeats or updates"),
            };
            write!(out, "\nDropped {}{why}.", counted(count, noun))?;
        }
        if !self.passed_over.is_empty() {
            const NAMED: usize = 5;
            let names = self.passed_over.iter().take(NAMED).map(|name| format!("{name:?}"));
            let names =
                Vec::from_iter(names.chain((self.passed_over.len() > NAMED).then(|| "…".into()))).join(", ");
            write!(
                out,
                "\nPassed over {} that showed no reports: {names}.",
                counted(self.passed_over.len(), "file")
            )?;
        }
        if let Some(rows) = self.cut_off_at {
            write!(
                out,
                "\nA table has {rows} rows, where its tracker stops by default, so reports may be missing. \
                 Raise the tracker's export limit, export in parts, or use `dejabug pull`."
            )?;
        }
        if self.renamed > 0 {
            write!(
                out,
                "\nKept {} with the id of another, under that id and its row.",
                counted(self.renamed, "report")
            )?;
        }
        if self.dates_in_future > 0 {
            write!(out, "\nIgnored {} in the future.", counted(self.dates_in_future, "date"))?;
        }
        if self.numbered > 0 {
            write!(
                out,
                "\nNumbered {} in their order; --map id=NAME names a field of ids.",
                counted(self.numbered, "report")
            )?;
        }
        Ok(())
    }
}
