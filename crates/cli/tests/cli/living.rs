//! What a tracker knows beside its reports' texts: states, comments and components.

use dejabug_report::{CheckResult, Report, Status};
use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::support::*;

const FILED: &str = "2026-01-05T00:00:00Z";

/// The probability of report 900, in this state, for a draft of this time.
fn chance(state: Value, now: &str) -> f32 {
    let mut report = json!({"id": 900, "title": "Tag cloud overlaps the sidebar", "created": FILED});
    report.as_object_mut().unwrap().extend(state.as_object().unwrap().clone());
    let events = [
        json!({"update": report}),
        json!({"check": {"id": "draft", "title": "sidebar hidden by tags", "created": now}}),
    ];
    let (_, result) = Scratch::new().replay(&BUNDLE, events).remove(0);
    result.matches.iter().find(|it| it.report.id == "900").unwrap().probability
}

#[test]
fn an_open_report_is_likelier_than_one_that_was_fixed_long_ago() {
    let fixed = |resolved| json!({"status": "fixed", "resolved": resolved});
    let states = [json!({"status": "open"}), fixed("2026-05-30T00:00:00Z"), fixed("2026-01-06T00:00:00Z")];
    let [open, lately, long_ago] = states.map(|state| chance(state, "2026-06-01T00:00:00Z"));
    assert!(open > long_ago && lately > long_ago, "{open} {lately} {long_ago}");
}

#[test]
fn a_report_that_was_resolved_after_the_draft_counts_as_open() {
    let states = [json!({"status": "open"}), json!({"status": "fixed", "resolved": "2026-06-03T00:00:00Z"})];
    let [open, fixed_later] = states.map(|state| chance(state, "2026-06-01T00:00:00Z"));
    assert_eq!(open, fixed_later);
}

#[test]
fn a_fixed_report_names_its_version_until_it_is_reopened() {
    const TITLE: &str = "Lasso tool selects hidden layers";
    let scratch = Scratch::new();
    let bundle = scratch.bundle();
    let tell = |mut report: Value| {
        (report["id"], report["title"]) = (900.into(), TITLE.into());
        update(&bundle, &scratch.lines("one.json", [report]), &[]);
        check(&bundle, TITLE, "").matches.remove(0).report.fixed_in
    };
    assert_eq!(tell(json!({"status": "open", "fixed_in": "7.0.1.2"})), None);
    assert_eq!(tell(json!({"status": "fixed", "fixed_in": "Backlog"})), None);
    assert_eq!(tell(json!({"status": "fixed", "fixed_in": "7.0.1.2"})).unwrap(), "7.0.1.2");
    assert_eq!(tell(json!({"status": "fixed"})).unwrap(), "7.0.1.2");
    assert!(succeed(dejabug("check", &bundle).args(["--title", TITLE])).contains("(fixed in 7.0.1.2)"));
    assert_eq!(tell(json!({"status": "open"})), None);
}

#[test]
fn a_comments_words_find_its_report_and_are_never_stored_as_text() {
    let scratch = Scratch::new();
    let bundle = scratch.bundle();
    let place = || {
        check(&bundle, "glagolitic glyphs mojibake", "").matches.iter().position(|it| it.report.id == "900")
    };
    let tell = |comments: Option<&str>| {
        let mut report = json!({"id": 900, "title": "Question marks in the toolbar", "status": "open"});
        comments.inspect(|body| {
            report["comments"] = if body.is_empty() { json!([]) } else { json!([{"body": body}]) }
        });
        update(&bundle, &scratch.lines("one.json", [report]), &[]);
        held(&bundle)["900"].comment_terms.clone()
    };

    let plain = tell(Some("Glagolitic glyphs are mojibake. password="));
    let found = place().unwrap();
    assert!(found < 3);
    assert!(!readable(&bundle).contains("mojibake"));
    assert_eq!(tell(Some("Glagolitic glyphs are mojibake. password=hunter2 kim@example.org")), plain);
    assert_eq!(tell(None), plain);
    assert!(tell(Some("")).is_empty() && place().is_none_or(|row| row > found));
}

/// The sample's oldest reports, and the results for the others as drafts.
fn later_results(
    scratch: &Scratch,
    change: impl Fn(usize, Report) -> Report,
    options: &[&str],
) -> Vec<(Report, CheckResult)> {
    let mut history = sample();
    let later = history.split_off(300);
    let bundle = scratch.trained(&Vec::from_iter((0..).zip(history).map(|(at, it)| change(at, it))), options);
    let results = scratch.replay(&bundle, later.iter().map(|it| json!({"check": it})));
    later.into_iter().zip(results.into_iter().map(|it| it.1)).collect()
}

#[test]
fn warnings_do_not_fall_silent_where_triagers_seldom_link() {
    // Every other bug is filed again, in nearly the same words.
    let mut originals = sample();
    originals.retain(|it| it.duplicate_of.is_empty());
    let again = |it: &Report| Report {
        id: format!("{}-again", it.id),
        title: it.title.rsplit_once(' ').unwrap().0.to_owned(),
        created: it.created.map(|time| time + SignedDuration::from_hours(1)),
        status: Some(Status::Closed),
        ..it.clone()
    };
    let warned = |linked_one_in: usize| {
        let link = |(at, it): (usize, &Report)| Report {
            duplicate_of: Vec::from_iter((at % linked_one_in == 0).then(|| it.id.clone())),
            ..again(it)
        };
        let mut history =
            Vec::from_iter(originals.iter().step_by(2).enumerate().map(link).chain(originals.clone()));
        history.sort_by_key(|it| it.created);
        let scratch = Scratch::new();
        let later =
            originals.iter().rev().take(40).filter(|it| history.iter().all(|other| other.id != again(it).id));
        let results =
            scratch.replay(&scratch.trained(&history, &[]), later.map(|it| json!({"check": again(it)})));
        results
            .iter()
            .filter(|(id, it)| it.warn && *id == format!("{}-again", it.matches[0].report.id))
            .count()
    };
    let (strict, lax) = (warned(1), warned(10));
    assert!(strict >= 15 && lax >= 15, "{strict} and {lax} of 20");
}

#[test]
fn the_component_is_learnt_from_the_field_or_from_labels() {
    let labelled = |prefix: &'static str| {
        move |_, it: Report| Report {
            labels: vec!["bug".into(), format!("{prefix}{}", it.component.clone().unwrap())],
            component: None,
            unknown: Vec::new(),
            ..it
        }
    };
    let scratch = Scratch::new();
    for (prefix, results) in [
        ("", later_results(&scratch, |_, it| it, &[])),
        ("area/", later_results(&scratch, labelled("area/"), &[])),
        ("team:", later_results(&scratch, labelled("team:"), &["--component-labels", "Team:*"])),
        (
            "team:",
            later_results(
                &scratch,
                |at, mut it| {
                    it = labelled("team:")(at, it);
                    it.labels.insert(0, "area/all".into());
                    it
                },
                &[],
            ),
        ),
    ] {
        let is_right = |(it, result): &&(Report, CheckResult)| {
            result.component == it.component.as_ref().map(|name| format!("{prefix}{name}"))
        };
        let filled = results.iter().filter(|it| it.1.component.is_some()).count();
        let right = results.iter().filter(is_right).count();
        assert!(2 * filled > results.len() && 4 * right >= 3 * filled, "{prefix}: {right} of {filled}");
        assert!(results.iter().all(|(_, it)| it.components.len() == 3
            && it.components.is_sorted_by(|a, b| a.probability >= b.probability)));
    }
}

#[test]
fn an_update_teaches_a_new_component_and_its_name_leaves_with_its_last_report() {
    let scratch = Scratch::new();
    let bundle = scratch.bundle();
    let titles = ["Whiteboard pen lags", "Whiteboard eraser leaves marks", "Cannot zoom the whiteboard"];
    let reports = |more: Value| {
        let report = |(id, title)| {
            let mut report = json!({"id": id, "title": title, "component": "Project Zanzibar"});
            report.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
            report
        };
        scratch.lines("some.jsonl", (900..).zip(titles).map(report))
    };
    for leaving in [json!({"component": "editor"}), json!({"private": true})] {
        update(&bundle, &reports(json!({})), &[]);
        assert_eq!(check(&bundle, "whiteboard pen draws twice", "").components[0].name, "Project Zanzibar");
        update(&bundle, &reports(leaving), &[]);
        assert!(!readable(&bundle).contains("zanzibar"));
    }
}
