use std::path::PathBuf;

/// Why training failed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error(
        "too few reports to train on: {found} with any words, and it takes {needed}; \
         export the closed reports too"
    )]
    TooFewReports { found: usize, needed: usize },

    #[error(
        "cannot get {name:?} from the model hub ({cause}); check the name and the network, \
         give {option} a folder that holds the model, or train with {option} none"
    )]
    Hub { name: String, option: &'static str, cause: String },

    #[error(
        "cannot use {name:?} for {option}: {cause}; it takes a BERT or XLNet encoder with \
         config.json, tokenizer.json and model.safetensors"
    )]
    Encoder { name: String, option: &'static str, cause: String },

    #[error(
        "a pair model learns from duplicate links, and it takes {needed} where there are {found}; \
         train without --pair-model, or --from a bundle that has one"
    )]
    TooFewLinks { found: usize, needed: usize },

    #[error("the checkpoint {} cannot be used ({cause}); delete it, or name another folder", file.display())]
    Checkpoint { file: PathBuf, cause: String },

    #[error(
        "none of the {replayed} newest reports duplicates an earlier one, so there is nothing to measure; \
         it takes a history with duplicate links"
    )]
    NothingToReplay { replayed: usize },

    #[error("the GPU cannot be used ({0}); train with --device cpu")]
    Gpu(String),

    #[error(transparent)]
    Core(#[from] dejabug_core::Error),

    #[error(transparent)]
    Store(#[from] dejabug_store::Error),
}

/// A result whose error is this crate's.
pub type Result<T, E = Error> = std::result::Result<T, E>;
