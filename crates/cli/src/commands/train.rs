use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use dejabug_core::bundle::{Form, Settings};
use dejabug_store::{Earlier, Folder, Given, Selection};
use dejabug_trainer::figures::Figures;
use dejabug_trainer::{Options, Teacher, Trained};

use super::pull::{found_form, plain_form};
use super::serve;
use crate::arguments::Train;
use crate::progress::Stages;
use crate::terminal::{note, note_waiting, printable};
use crate::{exports, site};

const SAMPLE: &[u8] = include_bytes!("../../sample/reports.jsonl");
const SAMPLE_DRAFTS: &str = include_str!("../../sample/drafts.json");
/// Duplicates below which the validation says too little to print.
const FEWEST_VALIDATED: usize = 20;

pub fn train(Train { out, tagging, publishing, training, exports }: Train) -> Result<()> {
    let folder = Folder::lock_or_make(&out, note_waiting)?;
    folder.ensure_outside(&exports.paths)?;
    let mut settings = Settings { component_labels: tagging.component_labels, ..Settings::default() };
    publishing.apply_to(&mut settings);
    let options = Options { topics: tagging.topics.map(usize::from), ..training.options()? };
    train_into((&folder, &out), &exports.paths, &publishing.given(exports.options()), settings, &options)
}

/// Trains on exports, and replaces the bundle in a folder.
pub fn train_into(
    (folder, out): (&Folder, &Path),
    paths: &[PathBuf],
    given: &Given,
    mut settings: Settings,
    options: &Options,
) -> Result<()> {
    let mut earlier = folder.earlier()?;
    // Last month's bundle knows what is private, even if this month's goes into another folder.
    if let Some(start) = options.earlier.as_ref().filter(|_| !dejabug_store::is_bundle(out)) {
        let start = Earlier::of_bundle(start)?;
        if start.is_of(&dejabug_trackers::read(paths, &given.options)?) {
            earlier = start;
        }
    }
    let export = exports::read_history(paths, &earlier.reading(given)?.options)?;

    let has_addresses = export.reports.iter().any(|report| report.url.is_some());
    settings.form.new_report =
        settings.form.new_report.or_else(|| found_form(paths, &export)).or_else(|| plain_form(&export));
    let new_report = settings.form.new_report.clone();
    let mut selection = Selection::new(export, given, settings, earlier)?;
    options.earlier.iter().try_for_each(|it| selection.start_from(it))?;
    exports::explain(selection.omitted);

    write(&selection, (folder, out), options)?;
    if !has_addresses {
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
    let export = dejabug_trackers::parse("the sample", SAMPLE, &Default::default())?;
    let form = Form { new_report: None, examples: serde_json::from_str(SAMPLE_DRAFTS)? };
    let folder = Folder::lock_or_make(bundle.path(), note_waiting)?;
    let selection = Selection::new(
        export,
        &Given::default(),
        Settings { form, ..Settings::default() },
        folder.earlier()?,
    )?;
    write(&selection, (&folder, bundle.path()), options)?;
    serve::serve(bundle.path(), listener)
}

fn write(selection: &Selection, (folder, out): (&Folder, &Path), options: &Options) -> Result<()> {
    let Trained { bundle, groups, topics, validation, language } =
        dejabug_trainer::train(selection, options, &Stages::new())?;
    if !site::is_built() {
        note(format_args!("warning: the bundle works on the command line only: {}", site::MISSING));
    }
    folder.commit(&bundle, &site::files(&bundle, &folder.site()))?;
    let plural = |count| if count == 1 { "" } else { "s" };
    note(format_args!(
        "Wrote {}: {} reports, {groups} duplicate group{}, {topics} topic{}.",
        out.display(),
        selection.reports.len(),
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
