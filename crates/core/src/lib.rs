//! Checks a draft bug report against a tracker's history.
//!
//! A draft passes through the modules in this order:
//!
//! 1. [`text`] cleans it and cuts it into terms and tokens.
//! 2. The [`encoder`] has the [`network`] turn the tokens into vectors.
//! 3. [`index`] scores every report by terms and by vectors.
//! 4. [`rank`] shortlists the best duplicate groups, has the network attend to them, and gives
//!    each a probability, and likewise the components. If the bundle has a second opinion, a [`classifier`] on a pretrained
//!    [`transformer`] reranks the best few.
//! 5. [`topics`] names the nearest topic.
//!
//! Only the [`Detector`] runs those steps. [`Model`] holds all that training learnt for them, and
//! [`bundle`] is their stored form. The crate knows no file, network, clock or DOM.

mod atlas;
pub mod bundle;
pub mod classifier;
mod detector;
pub mod encoder;
mod error;
mod explanation;
pub mod filing;
mod groups;
pub mod index;
pub mod ledger;
mod model;
pub mod network;
pub mod rank;
mod repeats;
pub mod text;
pub mod topics;
pub mod transformer;

pub use burn::tensor::Device;

pub use atlas::{Atlas, Island};
pub use detector::{Applied, Change, Detector, Past, TopicSummary};
pub use error::{Error, Result};
pub use explanation::{AttendedWord, Explanation};
pub use groups::Groups;
pub use model::Model;
