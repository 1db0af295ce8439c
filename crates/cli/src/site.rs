//! The scripts, wasm and pages that make a bundle a site. `scripts/build` puts them in `web/dist`.

use dejabug_core::bundle::{Bundle, File};

/// The files whose names are fixed. All others are named by their hash.
pub const ENTRY_POINTS: [&str; 4] = ["dejabug.js", "index.html", "topics.html", "why.html"];

pub const MISSING: &str = "this dejabug was compiled without its web files; build it with scripts/build";

#[derive(rust_embed::Embed)]
#[folder = "$DEJABUG_WEB"]
#[allow_missing = true]
struct Built;

/// False if the program was compiled before the web files were built.
pub fn is_built() -> bool {
    Built::iter().next().is_some()
}

/// A bundle gets one of the two WebGPU builds: the larger only if it has a second opinion to run.
pub fn files(bundle: &Bundle) -> Vec<File> {
    let unneeded = if bundle.opinion.is_empty() { "webgpu-opinion-" } else { "webgpu-plain-" };
    let file = |name: &str| Some(File { name: name.to_owned(), bytes: Built::get(name)?.data.into_owned() });
    Built::iter().filter(|name| !name.starts_with(unneeded)).filter_map(|name| file(&name)).collect()
}
