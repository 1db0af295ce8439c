//! A replay, an update on disk and a check are one pipeline.

use dejabug_report::{Report, Status};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn every_prefix_of_events_gives_what_updates_on_disk_and_a_check_give() {
    let scratch = Scratch::new();
    let original = sample().into_iter().find(|it| it.id == "262").unwrap();
    let updates = [
        json!({"id": "900", "title": "Offline edits vanish", "body": "On the train.", "created": "2026-10-02T00:00:00Z", "status": "open"}),
        json!({"id": "901", "title": "Edits lost when offline", "created": "2026-10-03T00:00:00Z", "duplicate_of": ["902"]}),
        json!({"id": "902", "title": "Offline note overwritten", "body": "Again.", "created": "2025-06-01T00:00:00Z", "status": "open"}),
        json!({"id": "900", "title": "Offline edits vanish", "status": "duplicate", "duplicate_of": ["262"]}),
        json!(Report { status: Some(Status::Fixed), body: "Reworded.".into(), ..original }),
        json!({"id": "902", "title": "Offline notes are replaced"}),
        json!({"id": "900", "title": "Offline edits vanish", "component": "trains", "comments": [{"created": "2026-10-04T00:00:00Z", "body": "Mine was overwritten."}]}),
        json!({"id": "262", "private": true}),
        json!({"id": "262", "title": "Notes edited offline return"}),
    ];
    let (title, body) = ("offline edits are overwriten", "My note was gone.");
    let checked = |at: usize| json!({"check": {"id": format!("{at}/full"), "title": title, "body": body}});
    let events: Vec<Value> =
        updates.iter().enumerate().flat_map(|(at, it)| [json!({"update": it}), checked(at)]).collect();
    let results = scratch.replay(&BUNDLE, events);
    assert_eq!(results.len(), updates.len());

    let bundle = scratch.bundle();
    for (at, (report, (id, result))) in updates.iter().zip(&results).enumerate() {
        update(&bundle, &scratch.lines("one.json", [report.clone()]), &[]);
        assert_eq!((id, result), (&format!("{at}/full"), &check(&bundle, title, body)));
    }
    let changes = results.windows(2).map(|pair| pair[0].1 != pair[1].1);
    assert_eq!(Vec::from_iter(changes), [true, true, true, true, true, true, true, false]);
}

#[test]
fn a_draft_without_a_time_is_being_written_now() {
    let scratch = Scratch::new();
    let (bundle, now, title) = (scratch.bundle(), Timestamp::now(), "marmalade dial turns");
    let filed =
        json!({"id": 900, "title": "Marmalade gauge spins", "created": now - SignedDuration::from_mins(1)});
    update(&bundle, &scratch.lines("one.json", [filed.clone()]), &[]);
    let checked = check(&bundle, title, "").matches[0].probability;

    let at = |time: Timestamp| json!({"check": {"id": "draft", "title": title, "created": time}});
    let results = scratch
        .replay(&BUNDLE, [json!({"update": filed}), at(now), at(now + SignedDuration::from_hours(12))]);
    let [from_now, from_later] = [0, 1].map(|at| (results[at].1.matches[0].probability - checked).abs());
    assert!(10.0 * from_now < from_later, "{from_now} {from_later}");
}

#[test]
fn a_draft_has_the_topic_of_the_stored_report_with_its_text() {
    let (scratch, stored) = (Scratch::new(), held(&BUNDLE));
    let events: Vec<Value> = sample().iter().map(|it| json!({"check": it})).collect();
    let results = scratch.replay(&BUNDLE, events);
    assert_eq!(results.len(), stored.len());
    for (id, result) in results {
        assert_eq!(result.topic, stored[&id].topic.map(usize::from), "{id}");
    }
}
