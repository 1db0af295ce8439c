use std::error::Error as _;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use hf_hub::{HFClientSync, HFError, HFResult};

use crate::{Error, Progress, Result};

/// How long the hub may stay silent. Its client has no timeout of its own.
const PATIENCE: Duration = Duration::from_secs(120);

/// The commits of the models that dejabug itself names, so that a change on the hub changes no bundle.
const PINNED: [(&str, &str); 2] = [
    (MINI_LM, "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
    (MULTILINGUAL_MINI_LM, "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"),
];
pub const MINI_LM: &str = "sentence-transformers/all-MiniLM-L6-v2";
pub const MULTILINGUAL_MINI_LM: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/// A model that the user named: a folder, or else a name on the Hugging Face hub, with or without `@REVISION`.
pub struct Source<'a> {
    pub name: &'a str,
    /// The option that named it.
    pub option: &'static str,
    pub progress: &'a dyn Progress,
}

impl Source<'_> {
    /// The path of one of its files. Downloads are kept in the hub's usual cache, and the hub is not asked
    /// for a file that is there.
    pub fn locate(&self, file: &'static str) -> Result<PathBuf> {
        let (Self { name, option, progress }, folder) = (self, Path::new(self.name));
        if folder.is_dir() {
            let path = folder.join(file);
            return path.is_file().then_some(path).ok_or_else(|| self.unusable(format!("it has no {file}")));
        }
        if folder.is_absolute() || name.starts_with('.') {
            return Err(self.unusable("there is no such folder".to_owned()));
        }
        download(name, file, *progress).map_err(|cause| Error::Hub {
            name: (*name).to_owned(),
            option,
            cause,
        })
    }

    pub fn unusable(&self, cause: String) -> Error {
        Error::Encoder { name: self.name.to_owned(), option: self.option, cause }
    }
}

fn download(model: &str, file: &'static str, progress: &dyn Progress) -> Result<PathBuf, String> {
    let (sender, steps) = mpsc::channel();
    let model = model.to_owned();
    std::thread::spawn(move || {
        let pinned = PINNED.into_iter().find(|it| it.0 == model);
        let (id, revision) = model.split_once('@').or(pinned).unwrap_or((&model, "main"));
        let (owner, name) = hf_hub::split_id(id);
        let send = |hub: HFClientSync| {
            let repository = hub.model(owner, name);
            let request = || repository.download_file().filename(file).revision(revision);
            match request().local_files_only(true).send() {
                Err(HFError::LocalEntryNotFound { .. }) => request().progress(Relay(sender.clone())).send(),
                cached => cached,
            }
        };
        sender.send(Transfer::Ended(HFClientSync::new().and_then(send))).ok();
    });

    let mut arrived = 0;
    loop {
        match steps
            .recv_timeout(PATIENCE)
            .map_err(|_| format!("no answer in {} seconds", PATIENCE.as_secs()))?
        {
            Transfer::Began(bytes) => progress.begin(&format!("Fetching {file}"), bytes as usize),
            Transfer::Arrived(bytes) => {
                progress.advance(bytes.saturating_sub(std::mem::replace(&mut arrived, bytes)) as usize)
            }
            Transfer::Ended(outcome) => return outcome.map_err(|error| deepest_cause(&error)),
        }
    }
}

/// From the thread that downloads. The numbers are bytes: in all, and so far.
enum Transfer {
    Began(u64),
    Arrived(u64),
    Ended(HFResult<PathBuf>),
}

struct Relay(Sender<Transfer>);

impl ProgressHandler for Relay {
    fn on_progress(&self, event: &ProgressEvent) {
        let ProgressEvent::Download(event) = event else { return };
        let step = match event {
            DownloadEvent::Start { total_bytes, .. } => Transfer::Began(*total_bytes),
            DownloadEvent::Progress { files } => {
                Transfer::Arrived(files.iter().map(|it| it.bytes_completed).sum())
            }
            DownloadEvent::AggregateProgress { bytes_completed, .. } => Transfer::Arrived(*bytes_completed),
            DownloadEvent::Complete => return,
        };
        self.0.send(step).ok();
    }
}

/// "Connection refused" says more than "error sending request".
fn deepest_cause(error: &HFError) -> String {
    let deepest = std::iter::successors(error.source(), |&cause| cause.source()).last();
    deepest.map_or_else(|| error.to_string(), ToString::to_string)
}
