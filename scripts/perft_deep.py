#!/usr/bin/env python3
"""Checks the deepest perft counts, which take too long for a test. Exits 1 if any differs."""

import argparse
import json
import sys

from checkout import output, release_binary

# SRS from an empty board, without spins, as published in Kixenon/cobra-movegen.
EXPECTED = {
    # Not cobra's: this stack reaches the spawn, where programs' rules differ. cobra gives 33,325,345 and
    # fast-reachability 33,325,433. This count is from a separate search cell by cell under our rules.
    "IIIIII": 33_325_413,
    "IOLJSZT": 2_647_076_135,
    "TIOLJSZ": 2_785_677_550,
    "ZTIOLJS": 2_741_273_038,
    "SZTIOLJ": 2_740_055_656,
    "JSZTIOL": 2_801_460_686,
    "LJSZTIO": 2_852_978_763,
    "OLJSZTI": 2_689_379_684,
}


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    program = release_binary()
    wrong = 0
    for queue, expected in EXPECTED.items():
        counted = json.loads(output(program, "perft", "--rules", "guideline", "--queue", queue, "--json"))["nodes"][-1]
        wrong += counted != expected
        print(f"{queue:8}{counted:>14,}  {'ok' if counted == expected else f'should be {expected:,}'}", flush=True)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
