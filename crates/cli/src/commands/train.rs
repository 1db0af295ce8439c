use std::path::Path;

use anyhow::Result;
use dejabug_core::Report;
use dejabug_trainer::evaluation::{Estimate, Figures};
use dejabug_trainer::{Options, Teacher, Trained};

use crate::progress::Stages;
use crate::{folder, site};

/// Duplicates below which the validation says too little to print.
const FEWEST_VALIDATED: usize = 20;

pub fn train(reports: Vec<Report>, out: &Path, options: &Options) -> Result<()> {
    folder::ensure_replaceable(out)?;
    let reports = dejabug_trackers::oldest_first(reports);
    let Trained { bundle, groups, topics, validation, language } =
        dejabug_trainer::train(&reports, options, &Stages::new())?;

    let site = site::files();
    if site.is_empty() {
        eprintln!("warning: the bundle works on the command line only: {}", site::MISSING);
    }
    folder::write(out, &bundle, site)?;
    eprintln!(
        "Wrote {}: {} reports, {groups} duplicate groups, {topics} topics.",
        out.display(),
        reports.len()
    );
    eprintln!("{}", outlook(&validation));
    if let Some(language) = language.filter(|_| options.teacher.as_deref() == Some(Teacher::DEFAULT)) {
        eprintln!(
            "The reports seem to be in {language}, and this teacher knows English. Their words still match, \
             but --teacher {} would suit them better.",
            Teacher::MULTILINGUAL
        );
    }
    Ok(())
}

/// What to expect of the bundle.
fn outlook(validation: &Figures) -> String {
    let Some(warnings) = validation.warnings.as_ref().filter(|_| validation.duplicates >= FEWEST_VALIDATED)
    else {
        return "The newest reports have too few duplicate links to tell how well it will do.".to_owned();
    };
    let percent =
        |it: Estimate| format!("{:.0}% ({:.0}–{:.0})", 100.0 * it.value, 100.0 * it.low, 100.0 * it.high);
    format!(
        "On the newest {} duplicates, whose links it had not learnt from (95% intervals):\n  \
         the original came first for {}, and among the first ten for {}\n  \
         it rightly warned {} of them, and wrongly {} of new reports\n\
         `dejabug eval` measures more, beside a tracker's own search.",
        validation.duplicates,
        percent(validation.recall_1),
        percent(validation.recall_10),
        percent(warnings.warned),
        percent(warnings.false_alarms),
    )
}
