use super::*;

#[test]
fn an_error_names_the_place_and_the_cause() {
    let first = r#"{"id":4,"title":"x"}"#;
    for (text, start) in [
        (format!("{first}\nid,title"), "in, line 2: this is not JSON from column 1"),
        (format!("{first}\n7"), "in, line 2: this is not a JSON object"),
        (format!("{first}\n{{\"id\":5}}"), r#"in, line 2: there is no "title""#),
        (format!("[{first},{{\"title\":\"y\"}}]"), r#"in, record 2: there is no "id""#),
        (
            format!("{first}\n\n{}", first.replace('x', "y")),
            r#"in, line 3: the id "4" was already used in in, line 1"#,
        ),
        (
            "id,problem\n1,x\n".into(),
            r#"in, row 1: no "Title", "Summary" or "Subject" column in "id,problem""#,
        ),
        ("id,problem,duplicate of\n1,x,\n".into(), r#"in, row 2: there is no "title""#),
        (format!("{first}\n{{\"id\":5,\"duplicate_of\":4}}"), r#"in, line 2: there is no "title""#),
        ("id,title,created\n1,x,\n2,y,soon\n".into(), r#"in, row 3: "soon" is no date"#),
        ("id,title\n1,slow, very\n".into(), "in, row 2: it has 3 cells, and the header 2"),
        ("<html><body>Log in</body></html>".into(), "in, line 1: this is neither Jira's XML nor Bugzilla's"),
        ("[".repeat(200), "in, line 1: this is nested more than 128 deep"),
        (format!("<rss>{}", "<a>".repeat(200)), "in, line 1: this is nested more than 128 deep"),
        (" \n".into(), "in is empty"),
    ] {
        assert!(error(&text).starts_with(start), "{}", error(&text));
    }
    assert!(error(b"{\"title\": \"Gr\xF6\xDFe\"}").starts_with("in is not UTF-8"));
    assert!(error(b"7z\xBC\xAF\x27\x1C\0\x04").contains("unpack it"));
}

#[test]
fn a_file_that_is_cut_short_is_an_error() {
    for name in ["jira-rest.json", "gitlab-rest.json", "jira.xml", "bugzilla.xml"] {
        let whole = fixture(name);
        for end in (200..whole.trim_end().len()).step_by(7) {
            assert!(error(&whole[..end]).contains("cut short"), "{name} at {end}: {}", error(&whole[..end]));
        }
    }
    let table = fixture("jira.csv");
    for within in ["{code:java}", "café", "14/Mar", "Needs Design"] {
        assert!(error(&table[..table.find(within).unwrap()]).contains("cut short"), "{within}");
    }
}

#[test]
fn no_entity_is_loaded_from_outside() {
    let secret = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&secret, "swordfish").unwrap();
    let doctype = format!(r#"<!DOCTYPE bugzilla [<!ENTITY x SYSTEM "file://{}">]>"#, secret.path().display());
    let error = error(format!(
        "{doctype}<bugzilla><bug><bug_id>1</bug_id><short_desc>&x;</short_desc></bug></bugzilla>"
    ));
    assert!(error.contains("&x; is not one of XML's own entities"), "{error}");
}

#[test]
fn a_pasted_log_is_cut() {
    let log = "ö ERROR at `line`\n".repeat(600_000);
    for record in [
        serde_json::json!({"title": "x", "body": log}),
        serde_json::json!({"number": 1, "state": "open", "title": "x", "body": log}),
    ] {
        assert_eq!(reports(record.to_string())[0].body.chars().count(), 16_000);
    }
}
