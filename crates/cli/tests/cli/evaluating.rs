use std::path::Path;

use crate::support::*;

#[test]
fn eval_prints_each_setting_beside_the_baselines_and_draws_it() {
    let scratch = Scratch::new();
    let page = scratch.path("eval.html");
    let table = succeed(
        dejabug("eval", Path::new(SAMPLE)).args(["--teacher", "none", "--ablation", "--html"]).arg(&page),
    );
    let page = std::fs::read_to_string(page).unwrap();
    for text in [&table, &page] {
        let count = |part: &str| text.matches(part).count();
        assert_eq!(
            [count("title search"), count("BM25F"), count("a day stale"), count("without attention")],
            [5, 5, 2, 3]
        );
        assert!(!text.contains("NaN"));
    }
    assert_eq!(page.matches("<svg").count(), 15);
}

#[test]
fn eval_without_links_says_what_it_lacks() {
    let scratch = Scratch::new();
    let lines: String = (0..40).map(|id| format!("{{\"id\": {id}, \"title\": \"Report {id}\"}}\n")).collect();
    fail(
        &mut dejabug("eval", &scratch.file("unlinked.jsonl", lines)),
        &["nothing to measure", "duplicate_of"],
    );
}

#[test]
fn the_number_of_topics_can_be_set() {
    let scratch = Scratch::new();
    succeed(train(&scratch.reports(60, ""), &scratch.path("bundle")).args(["--topics", "5"]));
    assert_eq!(succeed(&mut dejabug("topics", &scratch.path("bundle"))).lines().count(), 1 + 5);
}
