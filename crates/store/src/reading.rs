//! Reads a bundle's folder. That takes no lock, so a long training never holds a check up.

use std::fs;
use std::path::Path;

use dejabug_core::Detector;
use dejabug_core::bundle::{ExportSettings, FORMAT, File, Manifest, Settings};
use dejabug_trackers::{Export, Mapping};

use crate::holdings::Holdings;
use crate::identity::{self, Identity};
use crate::registry::Registry;
use crate::{Bundle, Error, Given, Reading, Result, migration};

/// Reads the bundle in a folder, of this format or an older one.
pub fn read(folder: &Path) -> Result<Bundle> {
    let mut current = manifest(folder)?;
    loop {
        let bundle = files(folder, &current);
        // A commit may have replaced the files meanwhile.
        if bundle.is_ok() || std::mem::replace(&mut current, manifest(folder)?) == current {
            return if current.format < FORMAT { migration::bundle(bundle?) } else { bundle };
        }
    }
}

/// The manifest in a folder, which names every file of its bundle.
pub fn manifest(folder: &Path) -> Result<Manifest> {
    if folder.is_file() {
        return Err(Error::NotAFolder(folder.to_owned()));
    }
    if !folder.join(Manifest::NAME).is_file() {
        return Err(Error::NoManifest(folder.to_owned()));
    }
    let bytes = file(folder, Manifest::NAME)?.bytes;
    if Manifest::format_of(&bytes)? < FORMAT {
        migration::manifest(&bytes)
    } else {
        Ok(Manifest::parse(&bytes)?)
    }
}

/// Whether a folder holds a bundle.
pub fn is_bundle(folder: &Path) -> bool {
    manifest(folder).is_ok()
}

fn files(folder: &Path, manifest: &Manifest) -> Result<Bundle> {
    let all = |names: &[String]| names.iter().map(|name| file(folder, name)).collect::<Result<_>>();
    Ok(Bundle {
        settings: manifest.settings.clone(),
        model: file(folder, &manifest.model)?,
        words: file(folder, &manifest.words)?,
        ledger: file(folder, &manifest.ledger)?,
        registry: file(folder, &manifest.registry)?,
        segments: all(&manifest.segments)?,
        opinion: all(&manifest.opinion)?,
    })
}

fn file(folder: &Path, name: &str) -> Result<File> {
    let path = folder.join(name);
    let bytes =
        fs::read(&path).map_err(|cause| dejabug_core::Error::damaged(&path.display().to_string(), cause))?;
    Ok(File { name: name.to_owned(), bytes })
}

/// What outlasts a training of the bundle that a folder held. The default is that of an empty folder.
#[derive(Default)]
pub struct Earlier {
    pub(crate) settings: Settings,
    pub(crate) registry: Registry,
    pub(crate) detector: Option<Detector>,
}

impl Earlier {
    /// A damaged bundle is trained anew, so only the files with its privacy rules must be whole.
    pub(crate) fn of(folder: &Path) -> Result<Self> {
        let manifest = manifest(folder)?;
        match read(folder).and_then(|bundle| Self::of_bundle(&bundle)) {
            Err(_) if manifest.format < FORMAT => Ok(Self { settings: manifest.settings, ..Self::default() }),
            Err(_) => {
                let registry = Registry::open(&file(folder, &manifest.registry)?, std::iter::empty())?;
                Ok(Self { settings: manifest.settings, registry, detector: None })
            }
            whole => whole,
        }
    }

    /// What a whole bundle knows.
    pub fn of_bundle(bundle: &Bundle) -> Result<Self> {
        let detector = bundle.detector()?;
        let registry = Registry::open(&bundle.registry, detector.index().entries())?;
        Ok(Self { settings: bundle.settings.clone(), registry, detector: Some(detector) })
    }

    /// Whether an export is seen to be of its tracker.
    pub fn is_of(&self, export: &Export) -> bool {
        let holdings = Holdings(self.detector.as_ref());
        matches!(identity::of(export, &Reading::default(), holdings, &self.registry), Identity::Same)
    }

    /// How to read the exports of a new training: as given, and with all that was decided about privacy.
    pub fn reading(&self, given: &Given) -> Result<Reading> {
        let mut exports = ExportSettings { url: None, dates: None, ..self.settings.exports.clone() };
        exports.map.retain(|it| it.parse::<Mapping>().is_ok_and(|it| it.privacy_rule().is_some()));
        given.over(&exports)
    }
}
