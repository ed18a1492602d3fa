"""The `tetris-sim` command."""

import signal
import sys
from contextlib import redirect_stdout

from . import _native


def main() -> int:
    """Runs the command line, which here also takes `--bot py:FILE:NAME`."""
    # Python's handler only runs between its own instructions, so it would never stop the command.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # What a bot prints must not end up in a CSV or a protocol on standard output.
    with redirect_stdout(sys.stderr):
        return _native.main(["tetris-sim", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
