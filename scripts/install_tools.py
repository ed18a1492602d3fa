#!/usr/bin/env python3
"""Builds the tools of the compatibility check and of the instruction gate now, instead of on their first use."""

from check_compatibility import SEMVER_CHECKS_VERSION
from checkout import ROOT, installed_tool
from instruction_gate import runner

if __name__ == "__main__":
    installed_tool("cargo-semver-checks", SEMVER_CHECKS_VERSION)
    runner(ROOT)
