use std::fmt;

/// Why a file could not be read as reports.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error("cannot read {file}: {cause}; give the path of a report file")]
    Unreadable { file: String, cause: std::io::Error },

    #[error("{file} is not UTF-8 text; unpack it if it is compressed, or save it as UTF-8")]
    NotText { file: String },

    #[error("{file} is empty; export the tracker's reports again")]
    Empty { file: String },

    #[error("{place}: {cause}")]
    Malformed { place: Place, cause: String },

    #[error(
        "{place}: the id {id:?} was already used in {first}; keep one of the two, or give each its own id"
    )]
    RepeatedId { id: String, first: Place, place: Place },
}

/// A line of a file.
#[derive(Clone, Debug)]
pub struct Place {
    /// The file's path.
    pub file: String,
    /// The line's number, from one.
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}, line {}", self.file, self.line)
    }
}
