//! Writes a workbook's sheets as CSV, so that one reader serves every table.

use std::borrow::Cow;
use std::io::Cursor;

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Xlsx};

use super::Meter;
use crate::Error;
use crate::node::Name;
use crate::syntax::Source;

type Failure = Box<dyn std::error::Error>;

/// The name and the CSV of each sheet that shows anything.
pub type Sheets = Result<Vec<(String, Vec<u8>)>, Failure>;

/// Excel's own limit.
const COLUMNS: usize = 16_384;

/// It is read cell by cell, since one stray cell far out would make a sheet's rectangle gigabytes.
pub fn xlsx(bytes: &[u8], meter: &Meter) -> Sheets {
    sheets(Xlsx::new(Cursor::new(bytes))?, meter, |book, name, put| {
        let mut cells = book.worksheet_cells_reader(name)?;
        while let Some(cell) = cells.next_cell()? {
            let (row, column) = cell.get_position();
            put(row as usize, column as usize, &cell.get_value().clone().into())?;
        }
        Ok(())
    })
}

pub fn ods(bytes: &[u8], meter: &Meter) -> Sheets {
    sheets(Ods::new(Cursor::new(bytes))?, meter, |book, name, put| {
        let range = book.worksheet_range(name)?;
        let top = range.start().unwrap_or_default().0 as usize;
        range.used_cells().try_for_each(|(row, column, value)| put(top + row, column, value))
    })
}

/// Excel's XML of 2003, which Mantis exports.
pub fn xml(source: &Source) -> Result<Source, Error> {
    let (mut table, mut row) = (Table::default(), 0);
    source.each_element(&mut |cells, _| {
        let mut column = 0;
        for cell in cells.all(Name::of("cell")) {
            // A cell after empty ones has its number.
            let number = cell.text_of(&["ss:Index"]).and_then(|it| it.parse().ok());
            column = number.unwrap_or(column + 1).clamp(1, COLUMNS);
            table.put(row, column - 1, cell.all(Name::of("data")).next().map_or("", |it| &it.text));
        }
        row += 1;
        Ok(())
    })?;
    Source::sheet(source.name(), table.finish())
}

type Put<'p> = &'p mut dyn FnMut(usize, usize, &Data) -> Result<(), Failure>;

fn sheets<'b, B: Reader<Cursor<&'b [u8]>>>(
    mut book: B,
    meter: &Meter,
    read: impl Fn(&mut B, &str, Put) -> Result<(), Failure>,
) -> Sheets {
    let mut shown = book.sheets_metadata().to_vec();
    shown.retain(|it| it.typ == SheetType::WorkSheet && it.visible == SheetVisible::Visible);
    let mut sheets = Vec::new();
    for sheet in shown {
        let mut table = Table::default();
        read(&mut book, &sheet.name, &mut |row, column, value| {
            // Many cells may share one long text, and the empty ones before a cell take room too.
            let (text, (last_row, last_column)) = (text_of(value), table.last);
            let gap = row.saturating_sub(last_row)
                + column.saturating_sub(if row > last_row { 0 } else { last_column });
            meter.count(text.len() + gap)?;
            table.put(row, column, &text);
            Ok(())
        })?;
        sheets.extend((!table.csv.is_empty()).then(|| (sheet.name, table.finish())));
    }
    Ok(sheets)
}

fn text_of(value: &Data) -> Cow<'_, str> {
    match value {
        Data::String(text) => text.into(),
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}").into()
        }
        other => other.to_string().into(),
    }
}

/// CSV that is written from cells in their order.
#[derive(Default)]
struct Table {
    csv: String,
    /// The row and the column of the last cell.
    last: (usize, usize),
}

impl Table {
    fn put(&mut self, row: usize, column: usize, text: &str) {
        if text.is_empty() {
            return;
        }
        // An empty row keeps a comma, so that errors number the rows as the spreadsheet does.
        while self.last.0 < row {
            self.csv.push_str(",\n");
            self.last = (self.last.0 + 1, 0);
        }
        self.csv.extend(std::iter::repeat_n(',', column.saturating_sub(self.last.1)));
        self.csv.extend(["\"", &text.replace('"', "\"\""), "\""]);
        self.last.1 = column;
    }

    fn finish(self) -> Vec<u8> {
        (self.csv + "\n").into_bytes()
    }
}
