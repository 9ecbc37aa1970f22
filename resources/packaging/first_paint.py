"""Starts an installed `mvlr` under Xvfb, in an empty folder, and fails unless it paints its first plot."""

import argparse
from pathlib import Path

from screen import Screen, private_screen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    with private_screen(Screen) as screen, screen.app(parser.parse_args().program.absolute()) as (_, seconds):
        print(f"“{screen.title()}” painted its first plot after {seconds:.2f} s.")


if __name__ == "__main__":
    main()
