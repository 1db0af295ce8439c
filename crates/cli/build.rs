//! Builds the program again when the web files that it carries change.

fn main() {
    println!("cargo::rerun-if-changed=../../web/dist");
}
