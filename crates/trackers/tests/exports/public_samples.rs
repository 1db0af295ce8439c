//! Real exports, which are kept outside the repository.

use std::path::Path;

use dejabug_trackers::{Options, read};

/// Each with its reports, and its links that have both ends in the file.
const SAMPLES: [(&str, usize, usize); 25] = [
    ("github/rest-issues-neovim-duplicates-with-comments.json", 13, 5),
    ("github/rest-list-page-vscode-with-prs.json", 17, 0),
    ("github/gh-issue-list-onemount.json", 115, 0),
    ("github/gh-issue-list-utf16.json", 17, 0),
    ("jira/csv-all-fields-kafka.csv", 52, 10),
    ("jira/csv-all-fields-jfrog-12-hour-dates.csv", 24, 3),
    ("jira/csv-all-fields-qt-apostrophe-dates.csv", 7, 1),
    ("jira/rss-cloud-pax-logging.xml", 17, 4),
    ("jira/rss-server-mongodb.xml", 20, 0),
    ("jira/rest-v2-issues-zookeeper.json", 13, 6),
    ("jira/rest-v2-search-page.json", 2, 0),
    ("jira/rest-v3-issue-adf.json", 1, 0),
    ("bugzilla/xml-one-duplicate.xml", 1, 0),
    ("bugzilla/xml-many-bugs-miro.xml", 14, 0),
    ("bugzilla/xml-with-not-permitted-bug.xml", 1, 0),
    ("bugzilla/buglist-field-names.csv", 5, 0),
    ("bugzilla/buglist-display-names-mozilla.csv", 40, 0),
    ("bugzilla/rest-response-mozilla.json", 3, 0),
    ("bugzilla/rest-bugs-with-comments-mozilla.jsonl", 10, 0),
    ("gitlab/rest-issues-snowflake-spend.json", 16, 0),
    ("gitlab/csv-export-with-index-column.csv", 11, 0),
    ("redmine/rest-issues-spanish-statuses.json", 3, 0),
    ("redmine/rest-issues-old-date-format.json", 26, 0),
    ("linear/csv-export-2023.csv", 10, 0),
    ("trac/csv-one-ticket-ghc.csv", 1, 0),
];

#[test]
#[ignore = "it needs ../shared/exports, where scripts/test runs it"]
fn each_real_export_gives_its_reports_and_links() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/exports");
    for (name, reports, links) in SAMPLES {
        let summary = read(&[folder.join(name)], &Options::default()).unwrap().summary;
        assert_eq!((summary.reports, summary.links), (reports, links), "{name}");
        assert!(
            summary.trackers.iter().all(|it| name.starts_with(&it.to_lowercase()))
                && summary.trackers.len() == 1,
            "{name}"
        );
    }
}
