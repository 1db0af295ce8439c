use std::path::Path;

use anyhow::{Result, ensure};
use dejabug_core::bundle::{Form, Settings};
use dejabug_core::{Draft, Report};
use dejabug_trainer::evaluation::Figures;
use dejabug_trainer::{Options, Teacher, Trained, budget};

use super::serve;
use crate::arguments::Train;
use crate::exports::{read_history, to_remember};
use crate::progress::Stages;
use crate::terminal::{note, printable};
use crate::{folder, site};

const SAMPLE: &[u8] = include_bytes!("../../sample/reports.jsonl");
const SAMPLE_DRAFTS: &str = include_str!("../../sample/drafts.json");
/// Duplicates below which the validation says too little to print.
const FEWEST_VALIDATED: usize = 20;

pub fn train(Train { out, new_report, topics, budget, training, exports }: Train) -> Result<()> {
    folder::ensure_replaceable(&out)?;
    let (options, reading) = (training.options()?, (&exports).into());
    let all = read_history(&exports.paths, &reading)?.reports;
    let address = all.iter().rev().find_map(|report| report.url.clone());
    let new_report = new_report.or_else(|| dejabug_trackers::new_report(address.as_ref()?).ok());

    let count = all.len();
    let reports = budget::within((budget * 1e6) as usize, all);
    let left_out = count - reports.len();
    if left_out > 0 {
        note(format_args!(
            "Left out {left_out} older reports, so that the index fits {budget} MB. It favours the open, \
             the recent and the often duplicated; --budget makes more room."
        ));
    }
    let options = Options { topics: topics.map(usize::from), left_out, ..options };
    let form = Form { new_report: new_report.clone(), examples: Vec::new() };
    write(&reports, &out, &options, Settings { form, exports: to_remember(&reading) })?;
    if address.is_none() {
        note("The reports have no addresses, so matches will not be links; --url gives them some.");
    }
    note(match new_report {
        Some(address) => {
            format!("Its form continues at {}.", printable(address.split('?').next().unwrap_or_default()))
        }
        None => "Its form copies a report to the clipboard; with --new-report it opens your tracker's own."
            .to_owned(),
    });
    note(format_args!("To try it: dejabug serve {}", out.display()));
    Ok(())
}

pub fn demo(options: &Options, port: Option<u16>) -> Result<()> {
    ensure!(site::is_built(), site::MISSING);
    let (listener, bundle) = (serve::listen(port)?, tempfile::tempdir()?);
    note("Training on the model-written tracker of Larkspur, an invented note-taking app.");
    let reports = dejabug_trackers::parse("the sample", SAMPLE, &Default::default())?.reports;
    let examples: Vec<Draft> = serde_json::from_str(SAMPLE_DRAFTS)?;
    write(
        &reports,
        bundle.path(),
        options,
        Settings { form: Form { new_report: None, examples }, ..Settings::default() },
    )?;
    serve::serve(bundle.path(), listener)
}

fn write(reports: &[Report], out: &Path, options: &Options, settings: Settings) -> Result<()> {
    let Trained { bundle, groups, topics, validation, language } =
        dejabug_trainer::train(reports, options, &Stages::new())?;
    if !site::is_built() {
        note(format_args!("warning: the bundle works on the command line only: {}", site::MISSING));
    }
    folder::write(out, &bundle, settings)?;
    let plural = |count| if count == 1 { "" } else { "s" };
    note(format_args!(
        "Wrote {}: {} reports, {groups} duplicate group{}, {topics} topic{}.",
        out.display(),
        reports.len(),
        plural(groups),
        plural(topics)
    ));
    if !bundle.opinion.is_empty() {
        let bytes: usize = bundle.opinion.iter().map(|it| it.bytes.len()).sum();
        note(format_args!(
            "Its second opinion takes {:.1} MB, which only pages with WebGPU fetch.",
            bytes as f64 / 1e6
        ));
    }
    note(outlook(&validation));
    if let Some(language) = language.filter(|_| options.teacher.as_deref() == Some(Teacher::DEFAULT)) {
        note(format_args!(
            "The reports seem to be in {language}, and this teacher knows English. Their words still match, \
             but --teacher {} would suit them better.",
            Teacher::MULTILINGUAL
        ));
    }
    Ok(())
}

/// What to expect of the bundle.
fn outlook(validation: &Figures) -> String {
    let Some(warnings) = validation.warnings.as_ref().filter(|_| validation.duplicates >= FEWEST_VALIDATED)
    else {
        return "The newest reports have too few duplicate links to tell how well it will do.".to_owned();
    };
    format!(
        "On the newest {} duplicates, whose links it had not learnt from (95% intervals):\n  \
         the original came first for {}, and among the first ten for {}\n  \
         it rightly warned {} of them, and wrongly {} of new reports\n\
         `dejabug eval` measures more, beside a tracker's own search.",
        validation.duplicates,
        validation.recall_1,
        validation.recall_10,
        warnings.warned,
        warnings.false_alarms,
    )
}
