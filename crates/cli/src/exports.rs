//! Reading exports by the command line's options, and by those that a bundle remembers.

use std::path::PathBuf;

use anyhow::Result;
use dejabug_core::bundle::ExportSettings;
use dejabug_trackers::{Export, Mapping, Options, oldest_first};

use crate::arguments::Exports;
use crate::terminal::note;

/// Reads exports, with their reports oldest first, and says what they held.
pub fn read(paths: &[PathBuf], options: &Options) -> Result<Export> {
    let export = dejabug_trackers::read(paths, options)?;
    note(&export.summary);
    Ok(Export { reports: oldest_first(export.reports), ..export })
}

/// [`read`], for exports that are meant to be a tracker's history, and so should have links.
pub fn read_history(paths: &[PathBuf], options: &Options) -> Result<Export> {
    read(paths, options).inspect(|export| export.summary.advice().into_iter().for_each(note))
}

impl From<&Exports> for Options {
    fn from(Exports { map, url, dates, private_repository, .. }: &Exports) -> Self {
        Self {
            mappings: map.clone(),
            url: url.clone(),
            dates: *dates,
            private_repository: *private_repository,
            output: None,
        }
    }
}

/// The given options, and the bundle's where none is given. Forgetting `--map private=` once would
/// otherwise publish what training withheld.
pub fn with_remembered(mut given: Options, remembered: &ExportSettings) -> Options {
    let mut mappings: Vec<Mapping> = remembered.map.iter().filter_map(|it| it.parse().ok()).collect();
    mappings.retain(|old| !given.mappings.iter().any(|new| new.rivals(old)));
    mappings.iter_mut().for_each(|it| it.is_remembered = true);
    given.mappings.extend(mappings);
    Options {
        url: given.url.or_else(|| remembered.url.clone()),
        dates: given.dates.or_else(|| remembered.dates.as_ref()?.parse().ok()),
        private_repository: given.private_repository || remembered.private_repository,
        ..given
    }
}

pub fn to_remember(options: &Options) -> ExportSettings {
    ExportSettings {
        map: options.mappings.iter().map(Mapping::to_string).collect(),
        url: options.url.clone(),
        dates: options.dates.map(|order| order.to_string()),
        private_repository: options.private_repository,
    }
}
