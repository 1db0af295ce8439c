//! Checks a draft bug report against a tracker's history.
//!
//! A draft passes through the modules in this order:
//!
//! 1. [`text`] cleans it and cuts it into terms and tokens.
//! 2. [`network`] turns the tokens into vectors, and [`topics`] names the nearest topic.
//! 3. [`index`] scores every report by terms and by vectors.
//! 4. [`rank`] shortlists the best duplicate groups, has the network attend to them, and gives
//!    each a probability.
//! 5. If the bundle has a second opinion, a [`classifier`] on a pretrained [`transformer`] corrects
//!    the best few.
//!
//! [`Detector`] runs those steps, [`Model`] holds all that training learnt for them, and
//! [`bundle`] is their stored form. The crate knows no file, network, clock or DOM.

mod atlas;
pub mod bundle;
pub mod classifier;
mod detector;
mod error;
mod explanation;
mod groups;
pub mod index;
pub mod ledger;
pub mod model;
pub mod network;
mod overview;
pub mod rank;
mod report;
mod result;
pub mod text;
pub mod topics;
pub mod transformer;

pub use burn::tensor::Device;

pub use atlas::{Atlas, Island};
pub use detector::Detector;
pub use error::{Error, Result};
pub use explanation::{AttendedWord, Explanation};
pub use groups::Groups;
pub use model::Model;
pub use overview::TopicSummary;
pub use report::{Draft, Report, Status};
pub use result::{CheckResult, Listing, Match};
