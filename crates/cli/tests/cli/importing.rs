use std::path::Path;

use crate::support::*;

const JIRA: &str = "Summary;Issue key;Resolution;Created;Outward issue link (Duplicate)
Saving crashes;APP-2;Duplicate;14/Mar/24 08:00;APP-1
Crash on save;APP-1;Fixed;13/Mar/24 08:00;
";

#[test]
fn import_prints_a_report_file_oldest_first_and_its_summary_apart() {
    let scratch = Scratch::new();
    let mut import = dejabug("import", &scratch.file("jira.csv", JIRA));
    import.args(["--url", "https://example.org/browse/{id}"]);
    let (printed, summary) = succeed_with_notes(&mut import);
    assert_eq!(summary, "Read 2 reports from Jira, with 1 duplicate link.\n");
    let first: serde_json::Value = serde_json::from_str(printed.lines().next().unwrap()).unwrap();
    assert_eq!(
        [&first["id"], &first["status"], &first["url"]],
        ["APP-1", "fixed", "https://example.org/browse/APP-1"]
    );

    assert_eq!(succeed(import.arg("--out").arg(scratch.path("out.jsonl"))), "");
    assert_eq!(succeed(&mut dejabug("import", &scratch.path("out.jsonl"))), printed);
}

#[test]
fn an_export_without_links_is_told_how_to_get_them() {
    let scratch = Scratch::new();
    let (_, notes) =
        succeed_with_notes(&mut dejabug("import", &scratch.file("bugs.csv", "bug_id,short_desc\n1,Slow\n")));
    assert!(notes.contains("export the search as XML"), "{notes}");
}

#[test]
fn neither_a_failed_import_nor_a_slip_of_the_hand_loses_a_file() {
    let scratch = Scratch::new();
    let (jira, out) = (scratch.file("jira.csv", JIRA), scratch.path("out.jsonl"));
    succeed(dejabug("import", &jira).arg("--out").arg(&out));
    let earlier = std::fs::read_to_string(&out).unwrap();
    fail(dejabug("import", &jira).arg("--out").arg(&jira), &["would be lost"]);
    fail(dejabug("import", &out).arg("--out").arg(&jira), &["would be lost"]);
    fail(
        dejabug("import", &scratch.file("cut.json", "[{")).arg("--out").arg(&out),
        &["cut.json, line 1", "cut short"],
    );
    assert_eq!([jira, out].map(|it| std::fs::read_to_string(it).unwrap()), [JIRA, &earlier]);
}

#[test]
fn the_file_that_is_written_is_no_export_of_its_folder() {
    let scratch = Scratch::new();
    for title in ["Old", "New"] {
        scratch.file("exports/bugs.csv", format!("id,title\n1,{title}\n"));
        succeed(
            dejabug("import", &scratch.path("exports"))
                .arg("--out")
                .arg(scratch.path("exports/reports.jsonl")),
        );
        assert!(std::fs::read_to_string(scratch.path("exports/reports.jsonl")).unwrap().contains(title));
    }
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(succeed(&mut dejabug("completions", Path::new(shell))).contains("private-repository"));
    }
}
