use std::io::{Write, stdout};

use anyhow::{Result, ensure};
use dejabug_papers::{Evaluation, Protocol, Scores, Split};
use dejabug_report::Report;
use dejabug_trainer::{Options, PairModel};

use crate::arguments::PairProtocol;
use crate::exports::read_history;
use crate::progress::Stages;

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
    let evaluation = dejabug_papers::evaluate(reports, &others, &protocol, options, &Stages::new())?;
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
