"""`mvlr`: the entry point of the window."""

import sys


def main() -> int:
    from mvlr_gui.startup import run

    return run(sys.argv[1:])
