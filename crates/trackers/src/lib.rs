//! Reads a tracker's history as dejabug reports: [`read`] from exports, and [`pull`] from its API.
//!
//! An export passes through the modules in this order:
//!
//! 1. `unpack` takes the texts out of archives and spreadsheets.
//! 2. `syntax` parses JSON, CSV or XML into one kind of tree, a `node` for each record.
//! 3. `dialect` holds the tables that tell the trackers apart and name each `field`, and `language` their
//!    words in other languages.
//! 4. `record` makes a report of a node, with `dates`, `rich_text`, `status`, `links` and `comments`.
//! 5. `collector` joins the records of all files into an [`Export`], and keeps the [`Summary`].

mod collector;
mod comments;
mod dates;
mod dialect;
mod error;
mod events;
mod export;
mod field;
mod files;
mod language;
mod limits;
mod links;
mod new_report;
mod node;
mod options;
pub mod output;
pub mod pull;
mod record;
pub mod report_file;
mod rich_text;
mod status;
mod summary;
mod syntax;
mod unpack;

pub use comments::OWN_MARKER;
pub use dates::{DateOrder, is_in_future};
pub use error::{Error, Place};
pub use events::{Event, read_events};
pub use export::{Export, Pull, Rule, Withholding, oldest_first};
pub use files::{parse, read};
pub use new_report::new_report;
pub use options::{Mapping, Options};
pub use summary::{Dropped, Summary};
