//! The pages of an unfinished pull, kept beside its file so that the next pull goes on from them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use dejabug_report::Report;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Address, Result, unwritable};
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
    pub reports: Vec<Report>,
    pub withheld: BTreeMap<u64, Withholding>,
    pub next: Option<String>,
}

pub struct Journal {
    /// When the pull first began.
    pub began: Timestamp,
    /// The cursor of the next page, which for the first is `None`, until the last has been read.
    next: Option<Option<String>>,
    file: Option<(PathBuf, File)>,
}

impl Journal {
    /// Takes up the journal of the same pull, with its pages, or starts one. Without a file it keeps nothing.
    pub fn open(
        beside: Option<&Path>,
        address: &Address,
        since: Option<Timestamp>,
        now: Timestamp,
    ) -> Result<(Self, Vec<Step>)> {
        let (mut journal, mut steps) = (Self { began: now, next: Some(None), file: None }, Vec::new());
        let Some(path) = beside.map(|file| file.with_added_extension("partial")) else {
            return Ok((journal, steps));
        };

        let bytes = fs::read(&path).unwrap_or_default();
        // A line that an interruption cut short has no end.
        let mut lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
        let mut sound = 0;
        if let Some(line) = lines.next()
            && let Ok(heading) = serde_json::from_slice::<Heading>(line)
            && (heading.from, heading.since) == (address.to_string(), since)
        {
            (journal.began, sound) = (heading.began, line.len());
            for (line, step) in
                lines.map_while(|line| Some((line, serde_json::from_slice::<Step>(line).ok()?)))
            {
                journal.next = step.next.clone().map(Some);
                steps.push(step);
                sound += line.len();
            }
        }

        let file = File::options().create(true).append(true).open(&path).map_err(unwritable(&path))?;
        beside.map_or(Ok(()), |it| output::share_mode(it, &file)).map_err(unwritable(&path))?;
        file.set_len(sound as u64).map_err(unwritable(&path))?;
        journal.file = Some((path, file));
        if sound == 0 {
            journal.append(&Heading { from: address.to_string(), since, began: now })?;
        }
        Ok((journal, steps))
    }

    pub fn next_page(&self) -> Option<Option<String>> {
        self.next.clone()
    }

    pub fn record(&mut self, step: &Step) -> Result<()> {
        self.next = step.next.clone().map(Some);
        self.append(step)
    }

    fn append(&mut self, line: &impl Serialize) -> Result<()> {
        let Some((path, file)) = &mut self.file else { return Ok(()) };
        let line = serde_json::to_string(line).expect("a line is only strings and numbers") + "\n";
        file.write_all(line.as_bytes()).map_err(unwritable(path))
    }

    pub fn remove(self) {
        if let Some((path, file)) = self.file {
            drop(file);
            // One that is left behind is of an older pull than the next, which starts it afresh.
            let _ = fs::remove_file(path);
        }
    }
}
