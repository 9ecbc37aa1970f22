"""Times every feature beside its peer: python -m tests.benchmarks [GROUP ...]

Each group runs in a process of its own, on fresh random data. The window's groups need a display.
"""

import argparse
import compileall
import os
import platform
import subprocess
import sys
import tempfile
from importlib import import_module

from mvlr_gui.app import leave_cores_for_drawing

IN_THE_WINDOW = ("frames", "gestures", "changes", "pages", "features", "marking", "idle")
GROUPS = ("fits", "files", *IN_THE_WINDOW, "start")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}")
    parser.add_argument("--long", action="store_true", help="add 10,000,000 rows, and play for ten minutes")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(unknown)}")
    if arguments.here:
        if arguments.groups[0] in IN_THE_WINDOW:
            leave_cores_for_drawing()
        import_module(f"tests.benchmarks.{arguments.groups[0]}").measure(arguments.long)
        return 0
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}", flush=True)
    for package in ("engine", "mvlr_gui"):  # As pip does on installing.
        compileall.compile_dir(package, quiet=1)
    failed = False
    for group in arguments.groups or GROUPS:
        with tempfile.TemporaryDirectory() as home:
            command = [sys.executable, "-m", "tests.benchmarks", group, "--here"]
            command += ["--long"] if arguments.long else []
            failed |= bool(subprocess.run(command, env=os.environ | {"MVLR_HOME": home}).returncode)
    return failed


sys.exit(main())
