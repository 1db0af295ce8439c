name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  web:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.100 --profile minimal && rustup default 1.100
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: scripts/build-web
      - run: npm pack ./web/npm
      - uses: actions/upload-artifact@v7
        with:
          name: web
          path: web/dist
      - uses: actions/upload-artifact@v7
        with:
          name: package-npm
          path: dejabug-*.tgz

  program:
    needs: web
    strategy:
      matrix:
        # The program needs at least the C library that it was built with, so Linux builds in Ubuntu 22.04.
        include:
          - { runner: ubuntu-24.04, container: "buildpack-deps:jammy" }
          - { runner: ubuntu-24.04-arm, container: "buildpack-deps:jammy" }
          - { runner: macos-15 }
          - { runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: web
          path: web/dist
      - if: matrix.container
        run: |
          curl --proto =https -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - run: rustup toolchain install 1.100 --profile minimal && rustup default 1.100
      - run: scripts/package --features gpu
      - run: target/release/dejabug train crates/cli/sample/reports.jsonl --teacher none --out target/trial
      - uses: actions/upload-artifact@v7
        with:
          name: package-${{ matrix.runner }}
          path: target/packages

  publish:
    needs: program
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: package-*
          merge-multiple: true
      - run: |
          sha256sum dejabug-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --generate-notes SHA256SUMS dejabug-*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
