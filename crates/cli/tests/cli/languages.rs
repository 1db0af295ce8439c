//! Trackers that are not in English. Their titles are model-written.

use std::path::PathBuf;

use dejabug_trainer::Teacher;

use crate::support::*;

/// Tab-separated: each line is one bug in German, Russian and Chinese.
const TITLES: &str = include_str!("titles.tsv");

fn column(number: usize) -> Vec<&'static str> {
    TITLES.lines().map(|line| line.split('\t').nth(number).unwrap()).collect()
}

/// Trains on the titles, and returns the bundle with what `train` said.
fn trained(scratch: &Scratch, titles: &[&str], teacher: &str) -> (PathBuf, String) {
    let report = |(id, title)| serde_json::json!({ "id": id, "title": title }).to_string() + "\n";
    let reports = scratch.file("reports.jsonl", titles.iter().enumerate().map(report).collect::<String>());
    let bundle = scratch.path("bundle");
    let output =
        dejabug("train", &reports).args(["--teacher", teacher, "--out"]).arg(&bundle).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{said}");
    (bundle, said)
}

#[test]
fn with_the_default_teacher_words_match_and_the_other_teacher_is_suggested() {
    let drafts = [
        ("German", "Bilder fehlen nach dem PDF Export"),
        ("Russian", "В PDF пропадают изображения"),
        ("Mandarin", "导出PDF后图片丢失"),
    ];
    for (number, (language, draft)) in drafts.into_iter().enumerate() {
        let scratch = Scratch::new();
        let (bundle, said) = trained(&scratch, &column(number), Teacher::DEFAULT);
        assert!(said.contains(language) && said.contains(Teacher::MULTILINGUAL), "{said}");
        let result = check(&bundle, draft, "");
        assert!(result.shown > 0 && result.matches[0].report.id == "3", "{result:?}");
    }
}

#[test]
fn the_multilingual_teacher_knows_one_bug_in_three_languages() {
    let scratch = Scratch::new();
    let (bundle, said) = trained(&scratch, &[0, 1, 2].map(column).concat(), Teacher::MULTILINGUAL);
    assert!(!said.contains("--teacher"), "{said}");

    // The languages share next to no words, so only the teacher's meaning can bring these up.
    let bugs = TITLES.lines().count();
    let translations_found = |(bug, title): (usize, &str)| {
        let ids =
            check(&bundle, title, "").matches.into_iter().map(|it| it.report.id.parse::<usize>().unwrap());
        ids.filter(|&id| id >= bugs && id % bugs == bug).count()
    };
    let found: usize = column(0).into_iter().enumerate().map(translations_found).sum();
    // Chance would find 7 of the 48.
    assert!(found >= 18, "{found} translations were among the matches");
}
