//! Finds a table's header, and gives its columns their English names.

use csv::StringRecord;
use dejabug_report::prefix;

use super::Source;
use super::csv::rows;
use crate::dialect::{Dialects, Holds};
use crate::node::{Name, Node};
use crate::{DateOrder, Error, language};

const SEPARATORS: [u8; 4] = *b"|\t;,";
/// The rows within which the header must be.
const HEADER_WITHIN: usize = 20;

pub struct Header {
    pub separator: u8,
    pub rows_above: usize,
    pub cells: StringRecord,
    /// The names that mean something, each with its column. A column may have several.
    pub names: Vec<(Name, usize)>,
}

impl Header {
    /// The row, by any separator, that heads reports or links and has the most names that mean something.
    pub fn find(source: &Source, dialects: &Dialects) -> Result<Self, Error> {
        let mut candidates = Vec::new();
        for separator in SEPARATORS.into_iter().filter(|&it| it == b',' || !source.is_sheet) {
            let top = rows(&source.text, separator).into_records().take(HEADER_WITHIN).map_while(Result::ok);
            candidates
                .extend(top.enumerate().map(|(above, cells)| Self::new(separator, above, cells, dialects)));
        }
        let (headers, others): (Vec<_>, _) =
            candidates.into_iter().partition(|it| it.heads_records(dialects));
        let best = headers.into_iter().max_by_key(|it| (it.names.len(), HEADER_WITHIN - it.rows_above));
        let mut header = best.ok_or_else(|| complaint(source, &others))?;
        if header.foreign_title(dialects).is_some() {
            header.find_key(source);
        }
        Ok(header)
    }

    fn new(separator: u8, rows_above: usize, cells: StringRecord, dialects: &Dialects) -> Self {
        let mut names = Vec::new();
        for (column, cell) in cells.iter().enumerate() {
            let own = Name::of(cell);
            let english = language::column(cell).into_iter().filter(|&name| name != own);
            names.extend([own].into_iter().chain(english).map(|name| (name, column)));
        }
        names.retain(|(name, _)| dialects.known_names.contains(name));
        Self { separator, rows_above, cells, names }
    }

    fn heads_records(&self, dialects: &Dialects) -> bool {
        let row = self.record(&self.cells);
        row.children.iter().any(|(name, _)| dialects.title_names.contains(name))
            || dialects.of(&row).table.holds == Holds::Link
    }

    /// Some programs leave out a row's last empty cells.
    pub fn record<'r>(&self, row: &'r StringRecord) -> Node<'r> {
        let cell = |&(name, column): &(Name, usize)| (name, Node::leaf(row.get(column).unwrap_or_default()));
        Node { children: self.names.iter().map(cell).collect(), ..Node::default() }
    }

    /// The title's column, if its name is not English.
    fn foreign_title(&self, dialects: &Dialects) -> Option<&str> {
        let mut titles = self.names.iter().filter(|(name, _)| dialects.title_names.contains(name));
        titles
            .find(|&&(name, column)| name != Name::of(&self.cells[column]))
            .map(|&(_, column)| &self.cells[column])
    }

    /// The order of day and month in its language, where that has only one.
    pub fn date_order(&self, dialects: &Dialects) -> Option<DateOrder> {
        self.foreign_title(dialects).is_some_and(language::puts_day_first).then_some(DateOrder::DayFirst)
    }

    /// Whether only its translation gave it a title, and left some column unread. That one may say what is private.
    pub fn is_half_understood(&self, dialects: &Dialects) -> bool {
        let is_unread = |(column, cell): (usize, &str)| {
            !cell.trim().is_empty() && self.names.iter().all(|it| it.1 != column)
        };
        self.foreign_title(dialects).is_some()
            && !self.cells.iter().any(|cell| dialects.title_names.contains(&Name::of(cell)))
            && self.cells.iter().enumerate().any(is_unread)
    }

    /// Jira's word for an issue changes between versions, and its key's header with it. The key shows by
    /// its form, and by the key the table is known to be Jira's, which has private reports.
    fn find_key(&mut self, source: &Source) {
        let ids = ["issue_key", "key", "id", "#"].map(Name::of);
        let is_key = |cell: &str| {
            cell.split_once('-').is_some_and(|(project, number)| {
                project.starts_with(|c: char| c.is_ascii_uppercase())
                    && project.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
                    && number.parse::<u32>().is_ok()
            })
        };
        if !self.names.iter().any(|(name, _)| ids.contains(name))
            && let Some(Ok(row)) = rows(&source.text, self.separator).into_records().nth(self.rows_above + 1)
        {
            let is_unnamed = |column: &usize| self.names.iter().all(|it| it.1 != *column);
            let column = (0..row.len()).filter(is_unnamed).find(|&column| is_key(&row[column]));
            self.names.extend(column.map(|column| (ids[0], column)));
        }
    }
}

/// It shows the first row that has columns.
fn complaint(source: &Source, rows: &[Header]) -> Error {
    let filled = |row: &Header| row.cells.iter().filter(|cell| !cell.trim().is_empty()).count();
    let likeliest =
        rows.iter().max_by_key(|row| (filled(row) > 1, HEADER_WITHIN - row.rows_above, filled(row)));
    let columns = likeliest.map(|row| Vec::from_iter(&row.cells).join(",")).unwrap_or_default();
    source.place("row", likeliest.map_or(1, |row| row.rows_above + 1)).unrecognised(format_args!(
        "no \"Title\", \"Summary\" or \"Subject\" column in {:?}; export with all fields, or name the columns \
         with --map title=NAME --map id=NAME --map body=NAME --map created=NAME --map status=NAME, \
         and with --map private=NAME one that marks private reports",
        prefix(columns.trim_end_matches(','), 600)
    ))
}
