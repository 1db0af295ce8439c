mod check;
mod eval;
mod import;
mod pull;
mod replay;
mod scan;
mod serve;
mod sync;
mod topics;
mod train;
mod update;

use std::io::{Write, stdout};
use std::path::Path;

use anyhow::{Result, bail};
use clap::CommandFactory;

use crate::arguments::Command;

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Demo { training, listening } => train::demo(&training.options()?, listening.port),
        Command::Sync(arguments) => sync::sync(arguments),
        Command::Import { exports, out } => import::import(&exports, out.as_deref()),
        Command::Pull(arguments) => pull::pull(arguments),
        Command::Train(arguments) => train::train(arguments),
        Command::Update(arguments) => update::update(arguments),
        Command::Serve { bundle, listening } => serve::serve(&bundle, serve::listen(listening.port)?),
        Command::Check { bundle, title, body, json } => check::check(&bundle, title, body, json),
        Command::Scan(arguments) => scan::scan(arguments),
        Command::Topics { bundle } => topics::topics(&bundle),
        Command::Eval(arguments) => eval::eval(arguments),
        Command::Replay { bundle, events, title_only } => replay::replay(&bundle, &events, title_only),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "dejabug", &mut script);
            Ok(stdout().write_all(&script)?)
        }
    }
}

/// Fails if a report file would be written into a bundle's folder, and so be published with it.
fn ensure_unpublished(file: &Path) -> Result<()> {
    let folder = dejabug_trackers::output::folder_of(file).canonicalize().unwrap_or_default();
    if let Some(bundle) = folder.ancestors().find(|it| !it.is_empty() && dejabug_store::is_bundle(it)) {
        bail!(dejabug_store::Error::Inside { file: file.to_owned(), folder: bundle.to_owned() });
    }
    Ok(())
}
