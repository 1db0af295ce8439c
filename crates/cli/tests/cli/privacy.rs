//! What is planted in an export must be in no part of the bundle.

use std::path::Path;

use dejabug_core::text::Bag;
use serde_json::json;

use crate::support::*;

/// Each of these words is only ever part of a secret or of a private report.
const PLANTED: [&str; 7] =
    ["zugzwang", "quixotry", "hunterxylo", "kwyjibo", "vexillum", "syzygy", "embargoed"];

/// Every text of a bundle, and whether its index has any term of the planted words.
fn decoded(bundle: &Path) -> (String, bool) {
    let planted = Bag::of_title(&PLANTED.join(" "));
    let has_term =
        held(bundle).values().any(|entry| planted.iter().any(|it| entry.terms.find(it.term()).is_some()));
    (readable(bundle), has_term)
}

#[test]
fn private_reports_addresses_and_secrets_reach_no_part_of_a_bundle() {
    let scratch = Scratch::new();
    let secrets = format!(
        "mail zugzwang@quixotry.example at https://kim:hunterxylo@example.org with password=kwyjibo and ghp_vexillum{}",
        "0".repeat(28)
    );
    let key = ["BEGIN", "END"].map(|word| format!("-----{word} PRIVATE KEY-----")).join("\nsyzygy\n");
    // So many that they would be tokens and a topic of their own.
    let planted = (0..40).flat_map(|at| {
        [
            json!({"id": format!("s{at}"), "title": secrets, "body": format!("{at} {secrets}\n{key}"), "labels": [secrets],
                   "url": "https://kim:hunterxylo@example.org/1", "duplicate_of": "embargoed-0"}),
            json!({"id": format!("embargoed-{at}"), "title": "Embargoed flaw", "body": "Embargoed", "confidential": true}),
        ]
    });
    let export = scratch.reports(60, &planted.map(|it| format!("{it}\n")).collect::<String>());
    let (trained, updated) = (scratch.path("trained"), scratch.bundle());
    succeed(&mut train(&export, &trained));
    succeed(dejabug("update", &updated).arg(&export));

    for bundle in [trained, updated] {
        let (text, has_term) = decoded(&bundle);
        assert!(text.contains("mail … at"), "the public part of the titles is there");
        assert_eq!((PLANTED.iter().find(|word| text.contains(&word[..6])), has_term), (None, false));
    }
}

#[test]
fn a_report_that_turns_private_leaves_the_index_and_the_folder() {
    let scratch = Scratch::new();
    let (bundle, report) =
        (scratch.bundle(), r#"{"id": "900", "title": "Embargoed flaw", "body": "A syzygy"#);
    succeed(dejabug("update", &bundle).arg(scratch.file("public.json", format!("{report}\"}}"))));
    assert!(decoded(&bundle).0.contains("embargoed") && decoded(&bundle).1);

    succeed(
        dejabug("update", &bundle)
            .arg(scratch.file("private.json", format!("{report}\", \"private\": true}}"))),
    );
    assert!(!decoded(&bundle).0.contains("embargoed") && !decoded(&bundle).1);
}

#[test]
fn it_does_so_by_way_of_an_imported_file_too() {
    let scratch = Scratch::new();
    for others in ["", "901,Public,no\n"] {
        let bundle = scratch.bundle();
        succeed(dejabug("update", &bundle).arg(scratch.file("public.csv", "id,title\nembargoed,Flaw\n")));
        let imported = succeed(&mut dejabug(
            "import",
            &scratch.file("private.csv", format!("id,title,private\nembargoed,Flaw,yes\n{others}")),
        ));
        succeed(dejabug("update", &bundle).arg(scratch.file("imported.jsonl", &imported)));
        assert!(!imported.contains("embargoed") && !decoded(&bundle).0.contains("embargoed"));
    }
}

#[test]
fn an_update_reads_exports_as_training_did() {
    let scratch = Scratch::new();
    let rows: String = (0..20).map(|id| format!("{id},Button {id} is dead,\n")).collect();
    let table = |more: &str| scratch.file("bugs.csv", format!("id,Problem,NDA\n{rows}{more}"));
    let (bundle, options) = (
        scratch.path("bundle"),
        ["--map", "title=Problem", "--map", "private=NDA", "--url", "https://example.org/{id}"],
    );
    succeed(train(&table(""), &bundle).args(options));

    succeed(dejabug("update", &bundle).arg(table("20,Embargoed flaw,x\n21,Marmalade gauge,\n")));
    assert!(!decoded(&bundle).0.contains("embargoed"));
    assert_eq!(held(&bundle)["21"].url.as_deref(), Some("https://example.org/21"));
    fail(
        dejabug("update", &bundle).arg(scratch.file("fewer.csv", "id,Problem\n20,Embargoed flaw\n")),
        &["no field \"NDA\""],
    );
    succeed(dejabug("update", &bundle).arg(scratch.file("later.jsonl", r#"{"id": 22, "title": "Walrus"}"#)));
}
