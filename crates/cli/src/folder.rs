//! A bundle on disk.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use dejabug_core::Detector;
use dejabug_core::bundle::{Bundle, File, Manifest};

use crate::site::ENTRY_POINTS;

pub fn manifest(folder: &Path) -> Result<Manifest> {
    if !folder.join(Manifest::NAME).is_file() {
        bail!(
            "{} is not a bundle: it has no {}; make one with `dejabug train`",
            folder.display(),
            Manifest::NAME
        );
    }
    Ok(Manifest::parse(&read(folder, Manifest::NAME)?)?)
}

/// Opens the bundle, with all its segments.
pub fn open(folder: &Path) -> Result<Detector> {
    let manifest = manifest(folder)?;
    let mut detector =
        Detector::open(&manifest, &read(folder, &manifest.model)?, &read(folder, &manifest.ledger)?)?;
    for segment in &manifest.segments {
        detector.add_segment(&read(folder, segment)?)?;
    }
    Ok(detector)
}

pub fn read(folder: &Path, name: &str) -> Result<Vec<u8>> {
    let path = folder.join(name);
    fs::read(&path).map_err(|cause| {
        dejabug_core::Error::Damaged { file: path.display().to_string(), cause: cause.to_string() }.into()
    })
}

/// Fails, before any time is spent on training, if a bundle cannot be written to `folder` or would
/// replace something that is not an earlier bundle.
pub fn ensure_replaceable(folder: &Path) -> Result<()> {
    let existing = folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
    tempfile::tempfile_in(existing)
        .with_context(|| format!("cannot write in {}; give --out another folder", existing.display()))?;
    let has_model = fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| {
        entry.file_name().to_str().is_some_and(|name| name.starts_with("model-") && name.ends_with(".bin"))
    });
    let taken = ENTRY_POINTS.into_iter().chain([Manifest::NAME]).find(|name| folder.join(name).exists());
    if let Some(name) = taken.filter(|_| !has_model && manifest(folder).is_err()) {
        bail!(
            "{} is not a bundle, and its {name} would be lost; give --out a folder of its own",
            folder.display()
        );
    }
    Ok(())
}

/// Writes a bundle over an earlier one, which stays whole until the new one is.
///
/// Files named by their hash go first, and disturb nothing. The manifest then switches to them in
/// one rename. Only what the earlier manifest named is ever deleted.
pub fn write(folder: &Path, bundle: &Bundle, site: Vec<File>) -> Result<()> {
    let earlier = self::manifest(folder).ok();
    let manifest = bundle.manifest(&site);
    let (entry_points, hashed): (Vec<_>, Vec<_>) =
        site.into_iter().partition(|it| ENTRY_POINTS.contains(&&*it.name));
    let switch = File { name: Manifest::NAME.to_owned(), bytes: manifest.to_bytes() };

    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    for file in bundle.files().chain(&hashed).chain([&switch]).chain(&entry_points) {
        replace(folder, file)
            .with_context(|| format!("cannot write {}", folder.join(&file.name).display()))?;
    }
    for name in
        earlier.iter().flat_map(Manifest::files).filter(|&name| manifest.files().all(|kept| kept != name))
    {
        // A file that is left behind, or was already gone, does no harm.
        let _ = fs::remove_file(folder.join(name));
    }
    Ok(())
}

fn replace(folder: &Path, file: &File) -> std::io::Result<()> {
    // Created as any other file is, since a web server could not read a private temporary one.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    draft.write_all(&file.bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(folder.join(&file.name))?;
    Ok(())
}
