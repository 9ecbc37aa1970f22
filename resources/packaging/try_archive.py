"""Unpacks the Linux archive as a new user, and takes it through the run-through."""

import argparse
import shutil
from pathlib import Path

from run_through import check, run_through
from screen import Screen, private_screen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    archive = parser.parse_args().archive
    with private_screen(Screen) as screen:
        folder = screen.home / "Mes applications (été)"
        shutil.unpack_archive(archive, folder)
        program = folder / "mvlr" / "mvlr"
        screen.run(program, "--install").check_returncode()
        entry = (screen.home / ".local/share/applications/mvlr-lab.desktop").read_text(encoding="utf-8")
        check("the menu entry starts the bundle", f'Exec="{program}" %f' in entry)
        run_through(screen, program, double_click=(program,))
    print("The run-through passed.")


if __name__ == "__main__":
    main()
