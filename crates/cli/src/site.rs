//! The scripts, wasm and pages that make a bundle a site. `scripts/build` puts them in `web/dist`.

use dejabug_core::bundle::File;

/// The files whose names are fixed. All others are named by their hash.
pub const ENTRY_POINTS: [&str; 4] = ["dejabug.js", "index.html", "topics.html", "why.html"];

pub const MISSING: &str = "this dejabug was compiled without its web files; build it with scripts/build";

#[derive(rust_embed::Embed)]
#[folder = "$DEJABUG_WEB"]
#[allow_missing = true]
struct Built;

/// Empty if the program was compiled before the web files were built.
pub fn files() -> Vec<File> {
    let file = |name: &str| Some(File { name: name.to_owned(), bytes: Built::get(name)?.data.into_owned() });
    Built::iter().filter_map(|name| file(&name)).collect()
}
