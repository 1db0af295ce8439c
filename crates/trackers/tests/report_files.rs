//! Report files as people write them.

use dejabug_core::{Report, Status};
use dejabug_trackers::{oldest_first, parse};
use jiff::Timestamp;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const CLEAN: &str = r#"{"id":"4","title":"Größe","created":"2024-03-01T00:00:00Z","status":"duplicate","duplicate_of":["2"]}"#;

fn error(text: &str) -> String {
    parse("in.jsonl", text.as_bytes()).map(drop).expect_err("it was accepted").to_string()
}

#[test]
fn other_spellings_give_the_same_report() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let variants = [
        format!("\u{FEFF}\r\n{CLEAN}\r\n\r\n").into_bytes(),
        format!("\r{CLEAN}\r").into_bytes(),
 utf16(&format!("\u{FEFF}{CLEAN}")),
        r#"{"ID":4,"Title":"Größe","created":"2024-03-01","status":"Duplicate","duplicate_of":2.0,"body":null}"#.into(),
        CLEAN.replace("T00:00:00Z", " 00:00").into_bytes(),
        CLEAN.replace("T00:00:00Z", "T01:00:00.000+0100").into_bytes(),
    ];
    for variant in variants {
        assert_eq!(parse("", &variant).unwrap(), parse("", CLEAN.as_bytes()).unwrap());
    }
}

#[test]
fn an_error_names_the_line_and_the_cause() {
    let second_line = |line: &str| error(&format!("{CLEAN}\n{line}"));
    for (line, cause) in [
        (r#"{"id":"5","tit"#, "cut short"),
        ("id,title", "not JSON from column 1"),
        ("[", "a JSON array"),
        ("7", "not a JSON object"),
        (r#"{"id":"5"}"#, r#"no "title""#),
        (r#"{"id":" ","title":"x"}"#, r#"no "id""#),
        (r#"{"id":"5","title":["x"]}"#, "must be a string"),
        (r#"{"id":"5","title":"x","created":"01/02/2024"}"#, "write it as 2024-03-01"),
        (r#"{"id":"5","title":"x","status":"triaged"}"#, "one of open, fixed, closed, duplicate"),
        (r#"{"id":4,"title":"x"}"#, "already used in in.jsonl, line 1"),
    ] {
        let error = second_line(line);
        assert!(error.starts_with("in.jsonl, line 2: ") && error.contains(cause), "{error}");
    }
    assert!(error(&format!("{CLEAN}\r{CLEAN}")).contains("line 2: the id"));
    assert!(error(" \n").starts_with("in.jsonl is empty"));
}

#[test]
fn reports_are_put_in_the_order_of_their_dates() {
    let report = |(id, second): (&str, Option<i64>)| Report {
        id: id.into(),
        created: second.map(|second| Timestamp::constant(second, 0)),
        ..Report::default()
    };
    let reports = [("c", Some(9)), ("a", Some(1)), ("b", None)].map(report).to_vec();
    assert_eq!(oldest_first(reports).into_iter().map(|report| report.id).collect::<String>(), "abc");
}

prop_compose! {
    fn reports()(
        (id, title, body) in ("[\\w-]{1,9}", "(?s).*", "(?s).*"),
        second in prop::option::of(0..4_000_000_000i64),
        status in prop::option::of(prop::sample::select(&Status::ALL[..])),
        duplicate_of in prop::collection::vec("\\w{1,9}", 0..3),
        labels in prop::collection::vec("\\w{1,9}", 0..3),
        url in prop::option::of("https://example\\.org/\\w+"),
    ) -> Report {
        Report { id, title, body, created: second.map(|it| Timestamp::constant(it, 0)), status, duplicate_of, labels, url }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_report_survives_a_round_trip(report in reports()) {
        prop_assert_eq!(parse("", &serde_json::to_vec(&report)?)?, [report]);
    }

    #[test]
    fn a_damaged_line_is_read_or_refused_by_name(at in 0..CLEAN.len(), noise: Vec<u8>) {
        let bytes = [&CLEAN.as_bytes()[..at], &noise[..noise.len().min(3)], &CLEAN.as_bytes()[at + 1..]].concat();
        if let Err(error) = parse("in.jsonl", &bytes) {
            prop_assert!(error.to_string().starts_with("in.jsonl"));
        }
    }
}
