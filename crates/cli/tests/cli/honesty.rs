//! What is shown, and what is not.

use crate::support::*;

#[test]
fn gibberish_a_common_word_and_an_unrelated_text_show_nothing() {
    for title in [
        "xkqj wvbn plrt",
        "error",
        "note",
        "help",
        "Recipe for banana bread with walnuts",
        "Cheap flights to Paris",
    ] {
        let result = check(&BUNDLE, title, "");
        assert_eq!((result.shown, result.warn), (0, false), "{title}: {result:?}");
    }
}

#[test]
fn a_draft_that_fits_no_topic_gets_none() {
    for title in ["xkqj wvbn plrt", "Recipe for banana bread with walnuts"] {
        assert_eq!(check(&BUNDLE, title, "").topic_name, None, "{title}");
    }
}

#[test]
fn typos_and_a_half_typed_word_give_the_answer_of_the_whole_words() {
    let meant = check(&BUNDLE, "offline edits overwritten after reconnecting", "");
    assert!(meant.warn && meant.matches[0].report.id == "262", "{meant:?}");
    for typed in ["ofline edits overwriten after reconnecting", "offline edits overwritten after reconn"] {
        assert_eq!(check(&BUNDLE, typed, ""), meant, "{typed}");
    }
}

#[test]
fn every_exact_copy_warns_by_its_title_alone_and_as_a_whole() {
    let scratch = Scratch::new();
    let copies = std::fs::read_to_string(SAMPLE).unwrap().replace(r#""id": ""#, r#""id": "copy-"#);
    let copies = scratch.file("copies.jsonl", copies);
    for options in [&[][..], &["--title-only"]] {
        let results = succeed(dejabug("replay", &BUNDLE).arg(&copies).args(options));
        let silent: Vec<&str> = results.lines().filter(|line| !line.contains(r#""warn":true"#)).collect();
        assert!(results.lines().count() > 300 && silent.is_empty(), "{silent:?}");
    }
}

#[test]
fn the_forms_template_counts_for_nothing() {
    const TEMPLATE: &str =
        "### Steps to reproduce\n\n### Expected behaviour\n\n- [x] I searched for existing reports\n";
    let scratch = Scratch::new();
    let lines = sample().into_iter().take(60).map(|mut report| {
        report.body.insert_str(0, TEMPLATE);
        serde_json::to_string(&report).unwrap() + "\n"
    });
    let bundle = scratch.path("bundle");
    succeed(&mut train(&scratch.file("templated.jsonl", lines.collect::<String>()), &bundle));

    assert!(check(&bundle, "", TEMPLATE).matches.is_empty());
    assert_eq!(check(&bundle, "search finds nothing", TEMPLATE), check(&bundle, "search finds nothing", ""));
}

#[test]
fn a_tracker_without_links_still_warns() {
    let scratch = Scratch::new();
    let mut reports = sample();
    reports.retain(|report| report.duplicate_of.is_empty());
    let lines: String = reports.iter().map(|report| serde_json::to_string(report).unwrap() + "\n").collect();
    succeed(&mut train(&scratch.file("unlinked.jsonl", lines), &scratch.path("bundle")));

    // Not an exact copy, which would warn whatever the ranker said.
    let original = reports.iter().find(|report| report.id == "222").unwrap();
    let result = check(&scratch.path("bundle"), "Exported PDF has lost its images", &original.body);
    assert!(result.warn && result.matches[0].report.id == original.id, "{result:?}");
}
