use dejabug_report::Report;
use serde_json::Value;

use crate::support::*;

/// A BERT of two narrow layers, 18 MB, which trains in seconds.
pub const TINY_BERT: &str = "google/bert_uncased_L-2_H-128_A-2";

const THINGS: [&str; 8] = ["login", "export", "search", "printer", "camera", "battery", "sound", "video"];
const OTHER_THINGS: [&str; 8] = ["map", "chat", "clock", "mouse", "radio", "album", "wallet", "timer"];

/// Twelve reports of each thing's bug. The sample has too few pairs for a model that starts from nothing.
fn tracker(things: [&str; 8]) -> (Scratch, String) {
    let report = |at: usize| {
        let (thing, turn) = (at % things.len(), at / things.len());
        let (verb, when) =
            (["fails", "hangs", "crashes", "stops"][turn % 4], ["today", "again", "often"][turn % 3]);
        Report {
            id: at.to_string(),
            title: format!("{} {verb} {when}", things[thing]),
            duplicate_of: Vec::from_iter((turn > 0).then(|| thing.to_string())),
            ..Report::default()
        }
    };
    let scratch = Scratch::new();
    let file = scratch.report_file(&Vec::from_iter((0..12 * things.len()).map(report)));
    (scratch, file.to_str().unwrap().to_owned())
}

/// One run, with half the pairs duplicates.
fn evaluate(options: &[&str]) -> Value {
    let (_scratch, reports) = tracker(THINGS);
    let mut eval = dejabug("eval", reports.as_ref());
    eval.args(["--pairs", "--json", "--duplicate-share", "0.5", "--runs", "1"]).args(options);
    serde_json::from_str(&succeed(&mut eval)).unwrap()
}

#[track_caller]
fn assert_learnt(evaluation: &Value) {
    let figure = |name: &str| evaluation[name].as_f64().unwrap();
    let (precision, recall) = (figure("precision"), figure("recall"));
    assert!((figure("f1") - 2.0 * precision * recall / (precision + recall)).abs() < 1e-9, "{evaluation}");
    assert!(figure("accuracy") >= 0.85, "{evaluation}");
}

#[test]
fn the_papers_model_its_ablations_and_its_baseline_each_learn() {
    for model in ["dual-attention", "no-topic-loss", "no-attention", "ngrams"] {
        assert_learnt(&evaluate(&["--model", model, "--epochs", "15"]));
    }
}

#[test]
fn both_heads_of_the_pair_classifier_learn() {
    for head in ["mlp", "cnn"] {
        assert_learnt(&evaluate(&[
            "--pair-model",
            TINY_BERT,
            "--head",
            head,
            "--folds",
            "3",
            "--epochs",
            "4",
        ]));
    }
}

#[test]
fn an_unseen_tracker_is_judged_by_what_another_taught() {
    let (_scratch, other) = tracker(OTHER_THINGS);
    let evaluation = evaluate(&["--model", "ngrams", "--first", &other, "--unseen"]);
    assert_learnt(&evaluation);
    assert_eq!(evaluation["runs"][0]["trained_on"], 0);
}

#[test]
fn a_run_that_is_repeated_with_its_checkpoints_gives_the_same_figures() {
    let scratch = Scratch::new();
    let folder = scratch.path("checkpoints");
    let options = ["--pair-model", TINY_BERT, "--epochs", "1", "--checkpoints", folder.to_str().unwrap()];
    let (first, kept) = (evaluate(&options), contents(&folder));
    assert_eq!((evaluate(&options), kept.len()), (first, 1));
    assert!(contents(&folder) == kept);
}

#[test]
fn a_tracker_without_links_has_no_pairs_to_measure() {
    let scratch = Scratch::new();
    let unlinked: Vec<_> = sample().into_iter().map(|it| Report { duplicate_of: Vec::new(), ..it }).collect();
    let reports = scratch.report_file(&unlinked);
    for split in [&[][..], &["--by-time"], &["--folds", "5"]] {
        fail(dejabug("eval", &reports).arg("--pairs").args(split), &["too few pairs"]);
    }
    fail(train(&reports, &scratch.path("bundle")).args(["--pair-model", TINY_BERT]), &["duplicate links"]);
}
