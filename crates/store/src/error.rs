use std::io;
use std::path::PathBuf;

/// Why a bundle could not be read or written, or an export not taken into it.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error("{0} is a file, not a bundle; name the bundle's folder first")]
    NotAFolder(PathBuf),

    #[error("{0} is not a bundle: it has no manifest.json; make one with `dejabug train`")]
    NoManifest(PathBuf),

    #[error("{folder} is not a bundle, and its {name} would be lost; give --out a folder of its own")]
    Foreign { folder: PathBuf, name: &'static str },

    #[error(
        "{file} is inside {folder}, which is to be published whole; keep exports outside the bundle's folder"
    )]
    Inside { file: PathBuf, folder: PathBuf },

    #[error(
        "the privacy rules of the bundle in {folder} cannot be read; restore it from a copy, or delete the \
         folder and give them again. The cause: {cause}"
    )]
    RulesLost { folder: PathBuf, cause: Box<Error> },

    #[error("cannot {action} {path}: {cause}")]
    Io { action: &'static str, path: PathBuf, cause: io::Error },

    #[error(
        "the bundle's site cannot read the new format, and this dejabug was built without one; use a release archive"
    )]
    SiteTooOld,

    #[error(
        "the export does not show which of its reports are private, such as security bugs, and a bundle would \
         publish them all; use `dejabug pull`, or export again with Bugzilla's XML, Redmine's \"Private\" column, \
         Jira's \"Security Level\" or GitLab's \"Confidential\". If every report is public, add --all-public"
    )]
    PrivacyUnknown,

    #[error(
        "the reports are of a private repository, and a bundle shows every title to whoever can fetch it; \
         if it will be served only to people who may read them, add --private-repository"
    )]
    PrivateRepository,

    #[error(
        "the reports were imported without the bundle's privacy rule {0:?}, and no longer have that field; \
         import them again with --map private={0}, or take the rule back with --forget-private"
    )]
    ImportedWithout(String),

    #[error("the bundle has no privacy rule {name:?}; its rules are: {rules}")]
    NoSuchRule { name: String, rules: String },

    #[error(
        "reports without ids would replace the bundle's first ones; export the ids too, or give the whole \
         tracker with --whole"
    )]
    WithoutIds,

    #[error(
        "the exports' own pages say that the tracker has more reports, which --whole would remove; \
         give every page, or leave --whole out"
    )]
    Partial,

    #[error(
        "the export {0}, so it seems to be of another tracker; if it is the right one, use `dejabug train`"
    )]
    AnotherTracker(String),

    #[error(transparent)]
    Core(#[from] dejabug_core::Error),
}

/// A result whose error is this crate's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn io(action: &'static str, path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.into(), cause }
    }
}
