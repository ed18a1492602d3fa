name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  # The compiler of benches/baseline.json. With another, the gate builds the baseline's commit too.
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - run: .ci/run

  platforms:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-24.04-arm
            tests: --workspace
          - os: macos-latest
            tests: --workspace
          # The tests of the command line use Unix tools.
          - os: windows-latest
            tests: --lib --test library
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      # The frozen files are compared byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked ${{ matrix.tests }}
      - run: cargo run --locked -- --bot heuristic --games 4

  minimum-rust:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - name: Use the rust-version of Cargo.toml
        run: sed -n 's/^rust-version = "\(.*\)"/RUSTUP_TOOLCHAIN=\1.0/p' Cargo.toml >> "$GITHUB_ENV"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo check --locked --workspace --all-targets
      - run: cargo check --locked --no-default-features

  timing:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: python3 scripts/timing_gate.py "$BASE" HEAD
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
