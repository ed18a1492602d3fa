# Fails a pull request that makes the bot weaker, or over 10% slower per move.
#
# The runner must be able to get tetris-sim, so make it a git dependency in Cargo.toml, or a submodule.
name: Bot

on: pull_request

permissions:
  contents: read

jobs:
  strength-and-speed:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      # Times from different machines cannot be compared, so both versions play in this job.
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: old
          submodules: true
      - uses: actions/checkout@v4
        with:
          path: new
          submodules: true

      - name: Build both versions
        run: |
          cargo build --release --manifest-path old/Cargo.toml
          cargo build --release --manifest-path new/Cargo.toml

      # On a low board with no cap every game ends, so a loss of strength can show. The versions take turns
      # to add games, so that a slow minute on the runner affects both.
      - name: Play the same games with each
        run: |
          for games in 4k 8k 12k 16k 20k; do
            for version in old new; do
              cargo run --release --quiet --manifest-path "$version/Cargo.toml" -- \
                --bot mine --label "$version" --height 8 --max-pieces none --games "$games" \
                --threads 1 --out "$version.csv" --resume --quiet
            done
          done

      - name: Compare strength and speed
        shell: bash
        run: |
          cargo run --release --quiet --manifest-path new/Cargo.toml -- \
            compare old.csv new.csv --fail-if-worse --fail-if-untestable --fail-if-slower 10% --markdown \
            | tee -a "$GITHUB_STEP_SUMMARY"
