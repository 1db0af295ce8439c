use std::fmt::Display;

/// Why a bundle could not be opened, or a draft not checked.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error("{file} is damaged ({cause}); copy the whole bundle again, or rebuild it with `dejabug train`")]
    Damaged { file: String, cause: String },

    #[error("the bundle has format {found}, and this dejabug reads up to {newest}; upgrade dejabug")]
    NewerFormat { found: u32, newest: u32 },

    #[error(
        "the bundle has the older format {found}; run `dejabug update` on it, or load its own dejabug.js"
    )]
    OlderFormat { found: u32 },

    #[error("the ranker was fitted on other features than this dejabug's, such as {0}; run `dejabug train`")]
    OtherFeatures(String),

    #[error("the bundle is complete, and has no further segment")]
    NoSegmentMissing,

    #[error("the weights cannot be read or written: {0}")]
    Weights(#[from] burn::store::RecordError),

    #[error("the tokenizer failed: {0}")]
    Tokenizer(tokenizers::Error),

    #[error("the compute device failed: {0}")]
    Device(String),
}

/// A result whose error is this crate's.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// The error for a file that cannot be read as what it should be.
    pub fn damaged(file: &str, cause: impl Display) -> Self {
        Self::Damaged { file: file.to_owned(), cause: cause.to_string() }
    }

    pub(crate) fn device(cause: impl Display) -> Self {
        Self::Device(cause.to_string())
    }
}
