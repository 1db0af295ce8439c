//! The scripts, wasm and pages that make a bundle a site. `scripts/build` puts them in `web/dist`.

use dejabug_core::bundle::File;
use dejabug_store::Bundle;

pub const MISSING: &str = "this dejabug was compiled without its web files; build it with scripts/build";

#[derive(rust_embed::Embed)]
#[folder = "$DEJABUG_WEB"]
#[allow_missing = true]
struct Built;

/// False if the program was compiled before the web files were built.
pub fn is_built() -> bool {
    Built::iter().next().is_some()
}

/// The site of a bundle that replaces one whose site had the `earlier` names.
///
/// It gets one of the two WebGPU builds: the larger only if it has a second opinion to run. A page may
/// have an old `dejabug.js` in its cache for a year, so each earlier worker's name leads to this one.
pub fn files(bundle: &Bundle, earlier: &[String]) -> Vec<File> {
    let unneeded = if bundle.opinion.is_empty() { "webgpu-opinion-" } else { "webgpu-plain-" };
    let file = |name: &str| Some(File { name: name.to_owned(), bytes: Built::get(name)?.data.into_owned() });
    let mut files: Vec<File> =
        Built::iter().filter(|it| !it.starts_with(unneeded)).filter_map(|it| file(&it)).collect();

    let is_worker = |name: &str| name.starts_with("worker-");
    if let Some(worker) = Built::iter().find(|name| is_worker(name)) {
        let alias = |name: &String| File {
            name: name.clone(),
            bytes: format!("export * from \"./{worker}\";\n").into(),
        };
        files.extend(earlier.iter().filter(|&name| is_worker(name) && *name != worker).map(alias));
    }
    files
}
