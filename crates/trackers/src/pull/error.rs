/// Why a pull failed. No message holds a token.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error("{0}")]
    Address(String),

    #[error("{host} refused the request ({cause}); {advice}")]
    Refused { host: String, status: Option<u16>, cause: String, advice: String },

    #[error(
        "{host} sends the request on to {other}, another host; if the tracker has moved there, pull that address"
    )]
    Redirected { host: String, other: String },

    #[error("{host} does not answer ({cause}); pull again later, which goes on where this stopped")]
    Unavailable { host: String, cause: String },

    #[error(
        "{host} sent an answer that its API does not describe ({cause}); check the address, and --tracker"
    )]
    Unexpected { host: String, cause: String },

    #[error("{host} gave only a part of its reports ({cause}), so nothing was changed; pull again later")]
    Incomplete { host: String, cause: String },

    #[error(
        "{0} is private, and a bundle shows every title to whoever can fetch it; \
         if it will be served only to people who may read them, add --private-repository"
    )]
    Private(String),

    #[error("{file} was not pulled from {from}, and would be lost; give --out another path")]
    Foreign { file: String, from: String },

    #[error(transparent)]
    Export(#[from] crate::Error),
}

pub type Result<T> = std::result::Result<T, Error>;
