use std::error::Error as StdError;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use burn::prelude::*;
use burn::store::ModuleRecord;
use burn::tensor::Bytes;

use super::Learner;
use crate::{Error, Result};

const INTERVAL: Duration = Duration::from_secs(120);

/// One training's file: the steps done, the length of the weights, the weights, and the optimizer's state.
/// A finished training keeps its weights, so that a run of several goes straight to the one it was at.
pub struct Checkpoint {
    path: PathBuf,
    interval: Duration,
    kept: Instant,
}

impl Checkpoint {
    /// `key` is all that the training's result depends on. Another training's file is never resumed.
    pub fn new(folder: &Path, key: &impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), key).hash(&mut hasher);
        let path = folder.join(format!("{:016x}.checkpoint", hasher.finish()));
        Self { path, interval: INTERVAL, kept: Instant::now() }
    }

    #[cfg(test)]
    pub(super) fn every(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }

    /// Takes up what was kept, and returns how many steps were done.
    pub(super) fn resume<M: Module>(&self, learner: &mut Learner<M>) -> Result<usize> {
        self.explain(|| {
            fs::create_dir_all(self.folder())?;
            let bytes = match fs::read(&self.path) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(0),
                other => other?,
            };
            let number = |bytes: &[u8]| Some(u64::from_le_bytes(*bytes.first_chunk()?) as usize);
            let parts = || Some((number(&bytes)?, bytes.get(16..)?.split_at_checked(number(&bytes[8..])?)?));
            let (steps, (weights, state)) = parts().ok_or("it is cut short")?;
            let record = ModuleRecord::from_bytes(Bytes::from_bytes_vec(weights.to_vec()))?;
            learner.module = learner.module.clone().try_load_record(record)?;
            if !state.is_empty() {
                learner.optimizer =
                    learner.optimizer.clone().from_bytes(Bytes::from_bytes_vec(state.to_vec()))?;
            }
            Ok(steps)
        })
    }

    /// Keeps the learner if it is time to, or if it is `done` with all its `steps`.
    pub(super) fn keep<M: Module>(&mut self, learner: &Learner<M>, done: usize, steps: usize) -> Result<()> {
        if done < steps && self.kept.elapsed() < self.interval {
            return Ok(());
        }
        self.kept = Instant::now();
        self.explain(|| {
            let weights = learner.module.clone().into_record().into_bytes()?;
            let mut file = tempfile::NamedTempFile::new_in(self.folder())?;
            file.write_all([done, weights.len()].map(|it| (it as u64).to_le_bytes()).as_flattened())?;
            file.write_all(&weights)?;
            if done < steps {
                file.write_all(&learner.optimizer.into_bytes()?)?;
            }
            file.persist(&self.path)?;
            Ok(())
        })
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    fn explain<T>(&self, job: impl FnOnce() -> Result<T, Box<dyn StdError>>) -> Result<T> {
        job().map_err(|cause| Error::Checkpoint { file: self.path.clone(), cause: cause.to_string() })
    }
}
