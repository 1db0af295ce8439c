use crate::FEWEST_REPORTS;

/// Why training failed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error(
        "too few reports to train on: {found} with any words, and it takes {FEWEST_REPORTS}; \
         export the closed reports too"
    )]
    TooFewReports { found: usize },

    #[error(
        "cannot get the teacher {name:?} from the model hub ({cause}); check the name and the network, \
         give --teacher a folder that holds the model, or train with --teacher none"
    )]
    Hub { name: String, cause: String },

    #[error(
        "cannot use {name:?} as the teacher: {cause}; a teacher is a BERT sentence encoder with \
         config.json, tokenizer.json and model.safetensors"
    )]
    Teacher { name: String, cause: String },

    #[error(
        "none of the {replayed} newest reports duplicates an earlier one, so there is nothing to measure; \
         it takes a history with duplicate links"
    )]
    NothingToReplay { replayed: usize },

    #[error(
        "the export {0}, so it seems to be of another tracker; if it is the right one, use `dejabug train`"
    )]
    AnotherTracker(String),

    #[error("the GPU cannot be used ({0}); train with --device cpu")]
    Gpu(String),

    #[error(transparent)]
    Core(#[from] dejabug_core::Error),
}

/// A result whose error is this crate's.
pub type Result<T, E = Error> = std::result::Result<T, E>;
