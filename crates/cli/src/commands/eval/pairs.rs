use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use dejabug_core::Report;
use dejabug_trainer::pairs::{self, Evaluation, Model, Protocol, Scores, Split};
use dejabug_trainer::{Options, PairModel};

use crate::exports::read_history;
use crate::progress::Stages;

#[derive(Args)]
#[command(next_help_heading = "The papers' protocols")]
pub struct PairProtocol {
    /// Tell pairs of duplicates from random pairs, in place of the replay
    #[arg(long, conflicts_with_all = ["html", "ablation"])]
    pub pairs: bool,
    /// Poddar et al.'s model, or else no-topic-loss, no-attention or ngrams
    #[arg(long, requires = "pairs", conflicts_with_all = ["pair_model", "from"], value_name = "NAME", default_value = "dual-attention")]
    model: Model,
    /// The share of the pairs that are duplicates
    #[arg(long, requires = "pairs", value_name = "P", default_value_t = Protocol::default().duplicate_share, value_parser = share)]
    duplicate_share: f64,
    /// The most pairs to draw from a tracker
    #[arg(long, requires = "pairs", value_name = "N", default_value_t = Protocol::default().most_pairs)]
    most_pairs: usize,
    /// Passes over the training pairs
    #[arg(long, requires = "pairs", value_name = "N", default_value_t = Protocol::default().passes as u8, value_parser = value_parser!(u8).range(1..))]
    epochs: u8,
    /// The runs to average, or the folds to test on [default: 5, or all folds]
    #[arg(long, requires = "pairs", value_name = "N", value_parser = value_parser!(u8).range(1..))]
    runs: Option<u8>,
    /// Split into so many stratified folds, not 80/10/10 at random
    #[arg(long, requires = "pairs", value_name = "K", value_parser = value_parser!(u8).range(2..))]
    folds: Option<u8>,
    /// Split 80/10/10 by time, so that training never sees a tested report
    #[arg(long, requires = "pairs", conflicts_with = "folds")]
    by_time: bool,
    /// Another tracker to train on first. It may be repeated
    #[arg(long, requires = "pairs", value_name = "EXPORT")]
    first: Vec<PathBuf>,
    /// Test without training on this tracker, after --first or --from
    #[arg(long, requires = "pairs")]
    unseen: bool,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it| (0.01..=0.99).contains(it)).ok_or("write a number from 0.01 to 0.99")
}

pub fn eval(reports: &[Report], arguments: PairProtocol, options: &Options, json: bool) -> Result<()> {
    let PairProtocol {
        model, duplicate_share, most_pairs, epochs, runs, folds, by_time, first, unseen, ..
    } = arguments;
    if let Some(earlier) = &options.earlier {
        let is_inherited = options.pair_model == PairModel::Inherited && !earlier.opinion.is_empty();
        ensure!(
            is_inherited,
            "with --pairs, --from takes a bundle that has a pair model, and no --pair-model"
        );
    }
    ensure!(
        !unseen || options.earlier.is_some() || !first.is_empty(),
        "--unseen needs --first or --from to learn from"
    );
    let split = if by_time { Split::Time } else { folds.map_or(Split::Random, |it| Split::Folds(it.into())) };
    let runs = runs.or(folds).map_or(Protocol::default().runs, usize::from);
    let protocol = Protocol {
        model,
        split,
        runs,
        duplicate_share,
        most_pairs,
        passes: epochs.into(),
        is_unseen: unseen,
    };

    let read = |path| Ok(read_history(&[path], &Default::default())?.reports);
    let others: Vec<Vec<Report>> = first.into_iter().map(read).collect::<Result<_>>()?;
    let evaluation = pairs::evaluate(reports, &others, &protocol, options, &Stages::new())?;
    Ok(writeln!(stdout(), "{}", if json { serde_json::to_string(&evaluation)? } else { table(&evaluation) })?)
}

fn table(Evaluation { scores, runs }: &Evaluation) -> String {
    let row = |name: String, trained_on: String, tested_on: String, it: &Scores| {
        let figures = [it.precision, it.recall, it.f1, it.accuracy].map(|it| format!("{it:>11.3}"));
        format!("{name:4}{trained_on:>12}{tested_on:>11}{}", figures.concat())
    };
    let mut lines =
        vec!["Run   Trained on  Tested on  Precision     Recall         F1   Accuracy".to_owned()];
    for (number, run) in (1..).zip(runs) {
        lines.push(row(
            format!("{number}"),
            run.trained_on.to_string(),
            run.tested_on.to_string(),
            &run.scores,
        ));
    }
    lines.push(row("Mean".to_owned(), String::new(), String::new(), scores));
    lines.join("\n")
}
