//! A bundle's folder, held for writing. Nothing else writes or deletes a file in it.

use std::fs::{self, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use dejabug_core::bundle::{FORMAT, File, Manifest};

use crate::{Bundle, Earlier, Error, Result, reading};

/// The site's files that other pages link to, and so have fixed names.
const ENTRY_POINTS: [&str; 4] = ["dejabug.js", "index.html", "topics.html", "why.html"];
/// What each file is called until it is whole.
const UNFINISHED: &str = ".dejabug-unfinished";
const DATA_FILES: [&str; 6] = ["model", "words", "ledger", "registry", "segment", "opinion"];

/// The lock on a bundle's folder. The system releases it when the process ends, however it does.
pub struct Folder {
    path: PathBuf,
    lock: fs::File,
    /// The folders that were made for it, innermost first. They go again if they stay empty.
    made: Vec<PathBuf>,
}

impl Folder {
    /// Locks the folder of a bundle. If another process has it, this calls `on_wait` and waits.
    pub fn lock(path: &Path, on_wait: impl Fn()) -> Result<Self> {
        reading::manifest(path)?;
        Self::lock_or_make(path, on_wait)
    }

    /// The same for any folder, which is made if need be. It fails if the folder cannot be written to.
    pub fn lock_or_make(path: &Path, on_wait: impl Fn()) -> Result<Self> {
        let made =
            path.ancestors().take_while(|it| !it.is_empty() && !it.exists()).map(Path::to_owned).collect();
        let lock = || -> io::Result<fs::File> {
            loop {
                fs::create_dir_all(path)?;
                let lock = lock_file(path)?;
                if let Err(TryLockError::WouldBlock) = lock.try_lock() {
                    on_wait();
                }
                lock.lock()?;
                // A training that failed may have taken away the folder that it made.
                if path.exists() {
                    return fs::File::create(path.join(UNFINISHED)).map(|_| lock);
                }
            }
        };
        let folder = Self { path: path.to_owned(), lock: lock().map_err(Error::io("write in", path))?, made };
        folder.clean(&[])?;
        Ok(folder)
    }

    /// Fails if any of these files would be published with the bundle.
    pub fn ensure_outside(&self, files: &[PathBuf]) -> Result<()> {
        let own = self.path.canonicalize().map_err(Error::io("read", &self.path))?;
        // A link is published as its target by many hosts, so both its ends count.
        let is_inside = |file: &&PathBuf| {
            let ends = [file, dejabug_trackers::output::folder_of(file)];
            ends.iter().any(|it| file.exists() && it.canonicalize().is_ok_and(|it| it.starts_with(&own)))
        };
        let inside = files.iter().find(is_inside);
        inside.map_or(Ok(()), |file| Err(Error::Inside { file: file.clone(), folder: self.path.clone() }))
    }

    /// Its bundle.
    pub fn read(&self) -> Result<Bundle> {
        reading::read(&self.path)
    }

    /// What a training into it must remember. It fails if that would replace what is not a bundle's.
    pub fn earlier(&self) -> Result<Earlier> {
        let taken =
            ENTRY_POINTS.into_iter().chain([Manifest::NAME]).find(|name| self.path.join(name).exists());
        match (Earlier::of(&self.path), taken) {
            (Ok(earlier), _) => Ok(earlier),
            (Err(_), None) => Ok(Earlier::default()),
            (Err(_), Some(name)) if !self.names().any(|name| is_data_file(&name)) => {
                Err(Error::Foreign { folder: self.path.clone(), name })
            }
            (Err(cause), _) => Err(Error::RulesLost { folder: self.path.clone(), cause: cause.into() }),
        }
    }

    /// The names of its bundle's scripts and pages.
    pub fn site(&self) -> Vec<String> {
        reading::manifest(&self.path).map(|it| it.site).unwrap_or_default()
    }

    /// Writes a bundle over the earlier one, which stays whole until the new one is. Without any `site`,
    /// the earlier one's stays.
    ///
    /// Files with new names go first, and disturb nothing. The manifest then switches to them in one rename.
    pub fn commit(&self, bundle: &Bundle, site: &[File]) -> Result<()> {
        let earlier = reading::manifest(&self.path).ok();
        let manifest = bundle.manifest(match &earlier {
            Some(it) if site.is_empty() && it.format < FORMAT && !it.site.is_empty() => {
                return Err(Error::SiteTooOld);
            }
            Some(it) if site.is_empty() => it.site.clone(),
            _ => site.iter().map(|file| file.name.clone()).collect(),
        });
        let is_in_use =
            |file: &&File| ENTRY_POINTS.contains(&&*file.name) || self.path.join(&file.name).is_file();
        let (in_use, new): (Vec<_>, Vec<_>) = site.iter().partition(is_in_use);
        let switch = File { name: Manifest::NAME.to_owned(), bytes: manifest.to_bytes() };

        let written =
            bundle.files().chain(new).chain([&switch]).chain(in_use).try_for_each(|file| self.write(file));
        // The renames must outlast a power cut before the files that they replace are deleted.
        self.lock.sync_all().ok();
        let cleaned = self.clean(&earlier.map(|it| it.site).unwrap_or_default());
        written.and(cleaned)
    }

    fn write(&self, File { name, bytes }: &File) -> Result<()> {
        let (path, unfinished) = (self.path.join(name), self.path.join(UNFINISHED));
        if fs::read(&path).is_ok_and(|there| there == *bytes) {
            return Ok(());
        }
        let write = || {
            let mut file = fs::File::create(&unfinished)?;
            file.write_all(bytes)?;
            file.sync_all()?;
            fs::rename(&unfinished, &path)
        };
        write().map_err(Error::io("write", &path))
    }

    /// Deletes what the manifest does not name, of the earlier `site` and of all that a write can leave
    /// behind. That may hold a report which has since turned private.
    fn clean(&self, site: &[String]) -> Result<()> {
        let manifest = reading::manifest(&self.path);
        let is_unused = |name: &String| match &manifest {
            _ if name == UNFINISHED => true,
            Ok(it) => {
                (is_data_file(name) || is_old_unfinished(name) || site.contains(name))
                    && it.files().all(|kept| kept != name)
            }
            Err(Error::NoManifest(_)) => is_data_file(name),
            Err(_) => false,
        };
        let mut unused =
            self.names().filter(is_unused).map(|name| self.path.join(name)).filter(|it| it.is_file());
        unused.try_for_each(|path| fs::remove_file(&path).map_err(Error::io("delete", path)))
    }

    fn names(&self) -> impl Iterator<Item = String> {
        fs::read_dir(&self.path)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|it| it.file_name().into_string().ok())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        self.made.iter().try_for_each(fs::remove_dir).ok();
    }
}

/// The folder itself, which leaves nothing to publish, except on Windows, which locks only files.
fn lock_file(folder: &Path) -> io::Result<fs::File> {
    if cfg!(windows) { fs::File::create(folder.join(".dejabug-lock")) } else { fs::File::open(folder) }
}

fn is_data_file(name: &str) -> bool {
    let is_hash = |hash: &str| hash.len() == 16 && hash.bytes().all(|c| c.is_ascii_hexdigit());
    let parts = name.strip_suffix(".bin").and_then(|stem| stem.split_once('-'));
    parts.is_some_and(|(kind, hash)| DATA_FILES.contains(&kind) && is_hash(hash))
}

/// What a write of format 1 left behind when it was killed.
fn is_old_unfinished(name: &str) -> bool {
    name.strip_prefix(".tmp")
        .is_some_and(|rest| rest.len() == 6 && rest.bytes().all(|c| c.is_ascii_alphanumeric()))
}
