//! A draft at each stage of being typed, and in each way that it can be spelt.

use dejabug_core::rank::FIRST_ROW_SHARE;
use dejabug_report::{CheckResult, Report, Status};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::support::*;

const TRACE: &str = "TypeError: undefined is not a function\n  at dispatch (vendor.js:3:8549)\n  at handle (vendor.js:3:5252)";

fn draft(id: &str, title: &str, body: &str) -> Value {
    json!({"check": {"id": id, "title": title, "body": body}})
}

fn warns_of(result: &CheckResult, id: &str) -> bool {
    result.warn && result.shown > 0 && result.matches[0].report.id == id
}

#[test]
fn a_description_that_says_nothing_changes_nothing() {
    let title = "offline edits overwritten after reconnecting";
    let alone = check(&BUNDLE, title, "");
    assert!(warns_of(&alone, "262"), "{alone:?}");
    for body in ["I", "Please fix.", "I tried it today and it does not work. Please help."] {
        assert_eq!(check(&BUNDLE, title, body), alone, "{body}");
    }
}

#[test]
fn a_warning_stays_through_every_keystroke_of_the_description() {
    let body = "I wrote for an hour on the train with no signal. Back at home the note synced, and my changes were gone.";
    let typed = (0..=body.len())
        .map(|end| draft(&end.to_string(), "offline edits overwritten after reconnecting", &body[..end]));
    let results = Scratch::new().replay(&BUNDLE, typed);
    let lost = Vec::from_iter(results.iter().filter(|it| !warns_of(&it.1, "262")).map(|it| &it.0));
    assert!(results.len() > 100 && lost.is_empty(), "{lost:?}");
}

#[test]
fn the_title_of_an_open_report_warns_whatever_the_description() {
    let open = Vec::from_iter(sample().into_iter().filter(|it| it.status == Some(Status::Open)).take(25));
    let drafts = open
        .iter()
        .flat_map(|it| ["Please fix.", "Bitte beheben!", TRACE].map(|body| draft(&it.id, &it.title, body)));
    let results = Scratch::new().replay(&BUNDLE, drafts);
    assert_eq!(results.len(), 75);
    for (id, result) in results {
        assert!(warns_of(&result, &id), "{id}: {result:?}");
    }
}

#[test]
fn a_description_in_other_words_finds_what_a_vague_title_does_not() {
    let title = "Sync doesn't work";
    let described = check(
        &BUNDLE,
        title,
        "I wrote on the train with no signal. Back at home, all of my changes were gone.",
    );
    assert!(described.shown > 0 && described.matches[0].report.id == "262", "{described:?}");
    let alone = check(&BUNDLE, title, "").matches.into_iter().find(|it| it.report.id == "262");
    assert!(alone.is_none_or(|it| it.probability < described.matches[0].probability));
}

#[test]
fn a_burst_of_one_title_is_the_surest_warning_and_leads_to_its_first_report() {
    const TITLE: &str = "Blank window after updating to 5.2";
    let single = check(&BUNDLE, &sample()[0].title, "").matches[0].probability;
    for (count, least) in [(10, single.max(0.5)), (500, 0.98)] {
        let (scratch, start) = (Scratch::new(), Timestamp::now() - SignedDuration::from_hours(72));
        let report = |at: i64| {
            let created = start + SignedDuration::from_mins(5 * at);
            json!({"id": 1000 + at, "title": TITLE, "body": format!("Seen on laptop {at}."), "created": created, "status": "open"})
        };
        let (bundle, burst) = (scratch.bundle(), scratch.lines("burst.jsonl", (0..count).map(report)));
        update(&bundle, &burst, &[]);

        let result = check(&bundle, TITLE, "");
        assert!(warns_of(&result, "1000") && result.matches[0].probability > least, "{result:?}");
        assert_eq!(result.matches[0].report.reports, count as usize);
        let listed = succeed(dejabug("scan", &bundle).arg(&burst).arg("--csv"));
        assert_eq!(
            listed.lines().filter(|line| line.contains(",1000,")).count(),
            count as usize - 1,
            "{listed}"
        );
    }
}

#[test]
fn the_products_name_is_no_copy_of_a_report_with_that_title() {
    let events = [
        json!({"update": {"id": 900, "title": "LarkSpur", "status": "open"}}),
        draft("name", "LarkSpur", ""),
    ];
    let (_, result) = Scratch::new().replay(&BUNDLE, events).remove(0);
    assert_eq!((result.shown, result.warn), (0, false), "{result:?}");
}

#[test]
fn a_draft_that_says_nothing_has_no_topic_and_no_component() {
    for title in ["it doesn't work", "help"] {
        assert_eq!(check(&BUNDLE, title, ""), CheckResult { complete: true, ..CheckResult::default() });
    }
}

#[test]
fn one_probability_makes_a_row_or_a_warning_at_every_stage() {
    let stages = |it: &Report| {
        let title = it.title.split_once(' ').unwrap().1;
        ["", &it.body[..it.body.floor_char_boundary(25)], &it.body].map(|body| draft(&it.id, title, body))
    };
    let results = Scratch::new().replay(&BUNDLE, sample().iter().step_by(3).flat_map(stages));
    let rows = results.iter().flat_map(|(_, it)| {
        (0..it.matches.len().min(5)).map(move |row| {
            (it.matches[row].probability / if row == 0 { FIRST_ROW_SHARE } else { 1.0 }, row < it.shown)
        })
    });
    let warnings = results.iter().filter_map(|(_, it)| Some((it.matches.first()?.probability, it.warn)));
    for mut decisions in [Vec::from_iter(rows), Vec::from_iter(warnings)] {
        decisions.sort_by(|a, b| a.0.total_cmp(&b.0));
        assert_eq!(
            decisions.chunk_by(|a, b| a.1 == b.1).map(|it| it[0].1).collect::<Vec<_>>(),
            [false, true]
        );
    }
}

#[test]
fn a_draft_is_cleaned_of_markup_as_its_imported_copy_was() {
    let markdown = "## Kiosk\nThe **kiosk** [flickers](https://example.org/k) ![screenshot](shot.png)\n```js\nstrobe()\n```";
    let jira = "h2. Kiosk\nThe *kiosk* [flickers|https://example.org/k] !shot.png|thumbnail!\n{code:js}\nstrobe()\n{code}";
    let on_github = |it: &Report| json!({"number": it.id.parse::<u32>().unwrap(), "title": it.title, "state": "open", "body": it.body});
    let on_jira = |it: &Report| json!({"key": format!("APP-{}", it.id), "fields": {"summary": it.title, "description": it.body, "security": null}});
    for (marked, exported) in [(markdown, &on_github as &dyn Fn(&Report) -> Value), (jira, &on_jira)] {
        let (scratch, mut reports) = (Scratch::new(), sample());
        reports.truncate(40);
        (reports[0].title, reports[0].body) = ("Kiosk flickers".into(), marked.into());
        let export = scratch.lines("export.json", reports.iter().map(exported));
        succeed(dejabug("import", &export).arg("--out").arg(scratch.path("imported.jsonl")));
        let bundle = scratch.path("bundle");
        succeed(&mut train(&scratch.path("imported.jsonl"), &bundle));

        let result = check(&bundle, "Kiosk flickers", marked);
        assert!(result.warn && result.matches[0].report.title == "Kiosk flickers", "{result:?}");
        assert_eq!(
            result,
            check(&bundle, "Kiosk flickers", "Kiosk\nThe kiosk flickers https://example.org/k\nstrobe()")
        );
    }
}

#[test]
fn accents_make_no_difference_either_way() {
    let events = [
        json!({"update": {"id": "a", "title": "Le réseau échoue après la veille"}}),
        json!({"update": {"id": "b", "title": "La fenetre des preferences reste gelee"}}),
        draft("a", "reseau echoue apres veille", ""),
        draft("b", "fenêtre préférences gelée", ""),
    ];
    for (id, result) in Scratch::new().replay(&BUNDLE, events) {
        assert!(result.shown > 0 && result.matches[0].report.id == id, "{result:?}");
    }
}

#[test]
fn an_error_at_the_end_of_a_long_log_finds_its_report() {
    let body = |word: &str| {
        let log: String = (0..2000).map(|step| format!("INFO {word}{step} ready\n")).collect();
        format!("{log}QuokkaLedgerException: journal sealed\n  at org.lark.Journal.append(Journal.java:88)")
    };
    let events = [
        json!({"update": {"id": "a", "title": "Dies on launch", "body": body("module"), "status": "open"}}),
        draft("a", "Cannot start since yesterday", &body("plugin")),
    ];
    let (id, result) = Scratch::new().replay(&BUNDLE, events).remove(0);
    assert!(result.shown > 0 && result.matches[0].report.id == id, "{result:?}");
}
