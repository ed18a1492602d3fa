#!/usr/bin/env python3
"""Fails if the Rust API, a flag, a CSV column or a JSON key of the last release is removed or changed."""

import argparse
import subprocess
import sys

import cli_interface
import rust_interface
from checkout import ROOT, built, commit_in_temporary_folder, installed_tool

# At a release, name its commit here, and write INTERFACE again with scripts/cli_interface.py.
RELEASE = "1c6c701"
INTERFACE = ROOT / "tests" / "data" / "interface.txt"
SEMVER_CHECKS_VERSION = "0.51.0"


def command_line_problems() -> list[str]:
    """The facts of the release's command line that no longer hold."""
    # With a test selected, this is the program that `cargo test --workspace` builds, so it is not built twice.
    program = built("build", "--quiet", "--workspace", "--test", "cli", program="tetris-sim")
    current = set(cli_interface.facts(program))
    released = INTERFACE.read_text(encoding="utf-8").splitlines()
    print(f"Checked {len(released)} facts about flags, names, columns and keys.", flush=True)
    return [f"no longer true: {fact}" for fact in released if fact not in current]


def rust_problems() -> list[str]:
    """How the public Rust API breaks that of the release."""
    with commit_in_temporary_folder(RELEASE) as tree:
        released = rust_interface.describe(tree, "released")
    current = rust_interface.describe(ROOT, "current")
    before, after = rust_interface.load(released), rust_interface.load(current)
    print(f"Checked the types of {len(rust_interface.signatures(before))} public items.", flush=True)
    problems = [f"removed or changed: {path}" for path in rust_interface.changed_signatures(before, after)]

    tool = installed_tool("cargo-semver-checks", SEMVER_CHECKS_VERSION)
    files = ["--baseline-rustdoc", str(released), "--current-rustdoc", str(current)]
    if subprocess.run([tool, "semver-checks", "--release-type", "minor", *files], check=False).returncode != 0:
        problems.append("cargo-semver-checks failed; its report is above")
    return problems


def main() -> int:
    """Returns the exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    checks = {"command-line": command_line_problems, "rust": rust_problems}
    parser.add_argument("--only", choices=checks, help="run one check; that of Rust takes minutes (default: both)")
    only = parser.parse_args().only
    problems = [problem for name in ([only] if only else checks) for problem in checks[name]()]
    for problem in problems:
        print(f"FAILED: {problem}")
    if not problems:
        print(f"Compatible with the release at {RELEASE}.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
