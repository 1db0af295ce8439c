//! One reader for each syntax. Each hands on the file's records as nodes.

mod csv;
mod header;
mod json;
mod paging;
mod xml;

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use crate::dialect::Dialects;
use crate::node::Node;
use crate::{DateOrder, Error, Place};
pub use paging::Paging;

/// The deepest nesting that is read, which is also that of the JSON parser.
const DEEPEST: usize = 128;
const CUT_SHORT: &str = "the file ends early, as if it were cut short; export it again";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    Json,
    Csv,
    Xml,
}

type Visit<'v> = &'v mut dyn FnMut(Node, Place) -> Result<(), Error>;

/// What a file says beside its records.
#[derive(Default)]
pub struct About {
    pub paging: Paging,
    /// The order of day and month in its language.
    pub date_order: Option<DateOrder>,
    /// Whether it is in another language, and has columns that were not understood.
    pub is_half_understood: bool,
}

/// A file's text.
pub struct Source {
    file: Arc<str>,
    text: String,
    pub syntax: Syntax,
    /// Whether it was written from a spreadsheet, and so has no fault of quoting.
    is_sheet: bool,
}

impl Source {
    /// A file in UTF-8 is not copied, since it may be gigabytes.
    pub fn new(file: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        let (mut text, encoding, has_bad_bytes) = match String::from_utf8(bytes) {
            Ok(text) => (text, UTF_8, false),
            Err(other) => {
                let (text, encoding, has_bad_bytes) =
                    spreadsheet_encoding(other.as_bytes()).decode(other.as_bytes());
                (text.into_owned(), encoding, has_bad_bytes)
            }
        };
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        let syntax = match text.trim_start().as_bytes() {
            [] => return Err(Error::Empty { file: file.to_owned() }),
            [b'{' | b'[', ..] => Syntax::Json,
            [b'<', ..] => Syntax::Xml,
            _ => Syntax::Csv,
        };
        let is_binary = text.lines().next().is_some_and(|first| first.contains('\0'));
        let is_unicode = encoding.output_encoding() == UTF_8;
        if has_bad_bytes || is_binary || (syntax == Syntax::Json && !is_unicode) {
            return Err(Error::NotText { file: file.to_owned() });
        }
        Ok(Self {
            file: file.into(),
            text: if text.contains('\r') { with_line_feeds(text) } else { text },
            syntax,
            is_sheet: false,
        })
    }

    pub fn sheet(file: &str, csv: Vec<u8>) -> Result<Self, Error> {
        Ok(Self { is_sheet: true, ..Self::new(file, csv)? })
    }

    /// Whether it is a spreadsheet in Excel's XML.
    pub fn is_workbook(&self) -> bool {
        let start = dejabug_report::prefix(&self.text, 1_000);
        self.syntax == Syntax::Xml && start.contains("<Workbook") && start.contains("office:spreadsheet")
    }

    pub fn each_record(&self, dialects: &Dialects, visit: Visit) -> Result<About, Error> {
        let paging = match self.syntax {
            Syntax::Csv => return csv::read(self, dialects, visit),
            Syntax::Json => json::read(self, dialects, visit)?,
            Syntax::Xml => self.each_element(visit)?,
        };
        Ok(About { paging, ..About::default() })
    }

    /// The reports or the rows of XML.
    pub fn each_element(&self, visit: Visit) -> Result<Paging, Error> {
        xml::read(self, visit)
    }

    pub fn name(&self) -> &str {
        &self.file
    }

    /// Frees the text.
    pub fn into_name(self) -> Arc<str> {
        self.file
    }

    fn place(&self, unit: &'static str, number: usize) -> Place {
        Place { file: self.file.clone(), unit, number }
    }
}

/// Ends every line with `\n`, in place.
fn with_line_feeds(text: String) -> String {
    let (mut bytes, mut last) = (text.into_bytes(), 0);
    bytes.retain_mut(|byte| {
        let ends_pair = std::mem::replace(&mut last, *byte) == b'\r' && *byte == b'\n';
        *byte = if last == b'\r' { b'\n' } else { last };
        !ends_pair
    });
    String::from_utf8(bytes).expect("only ASCII was changed")
}

/// Excel saves CSV in the code page of its user's language.
fn spreadsheet_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
    let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(64);
    detector.feed(&bytes[start..bytes.len().min(start + (1 << 20))], false);
    detector.guess(None, chardetng::Utf8Detection::Deny)
}

/// Gives the line numbers of rising offsets.
#[derive(Default)]
struct Lines {
    offset: usize,
    ends: usize,
}

impl Lines {
    fn at(&mut self, text: &str, offset: usize) -> usize {
        let passed = text.as_bytes().get(self.offset..offset).unwrap_or_default();
        self.ends += passed.iter().filter(|&&byte| byte == b'\n').count();
        self.offset += passed.len();
        self.ends + 1
    }
}
