//! Cuts a changed index where it was cut before, so that a returning page fetches only what changed.

use std::collections::HashMap;

use dejabug_core::Detector;
use dejabug_core::bundle::{File, segment};
use dejabug_core::index::{Entry, Index};
use dejabug_report::id_hash;
use rayon::prelude::*;

pub struct Segments {
    /// Oldest first, each with its number of reports. None once one of them has changed.
    files: Vec<Option<(File, usize)>>,
    /// The segment of each report that is still in its place, by its hashed id.
    numbers: HashMap<u64, usize>,
}

impl Segments {
    /// The `files` come newest first, and their `lengths` oldest first.
    pub fn new(files: &[File], lengths: &[usize], index: &Index) -> Self {
        let numbers =
            lengths.iter().enumerate().flat_map(|(number, &length)| std::iter::repeat_n(number, length));
        Self {
            files: files.iter().rev().cloned().zip(lengths.iter().copied()).map(Some).collect(),
            numbers: index.entries().map(|entry| id_hash(&entry.id)).zip(numbers).collect(),
        }
    }

    /// Notes that these entries were replaced or removed.
    pub fn outdate(&mut self, outdated: &[Entry], detector: &Detector) {
        for old in outdated {
            let id = id_hash(&old.id);
            let Some(&number) = self.numbers.get(&id) else { continue };
            self.files[number] = None;
            if detector
                .position_of_hash(id)
                .is_none_or(|at| detector.index().entry(at).created != old.created)
            {
                self.numbers.remove(&id);
            }
        }
    }

    /// Oldest first. A new report joins the segment of the one before it.
    pub fn seal(&self, index: &Index) -> Vec<File> {
        let (mut members, mut number) = (vec![Vec::new(); self.files.len()], 0);
        for entry in index.entries() {
            number = self.numbers.get(&id_hash(&entry.id)).map_or(number, |&own| own.max(number));
            members[number].push(entry);
        }
        members.truncate(number + 1);
        let files = |(at, members): (usize, Vec<&Entry>)| match &self.files[at] {
            Some((file, length)) if *length == members.len() && *length > 0 => vec![file.clone()],
            _ => {
                let entries: Vec<Entry> = members.into_iter().cloned().collect();
                let even = entries.len().div_ceil(entries.len().div_ceil(segment::REPORTS).max(1)).max(1);
                let parts =
                    if at == number { segment::cut(&entries) } else { entries.chunks(even).collect() };
                parts.into_par_iter().map(segment::seal).collect()
            }
        };
        members.into_par_iter().enumerate().flat_map_iter(files).collect()
    }
}
