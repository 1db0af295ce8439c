//! The pages of an unfinished pull, kept beside its file so that the next pull goes on from them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use dejabug_report::Report;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Address, Result};
use crate::{Withholding, output};

/// The first line: which pull it is of.
#[derive(Serialize, Deserialize)]
struct Heading {
    from: String,
    since: Option<Timestamp>,
    began: Timestamp,
}

/// Every other line: a page.
#[derive(Serialize, Deserialize)]
pub struct Step {
    /// Each with its revision.
    pub reports: Vec<(Report, u64)>,
    pub withheld: BTreeMap<u64, Withholding>,
    pub next: Option<String>,
}

pub struct Journal {
    /// The pull's file. Without one, nothing is kept.
    beside: Option<PathBuf>,
    heading: Heading,
    cursor: Option<String>,
    /// The bytes of its whole lines.
    length: u64,
}

impl Journal {
    /// Takes up the journal of the same pull, with its pages, or starts one.
    pub fn open(
        beside: Option<&Path>,
        address: &Address,
        since: Option<Timestamp>,
        now: Timestamp,
    ) -> (Self, Vec<Step>) {
        let heading = Heading { from: address.to_string(), since, began: now };
        let mut journal = Self { beside: beside.map(Path::to_owned), heading, cursor: None, length: 0 };
        let (bytes, mut steps) =
            (beside.and_then(|it| fs::read(path(it)).ok()).unwrap_or_default(), Vec::new());
        // A line that an interruption cut short has no end.
        let mut lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
        if let Some(line) = lines.next()
            && let Ok(heading) = serde_json::from_slice::<Heading>(line)
            && (&heading.from, heading.since) == (&journal.heading.from, since)
        {
            (journal.heading, journal.length) = (heading, line.len() as u64);
            for (line, step) in
                lines.map_while(|line| Some((line, serde_json::from_slice::<Step>(line).ok()?)))
            {
                journal.cursor.clone_from(&step.next);
                journal.length += line.len() as u64;
                steps.push(step);
            }
        }
        (journal, steps)
    }

    /// When the pull first began.
    pub fn began(&self) -> Timestamp {
        self.heading.began
    }

    /// That of the page at which the pull was interrupted.
    pub fn cursor(&self) -> Option<String> {
        self.cursor.clone()
    }

    /// The last page is not kept, so a pull of one page writes no journal.
    pub fn record(&mut self, step: &Step) -> Result<()> {
        let Some(beside) = self.beside.as_ref().filter(|_| step.next.is_some()) else { return Ok(()) };
        let append = || -> io::Result<u64> {
            let heading = (self.length == 0).then(|| serde_json::to_string(&self.heading)).transpose()?;
            let lines = heading.map_or(String::new(), |it| it + "\n") + &serde_json::to_string(step)? + "\n";
            let mut file = File::options().create(true).append(true).open(path(beside))?;
            output::share_mode(beside, &file)?;
            file.set_len(self.length)?;
            file.write_all(lines.as_bytes()).map(|()| lines.len() as u64)
        };
        let file = path(beside).display().to_string();
        self.length += append().map_err(|cause| crate::Error::Unwritable { file, cause })?;
        Ok(())
    }

    pub fn remove(self) {
        // One that is left behind is of an older pull than the next, which starts it afresh.
        let _ = self.beside.map(|it| fs::remove_file(path(&it)));
    }
}

fn path(beside: &Path) -> PathBuf {
    beside.with_added_extension("partial")
}
