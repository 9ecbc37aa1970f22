"""Runs inside the bundle, before the app."""

import os
import sys

# A browser or another program that the app starts must load the system's libraries, not the bundle's.
# This process has already read the variable.
if sys.platform == "linux":
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
        os.environ["LD_LIBRARY_PATH"] = original
