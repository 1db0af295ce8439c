# shellcheck shell=bash
# Sourced by the other scripts: moves to the repository's root, and defines a `need_` function for each
# tool that they use. What those install goes into the user's cache folder, apart from the browsers.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools="${XDG_CACHE_HOME:-$HOME/.cache}/dejabug"
wasm_target=wasm32-unknown-unknown
export PATH="$tools/cargo/bin:$tools/actionlint/bin:$PATH"

has() { command -v "$1" >/dev/null; }
step() { printf '\n== %s (at %d s)\n' "$*" "$SECONDS" >&2; }
fail() { printf 'error: %s\n' "$*" >&2; exit 1; }

# usage: need_version NAME LEAST FOUND ADVICE
need_version() {
  [ -n "$3" ] && printf '%s\n' "$2" "$3" | sort -CV ||
    fail "dejabug needs $1 $2 or later, and this machine has ${3:-none}; $4"
}

need_rust() {
  need_version Rust "$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)" \
    "$(rustc --version 2>/dev/null | cut -d ' ' -f 2)" 'run "rustup update stable", or see https://rustup.rs'
}

need_node() {
  need_version Node.js "$(sed -n 's/.*"node": ">=\(.*\)"/\1/p' package.json)" \
    "$(node --version 2>/dev/null | tr -d v)" "see https://nodejs.org"
}

# All that a build needs.
need_toolchain() {
  need_rust
  need_node
  has cc || fail "no C compiler; install one (on Debian: apt-get install build-essential)"

  [ -d "$(rustc --print target-libdir --target $wasm_target)" ] || rustup target add $wasm_target ||
    fail "Rust has no $wasm_target target, and \"rustup target add\" could not supply it"

  # The program must be of the very version of the crate. It runs for seconds, so it is compiled quickly.
  local version
  version=$(grep -A1 '^name = "wasm-bindgen"$' Cargo.lock | sed -n 's/^version = "\(.*\)"/\1/p')
  if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $version" ]; then
    step "Installing wasm-bindgen $version"
    CARGO_PROFILE_RELEASE_OPT_LEVEL=0 cargo install --locked --root "$tools/cargo" wasm-bindgen-cli --version "$version"
  fi

  [ node_modules/.package-lock.json -nt package-lock.json ] || npm ci
}

need_browsers() {
  has chromium && has chromedriver && has xz && { has firefox-esr || has firefox; } && return
  has apt-get || fail "the tests need chromium, chromedriver, firefox and xz on the PATH; install them"
  step "Installing the browsers"
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends chromium chromium-driver firefox-esr xz-utils
}

need_actionlint() {
  has actionlint && return
  local conda
  conda=$(command -v micromamba || command -v mamba || command -v conda) ||
    fail "no actionlint; install it (https://github.com/rhysd/actionlint), or micromamba, which can"
  step "Installing actionlint from conda-forge"
  "$conda" create -y -q -p "$tools/actionlint" --override-channels -c conda-forge actionlint >&2
}

# Waits for these jobs, and then fails if any did.
await() {
  local job status=0
  for job; do wait "$job" || status=$?; done
  return $status
}
