//! Reads a tracker's history as dejabug reports, from the report files that `docs/formats.md`
//! describes.

mod error;
mod report_file;

use std::collections::HashMap;
use std::path::Path;

use dejabug_core::Report;

pub use error::{Error, Place};

/// Reads report files as one tracker, in the order of the files and their lines.
pub fn read(paths: &[impl AsRef<Path>]) -> Result<Vec<Report>, Error> {
    let mut collected = Collected::default();
    for path in paths.iter().map(AsRef::as_ref) {
        let file = path.display().to_string();
        let bytes = std::fs::read(path).map_err(|cause| Error::Unreadable { file: file.clone(), cause })?;
        collected.add(&file, &bytes)?;
    }
    Ok(collected.reports)
}

/// Reads the bytes of one report file. Errors call it `file`.
pub fn parse(file: &str, bytes: &[u8]) -> Result<Vec<Report>, Error> {
    let mut collected = Collected::default();
    collected.add(file, bytes)?;
    Ok(collected.reports)
}

/// Puts reports in the order in which they were filed. One without a date stays right behind the
/// report before it.
pub fn oldest_first(reports: Vec<Report>) -> Vec<Report> {
    let mut time = None;
    let mut timed: Vec<_> = (reports.into_iter())
        .map(|report| {
            time = report.created.or(time);
            (time, report)
        })
        .collect();
    timed.sort_by_key(|&(time, _)| time);
    timed.into_iter().map(|(_, report)| report).collect()
}

#[derive(Default)]
struct Collected {
    reports: Vec<Report>,
    places: HashMap<String, Place>,
}

impl Collected {
    fn add(&mut self, file: &str, bytes: &[u8]) -> Result<(), Error> {
        let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(bytes);
        if has_bad_bytes {
            return Err(Error::NotText { file: file.to_owned() });
        }
        if text.trim().is_empty() {
            return Err(Error::Empty { file: file.to_owned() });
        }
        let text = text.replace("\r\n", "\n");
        for (line, text) in (1..).zip(text.split(['\n', '\r'])).filter(|(_, text)| !text.trim().is_empty()) {
            let place = Place { file: file.to_owned(), line };
            let report = report_file::parse_line(text)
                .map_err(|cause| Error::Malformed { place: place.clone(), cause })?;
            if let Some(first) = self.places.insert(report.id.clone(), place.clone()) {
                return Err(Error::RepeatedId { id: report.id, first, place });
            }
            self.reports.push(report);
        }
        Ok(())
    }
}
