//! A table with any usual separator, whose header may have notes above it and may repeat a name.

use std::io::Read;

use csv::{Reader, ReaderBuilder, StringRecord};
use dejabug_report::prefix;

use super::{CUT_SHORT, Source, Visit};
use crate::Error;
use crate::dialect::Dialects;
use crate::node::{Name, Node};

const SEPARATORS: [u8; 4] = *b"|\t;,";
/// The rows within which the header must be.
const HEADER_WITHIN: usize = 20;
/// Read after the file. It is a row of its own unless the file ends inside quotes.
const END: &str = "\n\u{4}";

pub fn read(source: &Source, dialects: &Dialects, visit: Visit) -> Result<(), Error> {
    let known = dialects.known_names();
    let Header { separator, rows_above, names } = Header::find(source, dialects)?;
    let mut rows = rows(&source.text, separator);
    let (mut row, mut short_row) = (StringRecord::new(), None);
    for number in 1.. {
        let place = source.place("row", number);
        if !rows.read_record(&mut row).map_err(|cause| place.error(cause))? {
            return Err(source.place("row", number - 1).error(CUT_SHORT));
        }
        if row.len() == 1 && row[0] == END[1..] {
            // Some programs leave out a row's last empty cells, but they end the row.
            return short_row.filter(|_| !source.text.ends_with('\n')).map_or(Ok(()), Err);
        }
        short_row = (row.len() < names.len()).then(|| place.error(CUT_SHORT));
        let is_header = || row.iter().map(Name::of).eq(names.iter().copied());
        if number <= rows_above + 1 || row.iter().all(|cell| cell.trim().is_empty()) || is_header() {
            continue;
        }
        if row.iter().next_back().is_some_and(|cell| cell.ends_with(END)) {
            return Err(place.error(CUT_SHORT));
        }
        if row.iter().skip(names.len()).any(|cell| !cell.trim().is_empty()) {
            let (cells, columns) = (row.len(), names.len());
            return Err(place.error(format_args!(
                "it has {cells} cells, and the header {columns}; put quotes around a cell that holds a separator"
            )));
        }
        let cells = names
            .iter()
            .zip(row.iter().chain(std::iter::repeat("")))
            .filter(|(name, _)| known.contains(name));
        let children = cells.map(|(&name, cell)| (name, Node::leaf(cell))).collect();
        // A row that is cut short may well lack a field, and the cut is the better message.
        let is_last = rows.position().byte() > source.text.len() as u64;
        if !(is_last && short_row.is_some()) {
            visit(Node { children, ..Node::default() }, place)?;
        }
    }
    Ok(())
}

struct Header {
    separator: u8,
    rows_above: usize,
    names: Vec<Name>,
}

impl Header {
    /// The row, by any separator, that has a title column and the most names that mean something.
    fn find(source: &Source, dialects: &Dialects) -> Result<Self, Error> {
        let (known, titles) = (dialects.known_names(), dialects.title_names());
        let mut candidates = Vec::new();
        for separator in SEPARATORS {
            let top = rows(&source.text, separator).into_records().take(HEADER_WITHIN).map_while(Result::ok);
            candidates.extend(top.enumerate().map(|(rows_above, row)| Self {
                separator,
                rows_above,
                names: row.iter().map(Name::of).collect(),
            }));
        }
        candidates.retain(|it| it.names.iter().any(|name| titles.contains(name)));
        let merit = |it: &Self| {
            (it.names.iter().filter(|name| known.contains(name)).count(), HEADER_WITHIN - it.rows_above)
        };
        candidates.into_iter().max_by_key(merit).ok_or_else(|| {
            let first_row = prefix(source.text.trim_start().lines().next().unwrap_or_default(), 100);
            source.place("row", 1).error(format_args!(
                "no \"Title\", \"Summary\" or \"Subject\" column in {first_row:?}; \
                 export with all fields, or name the column with --map title=NAME"
            ))
        })
    }
}

fn rows(text: &str, separator: u8) -> Reader<impl Read> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes().chain(END.as_bytes()))
}
