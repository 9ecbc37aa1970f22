"""Starts `mvlr-fit` in the bundle."""

import sys

from mvlr_gui.cli import main

if __name__ == "__main__":
    sys.exit(main())
