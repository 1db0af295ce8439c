mod check;
mod eval;
mod import;
mod pull;
mod scan;
mod serve;
mod topics;
mod train;
mod update;

use std::io::{Write, stdout};

use anyhow::Result;
use clap::CommandFactory;
use dejabug_core::Draft;

use crate::arguments::Command;
pub use eval::PairProtocol;

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Demo { training, listening } => train::demo(&training.options()?, listening.port),
        Command::Import { exports, out } => import::import(&exports, out.as_deref()),
        Command::Pull(arguments) => pull::pull(arguments),
        Command::Train(arguments) => train::train(arguments),
        Command::Update(arguments) => update::update(arguments),
        Command::Serve { bundle, listening } => serve::serve(&bundle, serve::listen(listening.port)?),
        Command::Check { bundle, title, body, json } => {
            check::check(&bundle, &Draft::new(&title, &body), json)
        }
        Command::Scan(arguments) => scan::scan(arguments),
        Command::Topics { bundle } => topics::topics(&bundle),
        Command::Eval(arguments) => eval::eval(arguments),
        Command::Replay { bundle, reports, title_only } => check::replay(&bundle, &reports, title_only),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "dejabug", &mut script);
            Ok(stdout().write_all(&script)?)
        }
    }
}
