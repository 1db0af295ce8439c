//! The one owner of a bundle's folder.
//!
//! A [`Folder`] is locked, cleaned and committed to. In between, an export passes `permission`, which
//! asks whether it may be published, `identity`, whether it is of this tracker, `admission`, which of
//! its reports are public and current, and `budget`, which of those fit. A [`Writer`] then merges them
//! into the bundle's detector, or a [`Selection`] hands them to the trainer.

mod admission;
mod budget;
mod bundle;
mod clearance;
mod error;
mod folder;
mod holdings;
mod identity;
mod migration;
mod permission;
mod reading;
mod registry;
mod selection;
mod settings;
mod writer;

pub use admission::Omitted;
pub use bundle::Bundle;
pub use error::{Error, Result};
pub use folder::Folder;
pub use reading::{Earlier, is_bundle, manifest, read};
pub use selection::Selection;
pub use settings::{Given, Reading};
pub use writer::{Changes, Writer};
