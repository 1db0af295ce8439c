//! Spreadsheets, compressed files and archives.

use std::io::{Cursor, Write};

use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;

use super::*;

fn bytes_of(name: &str) -> Vec<u8> {
    std::fs::read(format!("{FIXTURES}/{name}")).unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut out = GzEncoder::new(Vec::new(), Default::default());
    out.write_all(bytes).unwrap();
    out.finish().unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut out = bzip2::write::BzEncoder::new(Vec::new(), Default::default());
    out.write_all(bytes).unwrap();
    out.finish().unwrap()
}

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut out = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        out.start_file(*name, SimpleFileOptions::default()).unwrap();
        out.write_all(bytes).unwrap();
    }
    out.finish().unwrap().into_inner()
}

fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut out = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        out.append_data(&mut header, name, *bytes).unwrap();
    }
    out.into_inner().unwrap()
}

/// A workbook with one sheet of these rows, in which cells of the type `s` are `shared`.
fn xlsx(rows: &str, shared: &str) -> Vec<u8> {
    let link = |kind, target| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationships><Relationship Id="a" Type="{kind}" Target="{target}"/></Relationships>"#)
    };
    zip(&[
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml").as_bytes()),
        ("xl/workbook.xml", br#"<workbook><sheets><sheet name="Bugs" r:id="a"/></sheets></workbook>"#),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/a.xml").as_bytes()),
        ("xl/sharedStrings.xml", format!("<sst><si><t>{shared}</t></si></sst>").as_bytes()),
        ("xl/worksheets/a.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>").as_bytes()),
    ])
}

fn every_packing() -> Vec<(&'static str, Vec<u8>)> {
    let table = &*bytes_of("jira.csv");
    let (start, end) = table.split_at(100);
    let files = [
        ("./export/bugs.csv", table),
        ("export/logo.png", b"\x89PNG\0"),
        ("export/attachments/1/sample.json", b"{"),
        ("__MACOSX/export/._bugs.csv", b"\0\x05"),
    ];
    let saved = ["jira.xlsx", "jira.ods", "jira.csv.xz"].map(|name| (name, bytes_of(name)));
    let made = [
        ("gzip", gzip(table)),
        ("bzip2", bzip2(table)),
        ("zip", zip(&files)),
        ("tar.gz", gzip(&tar(&files))),
        ("gzip in parts", [gzip(start), gzip(end)].concat()),
        ("gzip in zip", zip(&[("bugs.csv.gz", &gzip(table))])),
        ("a workbook in tar", tar(&[("bugs.xlsx", &bytes_of("jira.xlsx"))])),
    ];
    saved.into_iter().chain(made).collect()
}

#[test]
fn a_packed_table_gives_the_reports_of_the_plain_one() {
    for (name, bytes) in every_packing() {
        let export = parse(name, &bytes, &Options::default()).unwrap();
        assert_eq!((export.reports, export.withheld.len()), (reports(fixture("jira.csv")), 1), "{name}");
    }
}

#[test]
fn a_packed_file_that_is_cut_short_is_an_error() {
    for (name, bytes) in every_packing() {
        for end in [bytes.len() / 3, bytes.len() / 2] {
            assert!(parse(name, &bytes[..end], &Options::default()).is_err(), "{name} at {end}");
        }
    }
}

#[test]
fn a_folders_packed_exports_are_read_too() {
    let files = [
        ("a.csv.gz", gzip(b"id,title\n1,a\n")),
        ("b.zip", zip(&[("b.csv", b"id,title\n2,b\n")])),
        ("c.log.gz", vec![0x1F, 0x8B]),
    ];
    assert_eq!(outline(&folder(&files, &Options::default()).unwrap().reports), ["1", "2"]);
}

#[test]
fn an_error_names_the_file_within_the_archive() {
    assert!(error(zip(&[("a/b.json", b"[{")])).starts_with("in/a/b.json, line 1: the file ends early"));
    assert!(error(zip(&[("a.png", b"")])).starts_with("in holds no JSON, CSV or XML"));
}

#[test]
fn what_unpacks_to_far_more_than_its_size_is_refused() {
    let megabyte = "x".repeat(1 << 20);
    let shared_cells = format!("<row>{}</row>", r#"<c t="s"><v>0</v></c>"#.repeat(300));
    for bomb in [gzip(megabyte.as_bytes()).repeat(300), xlsx(&shared_cells, &megabyte)] {
        assert!(error(bomb).contains("unpacks to over 256 MB"));
    }
    let nested = (0..9).fold(b"title\nx\n".to_vec(), |bytes, _| gzip(&bytes));
    assert!(error(nested).contains("packed more than 4 times"));
}

#[test]
fn a_stray_cell_in_a_sheets_last_corner_changes_nothing() {
    let cell = |at, text| format!(r#"<row><c r="{at}" t="inlineStr"><is><t>{text}</t></is></c></row>"#);
    let rows = [cell("B2", "Title"), cell("B3", "Slow"), cell("XFD99999", "note")].concat();
    assert_eq!(reports(xlsx(&rows, "")), reports("Title\nSlow\n"));
}

#[test]
fn excels_xml_is_read_as_a_table() {
    let workbook = r#"<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?>
        <Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet ss:Name="app"><Table><Column/>
        <Row><Cell><Data>Id</Data></Cell><Cell><Data>Category</Data></Cell><Cell><Data>Summary</Data></Cell></Row>
        <Row><Cell><Data ss:Type="Number">7</Data></Cell><Cell ss:Index="3"><Data>A &amp; "B"</Data></Cell></Row>
        </Table></Worksheet></Workbook>"#;
    assert_eq!(reports(workbook), reports("Id,Category,Summary\n7,,\"A & \"\"B\"\"\"\n"));
}
