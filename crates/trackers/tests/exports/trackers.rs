use dejabug_report::Status::{self, Closed, Duplicate, Fixed, Open};
use dejabug_trackers::{Dropped, oldest_first};

use super::*;

/// Each fixture with its tracker, how report 1 was resolved as far as it can say, the address of
/// that report, and whether it can hold the link.
const CASES: [(&str, &str, Status, Option<&str>, bool); 17] = [
    ("github-rest.json", "GitHub", Closed, Some("acme/app/issues/1"), true),
    ("github-gh.json", "GitHub", Closed, Some("acme/app/issues/1"), true),
    ("jira.csv", "Jira", Fixed, None, true),
    ("jira.xml", "Jira", Fixed, Some("browse/APP-1"), true),
    ("jira-rest.json", "Jira", Fixed, Some("browse/APP-1"), true),
    ("bugzilla.xml", "Bugzilla", Fixed, Some("show_bug.cgi?id=1"), true),
    ("bugzilla-rest.json", "Bugzilla", Fixed, None, true),
    ("gitlab-rest.json", "GitLab", Closed, Some("acme/app/-/issues/1"), true),
    ("gitlab.csv", "GitLab", Closed, Some("acme/app/-/issues/1"), false),
    ("redmine.json", "Redmine", Closed, None, true),
    ("linear.csv", "Linear", Fixed, None, true),
    ("trac.csv", "Trac", Fixed, None, false),
    ("mantis.csv", "Mantis", Fixed, None, true),
    ("mantis.xml", "Mantis", Fixed, Some("view.php?id=1"), true),
    ("mantis-rest.json", "Mantis", Fixed, None, true),
    ("sourceforge.json", "SourceForge", Fixed, None, true),
    ("bitbucket.json", "Bitbucket", Closed, None, true),
];

#[test]
fn every_trackers_export_gives_the_same_three_reports() {
    for (name, tracker, resolved, page, has_link) in CASES {
        let Export { reports, summary, .. } = export(fixture(name));
        let reports = oldest_first(reports);
        assert_eq!(Vec::from_iter(summary.trackers.clone()), [tracker], "{name}");

        let facts = |it: &Report| {
            format!("{} {} {:?}", it.id.trim_start_matches("APP-"), it.title, it.created.unwrap())
        };
        assert_eq!(
            reports.iter().map(facts).collect::<Vec<_>>(),
            [
                "1 Crash on save 2024-03-13T08:00:00Z",
                "2 Saving crashes 2024-03-14T08:00:00Z",
                "3 Add a dark theme 2024-03-15T08:00:00Z"
            ],
            "{name}"
        );
        assert_eq!(
            reports.iter().map(|it| it.status.unwrap()).collect::<Vec<_>>(),
            [resolved, Duplicate, Open],
            "{name}"
        );
        let body = reports[0].body.split_whitespace().collect::<Vec<_>>().join(" ");
        assert_eq!(
            (&*body, Vec::from_iter(reports[0].tags())),
            ("It crashes: at List<T>.add", vec!["editor"]),
            "{name}"
        );
        assert_eq!(reports[2].body, "", "{name}");
        assert_eq!(reports[0].url, page.map(|page| format!("https://example.org/{page}")), "{name}");

        let links: Vec<_> =
            reports.iter().flat_map(|it| it.duplicate_of.iter().map(|other| (&it.id, other))).collect();
        assert_eq!(links, Vec::from_iter(has_link.then_some((&reports[1].id, &reports[0].id))), "{name}");
        assert_eq!(summary.advice().is_none(), has_link, "{name}");
        assert!(!format!("{reports:?}").contains("Hidden"), "{name}");
    }
}

#[test]
fn the_summary_says_what_was_dropped_and_why() {
    let summary = |name| export(fixture(name)).summary.to_string();
    assert_eq!(
        summary("github-rest.json"),
        "Read 3 reports from GitHub, with 1 duplicate link.\nDropped 1 pull request."
    );
    assert!(summary("bugzilla.xml").ends_with("Dropped 2 private reports, since a bundle is public."));
    assert_eq!(export(fixture("bugzilla.xml")).withheld.len(), 2);
}

#[test]
fn a_private_repository_is_read_only_on_request() {
    let issue = br#"{"number": 1, "title": "x", "state": "open", "repository": {"private": true}}"#;
    assert_eq!(export(issue).summary.dropped[&Dropped::PrivateRepository], 1);
    let options = Options { private_repository: true, ..Options::default() };
    assert_eq!(parse("", issue, &options).unwrap().reports.len(), 1);
}

#[test]
fn any_other_export_is_read_by_its_names_or_a_mapping() {
    let usual = reports("Ticket;Subject;Details;Opened;State\n7;Slow;Very;2024-03-01;Rejected\n");
    let mappings = ["id=Ref.", "title=Was", "body=more.text", "created=When", "status=Stand"]
        .map(|it| it.parse().unwrap());
    let options = Options { mappings: mappings.to_vec(), ..Options::default() };
    let json = br#"{"data": [{"Ref.": 7, "was": "Slow", "more": {"text": "Very"}, "when": "2024-03-01", "stand": "closed"}]}"#;
    assert_eq!(parse("", json, &options).unwrap().reports, usual);
    assert_eq!((&*usual[0].id, &*usual[0].body, usual[0].status), ("7", "Very", Some(Closed)));
}

#[test]
fn a_mapping_to_a_field_that_no_record_has_is_an_error() {
    for (mapping, text) in [
        ("private=Visibilty", "id,title,Visibility\n1,x,Staff\n"),
        ("body=Txet", r#"{"title": "x", "text": "y"}"#),
    ] {
        let options = Options { mappings: vec![mapping.parse().unwrap()], ..Options::default() };
        assert!(
            parse("", text.as_bytes(), &options)
                .unwrap_err()
                .to_string()
                .contains(&format!("for --map {mapping}"))
        );
    }
}

#[test]
fn any_table_loses_its_private_rows_and_its_html() {
    let table = "ID,Title,Repro Steps,Visibility,Tags\n1,a,<div>It &lt;hangs&gt;</div>,Public,\n2,b,,Staff,\n3,c,,,ui; Confidential\n";
    assert_eq!(reports(table).into_iter().map(|it| it.body).collect::<Vec<_>>(), ["It <hangs>"]);
}

#[test]
fn reports_without_ids_are_numbered_and_without_dates_ordered_by_id() {
    let ids = |text: &str| reports(text).into_iter().map(|it| it.id + &it.title).collect::<Vec<_>>();
    assert_eq!(ids("title\nb\na\n"), ["1b", "2a"]);
    assert_eq!(ids("Bug ID,Summary\n10,b\n9,a\n"), ["9a", "10b"]);
}

#[test]
fn two_rows_with_one_id_and_page_and_different_titles_are_both_kept() {
    let Export { reports, summary, .. } =
        export("iid,title,url\n1,a,https://example.org/1\n1,b,https://example.org/1\n");
    assert_eq!((&*reports[0].id, &*reports[1].id, summary.renamed), ("1", "1-3", 1));
}

#[test]
fn an_address_comes_from_the_template_and_never_holds_credentials() {
    let options = Options { url: Some("https://example.org/{id}".into()), ..Options::default() };
    let line = br#"{"id": "A-1 ?", "title": "x", "url": "https://kim:hunter2@example.org/1"}"#;
    assert_eq!(
        parse("", line, &options).unwrap().reports[0].url.as_deref(),
        Some("https://example.org/A-1%20%3F")
    );
    assert_eq!(reports(line)[0].url.as_deref(), Some("https://example.org/1"));
}

#[test]
fn a_folders_files_are_one_tracker_in_which_the_latest_version_counts_and_private_wins() {
    let files = [
        (
            "a.JSON",
            r#"[{"id": 1, "title": "new", "updated": "2024-03-02"}, {"id": 2, "title": "x", "private": true}]"#,
        ),
        ("b.csv", "id,title,updated,duplicate of\n1,old,2024-03-01,\n2,x,,\n3,y,,#1\n"),
        ("notes.txt", "not an export"),
        (".hidden.json", "{"),
    ];
    let export = folder(&files, &Options::default()).unwrap();
    assert_eq!(export.reports.iter().map(|it| &*it.title).collect::<Vec<_>>(), ["new", "y"]);
    assert_eq!((export.summary.links, export.pulls.len()), (1, 0));
}

#[test]
fn an_id_with_an_email_address_gives_way_to_its_hash_and_keeps_its_links() {
    let export = export(
        "id,title,duplicate of\nkim@example.org,a,\n<7.x@mail.example.org>,b,kim@example.org\nzlib@1.3.1,c,\n",
    );
    assert!(!format!("{export:?}").contains("example.org"));
    assert_eq!(export.summary.links, 1);
    assert!(export.reports.iter().any(|it| it.id == "zlib@1.3.1"));
}
