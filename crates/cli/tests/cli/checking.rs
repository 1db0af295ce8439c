use dejabug_report::{CheckResult, Status};

use crate::support::*;

#[test]
fn an_empty_draft_has_no_matches_and_no_topic() {
    for (title, body) in [("", ""), (" \t", "\n"), ("?!", "the")] {
        assert_eq!(check(&BUNDLE, title, body), CheckResult { complete: true, ..CheckResult::default() });
    }
}

#[test]
fn a_duplicates_words_lead_to_its_original_once() {
    let result = check(&BUNDLE, "My photos turn into blank boxes when I save as PDF", "");
    let first = &result.matches[0];
    assert_eq!(
        (first.report.id.as_str(), first.report.status, first.report.reports),
        ("222", Some(Status::Fixed), 3)
    );
    assert_eq!(result.matches.len(), 10);
    assert!(result.matches.iter().all(|it| it.report.status != Some(Status::Duplicate)));
    assert!(result.matches.is_sorted_by(|a, b| a.probability >= b.probability));
}

#[test]
fn an_exact_copy_of_the_oldest_report_warns_and_comes_first() {
    let oldest = sample().remove(0);
    let result = check(&BUNDLE, &oldest.title, &oldest.body);
    assert!(result.warn && result.shown > 0 && result.matches[0].report.id == oldest.id, "{result:?}");
}

#[test]
fn replay_checks_each_report_and_then_adds_it_in_memory() {
    let scratch = Scratch::new();
    let bundle = scratch.bundle();
    let later = scratch.file(
        "later.jsonl",
        r#"{"id": "a", "title": "Kaleidoscope theme flickers on the lock screen", "body": "It strobes."}
           {"id": "b", "title": "Lock screen flicker with the kaleidoscope theme"}"#,
    );
    let replay = |options: &[&str]| -> Vec<serde_json::Value> {
        let lines = succeed(dejabug("replay", &bundle).arg(&later).args(options));
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let lines = replay(&[]);
    assert_eq!([&lines[0]["id"], &lines[1]["id"], &lines[1]["matches"][0]["id"]], ["a", "b", "a"]);

    let by_title: CheckResult = serde_json::from_value(replay(&["--title-only"]).remove(0)).unwrap();
    assert_eq!(by_title, check(&bundle, "Kaleidoscope theme flickers on the lock screen", ""));
    assert!(contents(&bundle) == contents(&BUNDLE));
}

#[test]
fn topics_lists_every_report_under_the_names_that_check_gives() {
    let table = succeed(&mut dejabug("topics", &BUNDLE));
    let rows: Vec<&str> = table.lines().skip(1).collect();
    let size = |row: &&str| row.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap();
    assert_eq!(rows.iter().map(size).sum::<usize>(), sample().len());

    let result = check(&BUNDLE, "Cannot sign in with my password", "");
    assert!(rows[result.topic.unwrap()].contains(&result.topic_name.unwrap()));
}

#[test]
fn a_title_cannot_steer_the_terminal_or_publish_an_address() {
    let scratch = Scratch::new();
    let hostile = r#"{"id": "x\u001b[2J", "title": "Zebra \u001b[31m mail to kim@example.org bounces"}"#;
    succeed(&mut train(&scratch.reports(30, hostile), &scratch.path("bundle")));
    let text =
        succeed(dejabug("check", &scratch.path("bundle")).args(["--title", "Zebra [31m mail to bounces"]));
    assert!(text.contains("Zebra") && !text.contains('\u{1b}') && !text.contains("kim@"), "{text:?}");
}
