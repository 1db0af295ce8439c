//! Tells the program where the web files are that it carries.
//!
//! In a checkout they are whatever `scripts/build-web` last made, so that a plain `cargo build` needs
//! nothing but Rust. `cargo install --git` gives no chance to run that script, so it is run from here.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, io};

/// What Cargo sets for a build script, and would misdirect the build of the wasm.
const OUTER_SETTINGS: [&str; 4] = ["CARGO", "CARGO_ENCODED_RUSTFLAGS", "RUSTC", "RUSTDOC"];

fn main() -> io::Result<()> {
    let folder =
        |name| env::var_os(name).map(PathBuf::from).ok_or_else(|| io::Error::other("run this through Cargo"));
    let mut root = folder("CARGO_MANIFEST_DIR")?.join("../..");
    // Cargo leaves this mark in the checkouts that it makes itself, which are not ours to write to.
    if root.join(".cargo-ok").exists() {
        root = build_copy(&root, folder("OUT_DIR")?.join("source"))?;
    }
    let built = root.join("web/dist");
    println!("cargo::rustc-env=DEJABUG_WEB={}", built.display());
    println!("cargo::rerun-if-changed={}", built.display());
    Ok(())
}

fn build_copy(root: &Path, copy: PathBuf) -> io::Result<PathBuf> {
    let mut build = Command::new("bash");
    build
        .args(["-c", r#"rm -rf "$2" && cp -R "$1" "$2" && "$2/scripts/build-web" >&2"#, "build"])
        .arg(root)
        .arg(&copy);
    for name in OUTER_SETTINGS {
        build.env_remove(name);
    }
    if !build.status().is_ok_and(|status| status.success()) {
        return Err(io::Error::other(
            "the web files need bash, Node.js 26, and Rust 1.100 from rustup; or use a release archive, which needs nothing",
        ));
    }
    Ok(copy)
}
