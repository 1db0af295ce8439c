mod check;
mod eval;
mod serve;
mod train;

use std::io::{Write, stdout};
use std::path::Path;

use anyhow::{Result, ensure};
use dejabug_core::Draft;
use dejabug_trainer::Options;

use crate::arguments::Command;
use crate::{folder, site, terminal};

const SAMPLE: &[u8] = include_bytes!("../../sample/reports.jsonl");

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Demo { training, listening } => {
            ensure!(!site::files().is_empty(), site::MISSING);
            let listener = serve::listen(listening.port)?;
            let bundle = tempfile::tempdir()?;
            eprintln!("The sample is the model-written tracker of Larkspur, an invented note-taking app.");
            train::train(dejabug_trackers::parse("the sample", SAMPLE)?, bundle.path(), &training.into())?;
            eprintln!("Try a title such as: Edits made without internet vanish after I reconnect");
            serve::serve(bundle.path(), listener)
        }
        Command::Train { exports, out, topics, training } => {
            let options = Options { topics: topics.map(usize::from), ..training.into() };
            train::train(dejabug_trackers::read(&exports)?, &out, &options)
        }
        Command::Eval(arguments) => eval::eval(arguments),
        Command::Serve { bundle, listening } => serve::serve(&bundle, serve::listen(listening.port)?),
        Command::Check { bundle, title, body, json } => {
            check::check(&bundle, &Draft::new(&title, &body), json)
        }
        Command::Replay { bundle, reports, title_only } => check::replay(&bundle, &reports, title_only),
        Command::Topics { bundle } => topics(&bundle),
    }
}

fn topics(bundle: &Path) -> Result<()> {
    let manifest = folder::manifest(bundle)?;
    let model = dejabug_core::bundle::model::open(&manifest.model, &folder::read(bundle, &manifest.model)?)?;
    let mut out = stdout().lock();
    writeln!(out, "Topic  Reports  Words")?;
    for (number, topic) in model.topics.iter().enumerate() {
        writeln!(out, "{number:>5}  {:>7}  {}", topic.size, terminal::printable(&topic.words.join(", ")))?;
    }
    Ok(())
}
