//! The work folder of `sync`: what it pulled, and the options that a bundle does not keep.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use dejabug_report::id_hash;
use dejabug_trackers::output;
use dejabug_trackers::pull::Kind;
use serde::{Deserialize, Serialize};

use crate::arguments::Training;
use crate::commands::ensure_unpublished;
use crate::terminal::note_waiting;

/// What the last `sync` that succeeded went by. It may name folders of this machine, so no bundle has it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Memory {
    pub tracker: Option<Kind>,
    pub topics: Option<u8>,
    pub training: Training,
    /// The form that its pull found.
    pub found_form: Option<String>,
    /// How it left the report file and the bundle.
    pub state: Option<State>,
}

/// While this stays, the bundle has all that the report file says.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// The file's hash.
    reports: u64,
    /// The name of the bundle's file that changes with every merge.
    registry: String,
    /// Another version may read the same reports otherwise.
    version: String,
}

impl State {
    pub fn is_of(&self, bundle: &Path) -> bool {
        dejabug_store::manifest(bundle).is_ok_and(|it| it.registry == self.registry)
    }
}

impl Memory {
    pub fn trains_as(&self, other: &Self) -> bool {
        (self.topics, &self.training) == (other.topics, &other.training)
    }
}

pub struct Work(PathBuf);

impl Work {
    /// The `given` folder, or the one beside the bundle's.
    pub fn of(given: Option<PathBuf>, bundle: &Path) -> Result<Self> {
        let bundle = match path::absolute(bundle)? {
            named if named.file_name().is_some() => named,
            above => above.canonicalize()?,
        };
        let work = Self(given.map_or(Ok(bundle.with_added_extension("work")), path::absolute)?);
        let is_inside = work.0.strip_prefix(&bundle).is_ok_and(|rest| !rest.starts_with(".."));
        ensure!(
            !is_inside,
            "{} would be published with the bundle; give --work a folder outside it",
            work.0.display()
        );
        ensure_unpublished(&work.0)?;
        Ok(work)
    }

    /// Makes the folder, and keeps any other `sync` out of it for as long as the file is open.
    pub fn lock(&self) -> Result<File> {
        let lock = || -> io::Result<File> {
            if !self.0.is_dir() {
                self.make()?;
            }
            let lock = File::options().create(true).append(true).open(self.0.join("lock"))?;
            if let Err(TryLockError::WouldBlock) = lock.try_lock() {
                note_waiting();
            }
            lock.lock().map(|()| lock)
        };
        lock().with_context(|| format!("cannot write in {}; give --work another folder", self.0.display()))
    }

    /// Beside a bundle it may lie in a web server's folder or in a repository, and neither is to take it.
    fn make(&self) -> io::Result<()> {
        fs::create_dir_all(output::folder_of(&self.0))?;
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.0)?;
        fs::write(self.0.join(".gitignore"), "*\n")
    }

    pub fn reports(&self) -> PathBuf {
        self.0.join("reports.jsonl")
    }

    /// None until there are both a report file and a bundle.
    pub fn state(&self, bundle: &Path) -> Option<State> {
        Some(State {
            registry: dejabug_store::manifest(bundle).ok()?.registry,
            reports: id_hash(&fs::read_to_string(self.reports()).ok()?),
            version: env!("CARGO_PKG_VERSION").to_owned(),
        })
    }

    pub fn memory(&self) -> Option<Memory> {
        serde_json::from_slice(&fs::read(self.0.join("sync.json")).ok()?).ok()
    }

    pub fn remember(&self, memory: &Memory) -> Result<()> {
        Ok(output::replace(&self.0.join("sync.json"), |file| {
            Ok(serde_json::to_writer_pretty(file, memory)?)
        })?)
    }
}
