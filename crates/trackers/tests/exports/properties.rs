use dejabug_report::{Comment, Part, Status};
use dejabug_trackers::report_file;
use jiff::Timestamp;
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::RngSeed;
use strum::VariantArray;

use super::*;

prop_compose! {
    fn any_report()(
        (title, body) in ("(?s).*", "(?s).*"),
        second in prop::option::of(0..1_790_000_000i64),
        comments in prop::collection::vec("\\w(?s).{0,20}", 0..3),
        component in prop::option::of("\\w[\\w,]{0,8}"),
        fixed_in in prop::option::of("[0-9][\\w,.]{0,8}"),
        private in prop::option::of(Just(false)),
        unknown in subsequence(vec![Part::Id, Part::Private], 0..=2),
        private_repository: bool,
        status in prop::option::of(select(Status::VARIANTS)),
        duplicate_of in prop::collection::btree_set("[\\w#/]{1,9}", 0..3),
        labels in prop::collection::btree_set("\\w[\\w,]{0,8}", 0..3),
        url in prop::option::of("https://example\\.org/\\w+"),
    ) -> Report {
        let created = second.map(|it| Timestamp::constant(it, 0));
        let (duplicate_of, labels) = (Vec::from_iter(duplicate_of), Vec::from_iter(labels));
        Report {
            comments: comments.into_iter().map(|body| Comment { created, body }).collect(),
            updated: created,
            resolved: created.filter(|_| status != Some(Status::Open)),
            title, body, created, status, fixed_in, duplicate_of, component, labels, url, private, private_repository, unknown,
            ..Report::default()
        }
    }
}

fn fixtures() -> Vec<Vec<u8>> {
    let mut files: Vec<_> =
        std::fs::read_dir(FIXTURES).unwrap().map(|it| std::fs::read(it.unwrap().path()).unwrap()).collect();
    files.sort();
    files
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_report_file_survives_a_round_trip(mut written in prop::collection::vec(any_report(), 1..4)) {
        written.iter_mut().enumerate().for_each(|(at, it)| it.id = format!("#{}-x.0", 9 - at));
        let mut file = Vec::new();
        report_file::write(&mut file, &written, Default::default())?;
        prop_assert_eq!(reports(file), written);
    }

    #[test]
    fn a_damaged_export_is_read_or_refused_by_name(
        mut bytes in select(fixtures()),
        edits in prop::collection::vec((any::<Index>(), 0..12usize, "[\\[\\]{}<>&#;,\"'`*!/:\n\0 0-9aé€-]{0,4}"), 1..4),
    ) {
        for (at, length, noise) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + length), noise.bytes());
        }
        if let Err(error) = parse("export", &bytes, &Options::default()) {
            prop_assert!(error.to_string().starts_with("export"));
        }
    }

    #[test]
    fn any_markup_and_any_date_are_read_or_refused(
        body in "(```|\\{code\\}|\\{\\{\\{|<!--|\\]\\(http:|\\|http:|\\*\\*|[\\[\\]{}<>()`*!&#=\n é€a])*",
        created in "[0-9]{1,4}[-/. ]([0-9]{1,3}|[a-zſK]{2,4})[-/. ][0-9]{1,5}( [0-9]{1,3}:[0-9]{1,3}( ?[ap]m)?( [+-][0-9]{4})?)?",
        signs in select(vec![&["number", "state"][..], &["issue_key"], &["key", "link"], &["ticket"]]),
    ) {
        let mut record = serde_json::json!({ "title": "x", "summary": "x", "body": body });
        signs.iter().for_each(|&sign| record[sign] = "1".into());
        prop_assert!(reports(record.to_string())[0].body.len() <= body.len());
        record["created"] = created.into();
        if let Err(error) = parse("export", record.to_string().as_bytes(), &Options::default()) {
            prop_assert!(error.to_string().contains("date"));
        }
    }
}
