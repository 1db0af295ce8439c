//! A table with any usual separator, whose header may have notes above it and may repeat a name.

use std::io::Read;

use csv::{Reader, ReaderBuilder, StringRecord};

use super::header::Header;
use super::{About, CUT_SHORT, Source, Visit};
use crate::Error;
use crate::dialect::Dialects;
use crate::node::Name;

/// Read after the file. It is a row of its own unless the file ends inside quotes.
const END: &str = "\n\u{4}";

pub fn read(source: &Source, dialects: &Dialects, visit: Visit) -> Result<About, Error> {
    let header = Header::find(source, dialects)?;
    let names: Vec<_> = header.cells.iter().map(Name::of).collect();
    let about = About {
        date_order: header.date_order(dialects),
        is_half_understood: header.is_half_understood(dialects),
        ..About::default()
    };
    let mut rows = rows(&source.text, header.separator);
    let (mut row, mut short_row) = (StringRecord::new(), None);
    for number in 1.. {
        let place = source.place("row", number);
        if !rows.read_record(&mut row).map_err(|cause| place.error(cause))? {
            return Err(source.place("row", number - 1).error(CUT_SHORT));
        }
        if row.len() == 1 && row[0] == END[1..] {
            // Some programs leave out a row's last empty cells, but they end the row.
            return short_row.filter(|_| !source.text.ends_with('\n')).map_or(Ok(about), Err);
        }
        short_row = (row.len() < names.len()).then(|| place.error(CUT_SHORT));
        let is_header = || row.iter().map(Name::of).eq(names.iter().copied());
        if number <= header.rows_above + 1 || row.iter().all(|cell| cell.trim().is_empty()) || is_header() {
            continue;
        }
        if row.iter().next_back().is_some_and(|cell| cell.ends_with(END)) {
            return Err(place.error(CUT_SHORT));
        }
        if !source.is_sheet && row.iter().skip(names.len()).any(|cell| !cell.trim().is_empty()) {
            let (cells, columns) = (row.len(), names.len());
            return Err(place.error(format_args!(
                "it has {cells} cells, and the header {columns}; put quotes around a cell that holds a separator"
            )));
        }
        // A row that is cut short may well lack a field, and the cut is the better message.
        let is_last = rows.position().byte() > source.text.len() as u64;
        if !(is_last && short_row.is_some()) {
            visit(header.record(&row), place)?;
        }
    }
    Ok(about)
}

pub fn rows(text: &str, separator: u8) -> Reader<impl Read> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes().chain(END.as_bytes()))
}
