use std::path::Path;

use anyhow::Result;
use dejabug_core::Report;
use dejabug_trainer::{Options, Trained};

use crate::progress::Stages;
use crate::{folder, site};

pub fn train(reports: Vec<Report>, out: &Path, options: &Options) -> Result<()> {
    folder::ensure_replaceable(out)?;
    let reports = dejabug_trackers::oldest_first(reports);
    let Trained { bundle, groups, topics } = dejabug_trainer::train(&reports, options, &Stages::new())?;

    let site = site::files();
    if site.is_empty() {
        eprintln!("warning: the bundle works on the command line only: {}", site::MISSING);
    }
    folder::write(out, bundle, site)?;
    eprintln!(
        "Wrote {}: {} reports, {groups} duplicate groups, {topics} topics.",
        out.display(),
        reports.len()
    );
    Ok(())
}
