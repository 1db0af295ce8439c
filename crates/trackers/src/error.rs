use std::fmt;
use std::sync::Arc;

/// Why a file could not be read as reports, or written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error("cannot read {file}: {cause}; give the path of an export")]
    Unreadable { file: String, cause: std::io::Error },

    #[error("{file} holds no JSON, CSV or XML file and no spreadsheet; give the path of an export")]
    NoExports { file: String },

    #[error(
        "{file} cannot be unpacked: {cause}; export it again, or unpack it yourself and give what it holds"
    )]
    Packed { file: String, cause: String },

    #[error("{place}: {cause}")]
    Unrecognised { place: Place, cause: String },

    #[error("{file} is over {} GB; export the tracker in parts, and give them all", crate::limits::LARGEST_FILE >> 30)]
    TooLarge { file: String },

    #[error(
        "{file} is not UTF-8 text, nor a known kind of spreadsheet or archive; save it as CSV or .xlsx, or unpack it"
    )]
    NotText { file: String },

    #[error("{file} is empty; export the tracker's reports again")]
    Empty { file: String },

    #[error(
        "{file} has {found} of the {pulled} reports that were pulled, as if it were cut short; pull it again"
    )]
    Incomplete { file: String, found: usize, pulled: usize },

    #[error("{file} is not {kind}, and would be lost; name another file, or delete that one")]
    Foreign { file: String, kind: &'static str },

    #[error("cannot write {file}: {cause}; check that its folder exists and may be written to")]
    Unwritable { file: String, cause: std::io::Error },

    #[error("{0}")]
    Unmapped(String),

    #[error("{place}: {cause}")]
    Malformed { place: Place, cause: String },

    #[error(
        "{place}: the id {id:?} was already used in {first}; keep one of the two, read one tracker at a time, \
         or name a unique field with --map id=NAME"
    )]
    RepeatedId { id: String, first: Place, place: Place },
}

impl Error {
    /// The file's name, if it is no export at all, as against a damaged one.
    pub(crate) fn stray_file(&self) -> Option<&str> {
        match self {
            Self::NotText { file } | Self::Empty { file } => Some(file),
            Self::Unrecognised { place, .. } => Some(&place.file),
            _ => None,
        }
    }
}

/// Where a record is.
#[derive(Clone, Debug)]
pub struct Place {
    pub(crate) file: Arc<str>,
    /// `line`, `row` or `record`.
    pub(crate) unit: &'static str,
    /// From one.
    pub(crate) number: usize,
}

impl Place {
    pub(crate) fn error(&self, cause: impl ToString) -> Error {
        Error::Malformed { place: self.clone(), cause: cause.to_string() }
    }

    pub(crate) fn unrecognised(self, cause: impl ToString) -> Error {
        Error::Unrecognised { place: self, cause: cause.to_string() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}, {} {}", self.file, self.unit, self.number)
    }
}
