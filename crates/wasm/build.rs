//! Drops the function names, a quarter of the WebGPU build. Cargo's `strip` would also drop the
//! list of features, which wasm-bindgen reads.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|architecture| architecture == "wasm32") {
        println!("cargo::rustc-link-arg-cdylib=--strip-all");
        println!("cargo::rustc-link-arg-cdylib=--keep-section=target_features");
    }
}
