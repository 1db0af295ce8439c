use std::error::Error as _;
use std::path::{Path, PathBuf};

use hf_hub::{HFClientSync, HFError};

use crate::{Error, Result};

/// The path of one file of a model, which is a folder or else a name on the Hugging Face hub.
/// Downloads are kept in the hub's usual cache, which is used when the hub cannot be reached.
pub fn locate(model: &str, file: &str) -> Result<PathBuf> {
    let folder = Path::new(model);
    if folder.is_dir() {
        return Ok(folder.join(file));
    }
    if folder.is_absolute() || model.starts_with('.') {
        return Err(Error::Teacher { name: model.to_owned(), cause: "there is no such folder".to_owned() });
    }
    let (owner, name) = hf_hub::split_id(model);
    HFClientSync::new()
        .and_then(|hub| hub.model(owner, name).download_file().filename(file).send())
        .map_err(|error| Error::Hub { name: model.to_owned(), cause: deepest_cause(&error) })
}

/// "Connection refused" says more than "error sending request".
fn deepest_cause(error: &HFError) -> String {
    let deepest = std::iter::successors(error.source(), |&cause| cause.source()).last();
    deepest.map_or_else(|| error.to_string(), ToString::to_string)
}
