# shellcheck shell=bash
# Sourced by the other scripts: moves to the repository's root and puts what a build needs on the
# PATH. What it has to install goes into the user's cache folder.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools="${XDG_CACHE_HOME:-$HOME/.cache}/dejabug"
wasm_target=wasm32-unknown-unknown
export PATH="$tools/cargo/bin:$PATH"

has() { command -v "$1" >/dev/null; }
step() { printf '\n== %s\n' "$*" >&2; }
fail() { printf 'error: %s\n' "$*" >&2; exit 1; }

has_wasm_target() {
  has rustc && [ -d "$(rustc --print target-libdir --target $wasm_target 2>/dev/null)" ]
}

# usage: from_conda PREFIX PACKAGE...
from_conda() {
  local conda
  conda=$(command -v micromamba || command -v mamba || command -v conda) || return 1
  step "Installing $2 from conda-forge"
  "$conda" create -y -q -p "$1" --override-channels -c conda-forge "${@:2}" >&2
}

# The standard library for wasm must be the compiler's own, so this takes the compiler as well.
rust_from_conda() {
  local prefix="$tools/conda"
  [ -x "$prefix/bin/rustc" ] || from_conda "$prefix" rust=1.96.0 rust-std-$wasm_target=1.96.0 wasm-pack || return 1
  export PATH="$prefix/bin:$PATH"
  has_wasm_target
}

# These tools run for seconds, so they are compiled quickly, not well.
install_crate() {
  step "Installing $1 $2"
  CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16 \
    cargo install --locked --root "$tools/cargo" "$1" --version "$2"
}

has cc || fail "no C compiler; install one (on Debian: apt-get install build-essential)"
has npm || fail "no npm; install Node.js 20 or later, from https://nodejs.org"

has_wasm_target || { has rustup && rustup target add $wasm_target && has_wasm_target; } || rust_from_conda ||
  fail "no Rust with the $wasm_target target, and neither rustup nor conda-forge could supply it;" \
    "install rustup (https://rustup.rs) or micromamba (https://mamba.readthedocs.io), and check the network"

has wasm-pack || install_crate wasm-pack 0.15.0

# The program must be of the very version of the crate.
bindgen_version=$(grep -A1 '^name = "wasm-bindgen"$' Cargo.lock | sed -n 's/^version = "\(.*\)"/\1/p')
[ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $bindgen_version" ] ||
  install_crate wasm-bindgen-cli "$bindgen_version"

[ node_modules/.package-lock.json -nt package-lock.json ] || npm ci
