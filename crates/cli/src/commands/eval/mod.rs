mod page;
mod pairs;
mod table;

use std::io::{Write, stdout};

use anyhow::Result;
use dejabug_trackers::output;
use dejabug_trainer::evaluation::{Evaluation, Run, Setting, Stage, evaluate};

use crate::arguments::Eval;
use crate::progress::Stages;

pub fn eval(Eval { exports, json, html, ablation, training, protocol }: Eval) -> Result<()> {
    if let Some(path) = &html {
        output::ensure_replaceable(path, "a page that eval wrote", page::is_own)?;
    }
    let options = training.options()?;
    let reports = crate::exports::read_history(&exports.paths, &exports.options())?.reports;
    if protocol.pairs {
        return pairs::eval(&reports, protocol, &options, json);
    }
    let evaluation = evaluate(&reports, &options, ablation, &Stages::new())?;
    let text = if json { serde_json::to_string(&evaluation)? } else { table::render(&evaluation) };
    writeln!(stdout(), "{text}")?;
    if let Some(path) = html {
        output::replace(&path, |mut file| file.write_all(page::render(&evaluation).as_bytes()))?;
    }
    Ok(())
}

fn introduction(evaluation: &Evaluation) -> String {
    let found = |detector| {
        let run = evaluation.runs.iter().find(|run| run.detector == detector);
        run.map_or(0.0, |run| 100.0 * run.figures.recall_10.value)
    };
    format!(
        "Trained on the oldest {} reports, then checked the next {}, of which {} are duplicates.\n\
         dejabug has the original among its first ten for {:.0}% of them, and a search of the titles for {:.0}%.",
        evaluation.trained_on,
        evaluation.replayed,
        evaluation.runs[0].figures.duplicates,
        found("dejabug"),
        found("title search")
    )
}

/// The runs of each setting, under its heading.
fn sections(evaluation: &Evaluation) -> impl Iterator<Item = (String, &[Run])> {
    evaluation.runs.chunk_by(|a, b| a.setting == b.setting).map(|runs| {
        let Setting { draft, stale, .. } = runs[0].setting;
        let draft = match draft {
            Stage::Full => "Whole draft",
            Stage::Started => "Title and the first six words",
            Stage::Title => "Title alone",
        };
        (if stale { format!("{draft}, with the index a day stale") } else { draft.to_owned() }, runs)
    })
}
