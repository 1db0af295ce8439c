//! A file as people really save it gives the reports of the clean one.

use dejabug_trackers::{DateOrder, oldest_first};
use jiff::Timestamp;

use super::*;

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn with_separator(table: &str, separator: u8) -> Vec<u8> {
    let mut out = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
    for row in csv::ReaderBuilder::new().has_headers(false).from_reader(table.as_bytes()).records() {
        out.write_record(&row.unwrap()).unwrap();
    }
    out.into_inner().unwrap()
}

#[test]
fn a_table_as_spreadsheets_save_it() {
    let clean = fixture("jira.csv");
    let (header, rows) = clean.split_once('\n').unwrap();
    for (name, variant) in [
        ("a byte-order mark", format!("\u{FEFF}{clean}").into_bytes()),
        ("UTF-16", utf16(&clean)),
        ("Excel's encoding", encoding_rs::WINDOWS_1252.encode(&clean).0.into_owned()),
        ("Windows line ends", clean.replace('\n', "\r\n").into_bytes()),
        ("old Mac line ends", clean.replace('\n', "\r").into_bytes()),
        ("no last line end", clean.trim_end().into()),
        ("semicolons", [b"sep=;\n", &with_separator(&clean, b';')[..]].concat()),
        ("tabs", with_separator(&clean, b'\t')),
        ("capitals", format!("{}\n{rows}", header.to_uppercase()).into_bytes()),
        ("empty rows", format!("\n{header}\n,,,\n\n{rows} \n,,,,,,,,,,,,\n").into_bytes()),
        ("a title above", format!("Summary\nAll bugs, 2024\n\n{clean}").into_bytes()),
        ("a sum below", format!("{clean}Total,,3610,,,,,,,,,,\n").into_bytes()),
        ("two exports joined", format!("{clean}{clean}").into_bytes()),
    ] {
        assert_eq!(parse(name, &variant, &Options::default()).unwrap().reports, reports(&clean), "{name}");
    }
}

#[test]
fn a_word_or_a_number_in_another_form_is_the_same() {
    let clean = "id,Résumé,État,Création\n11,x,Fermé,07/févr./24\n";
    for (plain, other) in [("é", "e\u{301}"), ("id", "ｉｄ"), ("11", "11.0"), ("11", "1.1E+01")] {
        assert_eq!(reports(clean.replace(plain, other)), reports(clean), "{other}");
    }
}

#[test]
fn a_table_in_a_russian_excels_encoding() {
    let clean = "id;title\n1;Ошибка при сохранении большого файла\n2;Не открывается окно настроек\n";
    assert_eq!(reports(encoding_rs::WINDOWS_1251.encode(clean).0), reports(clean));
}

#[test]
fn a_report_file_as_programs_write_it() {
    let clean = r#"{"id":"4","title":"Größe","created":"2024-03-01T00:00:00Z","status":"duplicate","duplicate_of":["2"],"body":""}"#;
    for variant in [
        format!("\u{FEFF}\r\n{clean}\r\n\r\n").into_bytes(),
        format!("[\n{clean}\n]").into_bytes(),
        utf16(clean),
        r#"{"ID":4,"Title":"Größe","created":"2024-03-01","status":"Duplicate","duplicateOf":2.0,"body":null}"#.into(),
        clean.replace(r#""2024-03-01T00:00:00Z""#, "1709251200000").into_bytes(),
    ] {
        assert_eq!(reports(variant), reports(clean));
    }
}

#[test]
fn one_clear_date_or_an_option_settles_the_order_of_day_and_month() {
    let first = |rows: &str, dates| {
        let table = format!("title,created\nx,01/02/2024\n{rows}");
        parse("in", table.as_bytes(), &Options { dates, ..Options::default() })
            .map(|it| it.reports[0].created.unwrap().to_string())
    };
    assert_eq!(first("y,13/02/2024\n", None).unwrap(), "2024-02-01T00:00:00Z");
    assert_eq!(first("y,02/13/2024\n", None).unwrap(), "2024-01-02T00:00:00Z");
    assert_eq!(first("", Some(DateOrder::DayFirst)).unwrap(), "2024-02-01T00:00:00Z");
    assert!(first("", None).unwrap_err().to_string().starts_with("in, row 2: its date is ambiguous"));
    assert!(first("y,13/02/2024\nz,02/13/2024\n", None).unwrap_err().to_string().starts_with("in, row 4"));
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
