//! A bundle on disk.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use dejabug_core::Detector;
use dejabug_core::bundle::{Bundle, File, Manifest, Settings, opinion};
use dejabug_core::rank::SecondOpinion;
use dejabug_trackers::report_file::replace;

use crate::site::{self, ENTRY_POINTS};

/// Opens the bundle with all its segments, and its second opinion.
pub fn open(folder: &Path) -> Result<(Detector, Option<SecondOpinion>)> {
    let (_, bundle) = read(folder)?;
    Ok((Detector::of(&bundle)?, opinion::open(&bundle.opinion)?))
}

/// Reads the data files, as yet unverified.
pub fn read(folder: &Path) -> Result<(Manifest, Bundle)> {
    let manifest = manifest(folder)?;
    let files = |names: &[String]| names.iter().map(|name| file(folder, name)).collect::<Result<_>>();
    let bundle = Bundle {
        model: file(folder, &manifest.model)?,
        ledger: file(folder, &manifest.ledger)?,
        segments: files(&manifest.segments)?,
        opinion: files(&manifest.opinion)?,
    };
    Ok((manifest, bundle))
}

fn manifest(folder: &Path) -> Result<Manifest> {
    if folder.is_file() {
        bail!("{} is a file, not a bundle; name the bundle's folder first", folder.display());
    }
    if !folder.join(Manifest::NAME).is_file() {
        bail!(
            "{} is not a bundle: it has no {}; make one with `dejabug train`",
            folder.display(),
            Manifest::NAME
        );
    }
    Ok(Manifest::parse(&file(folder, Manifest::NAME)?.bytes)?)
}

fn file(folder: &Path, name: &str) -> Result<File> {
    let path = folder.join(name);
    let damaged = |cause: std::io::Error| dejabug_core::Error::Damaged {
        file: path.display().to_string(),
        cause: cause.to_string(),
    };
    Ok(File { name: name.to_owned(), bytes: fs::read(&path).map_err(damaged)? })
}

/// Fails, before any time is spent on training, if a bundle cannot be written to `folder` or would
/// replace something that is not an earlier bundle.
pub fn ensure_replaceable(folder: &Path) -> Result<()> {
    let existing = folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
    tempfile::tempfile_in(existing)
        .with_context(|| format!("cannot write in {}; give --out another folder", existing.display()))?;
    let has_data = names_in(folder).any(|name| is_data_file(&name));
    let taken = ENTRY_POINTS.into_iter().chain([Manifest::NAME]).find(|name| folder.join(name).exists());
    if let Some(name) = taken.filter(|_| !has_data && manifest(folder).is_err()) {
        bail!(
            "{} is not a bundle, and its {name} would be lost; give --out a folder of its own",
            folder.display()
        );
    }
    Ok(())
}

/// Writes a bundle and this program's site over an earlier one, which stays whole until the new one is.
///
/// Files named by their hash go first, and disturb nothing. The manifest then switches to them in
/// one rename. Of other files only a bundle's own are deleted: those that the earlier manifest named,
/// and those of an interrupted run, which may hold a report that has since turned private.
pub fn write(folder: &Path, bundle: &Bundle, settings: Settings) -> Result<()> {
    let (earlier, site) = (manifest(folder).ok(), site::files(bundle));
    let mut names: Vec<String> = site.iter().map(|file| file.name.clone()).collect();
    if site.is_empty() {
        names.extend(earlier.iter().flat_map(|it| it.site.clone()));
    }
    let manifest = Manifest { site: names, settings, ..bundle.manifest() };
    let (entry_points, hashed): (Vec<_>, Vec<_>) =
        site.iter().partition(|it| ENTRY_POINTS.contains(&&*it.name));
    let switch = File { name: Manifest::NAME.to_owned(), bytes: manifest.to_bytes() };

    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    for File { name, bytes } in bundle.files().chain(hashed).chain([&switch]).chain(entry_points) {
        let path = folder.join(name);
        if !fs::read(&path).is_ok_and(|there| there == *bytes) {
            replace(&path, |mut file| file.write_all(bytes))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    let was_named = |name: &str| earlier.iter().flat_map(Manifest::files).any(|it| it == name);
    for name in names_in(folder).filter(|name| was_named(name) || is_data_file(name)) {
        if manifest.files().all(|kept| kept != name) {
            let path = folder.join(name);
            fs::remove_file(&path).with_context(|| {
                format!("the bundle is written, but its old {} cannot be deleted", path.display())
            })?;
        }
    }
    Ok(())
}

fn names_in(folder: &Path) -> impl Iterator<Item = String> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok())
}

fn is_data_file(name: &str) -> bool {
    let is_hash = |hash: &str| hash.len() == 16 && hash.bytes().all(|c| c.is_ascii_hexdigit());
    let parts = name.strip_suffix(".bin").and_then(|stem| stem.split_once('-'));
    parts.is_some_and(|(kind, hash)| {
        ["model", "ledger", "segment", "opinion"].contains(&kind) && is_hash(hash)
    })
}
