"""Uses the Linux bundle as a new user would, with real keys, and checks the screen and the files written."""

import argparse
import csv
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from openpyxl import Workbook
from PIL import Image, ImageSequence
from screen import Pixels, Screen, private_screen

DIST = Path(__file__).resolve().parents[2] / "dist"
STARTS = 5
NAMES = ("größe", "rooms", "rent")
MOST_LESSON_KEYS = 40
LESSON_TEXT = np.s_[40:500, :260]
PLOTS = np.s_[100:420, 260:]


def _rows() -> list[list[float]]:
    random = np.random.default_rng(8)
    size, rooms = random.uniform(20, 140, 40), random.integers(1, 6, 40)
    rent = 150 + 9 * size + 40 * rooms + random.normal(0, 30, 40)
    return [[round(float(value), 2) for value in row] for row in zip(size, rooms, rent, strict=True)]


ROWS = _rows()


def check(what: str, is_so: object) -> None:
    if not is_so:
        raise SystemExit(f"Failed: {what}")
    print(f"ok  {what}", flush=True)


def differ(first: Pixels, second: Pixels) -> bool:
    """By more than a blinking cursor."""
    return bool((first != second).any(axis=2).sum() > 100)


def at_rest(screen: Screen, part: tuple[slice, ...] = PLOTS) -> Pixels:
    def is_still() -> bool:
        before = screen.pixels()[part]
        time.sleep(0.5)
        return not differ(before, screen.pixels()[part])

    screen.wait_for("the picture to come to rest", is_still)
    return screen.pixels()[part]


def see_change(screen: Screen, before: Pixels, what: str) -> None:
    screen.wait_for(what, lambda: differ(before, screen.pixels()[PLOTS]))


def press_and_see(screen: Screen, key: str, what: str) -> None:
    before = at_rest(screen)
    screen.xdotool("key", key)
    see_change(screen, before, what)


def choose_file(screen: Screen, keys: str, name: str) -> Path:
    """Presses the keys that bring up a file dialog, and types the name into it."""
    screen.wait_for("the main window", lambda: screen.title().endswith("MVLR Lab"))
    at_rest(screen)
    screen.xdotool("key", "--delay", "150", *keys.split())
    screen.wait_for(f"a dialog for {name}", lambda: screen.title().startswith(("Open", "Save", "Export")))
    screen.xdotool("key", "ctrl+a", "type", name)
    screen.xdotool("key", "Return")
    screen.wait_for(name, (screen.home / name).exists)
    return screen.home / name


def open_file(screen: Screen, name: str) -> None:
    choose_file(screen, "ctrl+o", name)
    screen.wait_for(f"{name} in the title", lambda: screen.title().startswith(name))


def check_fit(screen: Screen, source: str) -> None:
    path = choose_file(screen, "alt+f x o", f"fit of {source}.csv")
    with path.open(encoding="utf-8-sig", newline="") as file:
        _, *rows = csv.reader(file)
    data = np.array(ROWS)
    expected = np.linalg.lstsq(np.column_stack([np.ones(len(data)), data[:, :2]]), data[:, 2])[0]
    is_right = np.allclose([float(row[2]) for row in rows], expected, rtol=1e-9)
    check(f"the fit of the {source} equals NumPy's", is_right and rows[1][0] == NAMES[0])


def open_data(screen: Screen) -> None:
    # In an old Windows encoding, which needs the encoding detector and its tables.
    lines = (";".join(map(str, row)) for row in (NAMES, *ROWS))
    (screen.home / "flats.csv").write_text("\n".join(lines), encoding="cp1252")
    book = Workbook()
    for row in (NAMES, *ROWS):
        book.worksheets[0].append(row)
    book.save(screen.home / "flats.xlsx")
    for name, source in (("flats.csv", "text file"), ("flats.xlsx", "workbook")):
        open_file(screen, name)
        check_fit(screen, source)


def play(screen: Screen) -> None:
    end = at_rest(screen)
    press_and_see(screen, "Home", "the first step")
    press_and_see(screen, "space", "the run to play")
    for _ in range(3):
        see_change(screen, screen.pixels()[PLOTS], "the next frame")
    screen.wait_for("the last step", lambda: not differ(end, screen.pixels()[PLOTS]))
    print("ok  the run plays from its first step to its last")


def export(screen: Screen) -> None:
    with Image.open(choose_file(screen, "ctrl+e", "plots.png")) as picture:
        check("the PNG holds a picture", len(picture.convert("RGB").getcolors(1 << 24) or ()) > 200)
    drawing = ElementTree.parse(choose_file(screen, "ctrl+e", "plots.svg"))
    check("the SVG holds curves", drawing.findall(".//{*}path"))
    with Image.open(choose_file(screen, "alt+f x a", "descent.gif")) as animation:
        check("the GIF moves", len({frame.tobytes() for frame in ImageSequence.Iterator(animation)}) > 5)
    page = choose_file(screen, "alt+f x l", "report.html").read_text(encoding="utf-8")
    check("the HTML report has the data's names and plots", NAMES[0] in page and "data:image/" in page)
    document = choose_file(screen, "alt+f x l", "report.pdf").read_bytes()
    check(
        "the PDF report has text and plots", all(mark in document for mark in (b"%PDF", b"/Font", b"/Image"))
    )
    script = choose_file(screen, "alt+f x n", "descent.py")
    printed = subprocess.run(
        [sys.executable, script], capture_output=True, encoding="utf-8", check=True
    ).stdout
    check("the NumPy script runs", printed.strip())


def visit_tabs(screen: Screen) -> None:
    """Each imports its modules when first shown. One that the bundle lacks would be in the error log."""
    for number in (2, 3, 4, 5, 1):
        press_and_see(screen, f"ctrl+{number}", f"tab {number}")
    print("ok  every tab opens")


def take_lesson(screen: Screen) -> None:
    screen.xdotool("key", "ctrl+l")
    screen.wait_for("the first lesson", lambda: screen.title().startswith("1. "))
    pages = set()
    for _ in range(MOST_LESSON_KEYS):
        pages.add(at_rest(screen, LESSON_TEXT).tobytes())
        if screen.title().startswith("2. "):
            break
        screen.xdotool("key", "Page_Down")
    is_through = screen.title().startswith("2. ")
    check("the first lesson leads through its pages to the second", is_through and len(pages) > 4)


def install(screen: Screen, program: Path) -> None:
    subprocess.run([program, "--install"], env=screen.tool_environment, check=True, stdout=subprocess.DEVNULL)
    entry = screen.home / ".local/share/applications/mvlr-lab.desktop"
    check("the menu entry starts the bundle", f'Exec="{program}" %f' in entry.read_text(encoding="utf-8"))


def time_starts(screen: Screen, program: Path) -> list[float]:
    times = []
    for _ in range(STARTS):
        with screen.app(program) as (process, seconds):
            times.append(seconds)
            screen.xdotool("key", "ctrl+q")
            screen.wait_for("the app to quit", lambda: process.poll() is not None)
            if process.returncode:
                raise SystemExit(f"Failed: the app quit with status {process.returncode}.")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", nargs="?", type=Path, help="default: the newest in dist")
    built = max(DIST.glob("*.tar.gz"), key=lambda path: path.stat().st_mtime, default=None)
    if not (archive := parser.parse_args().archive or built):
        parser.error("there is no archive in dist; run build.py first")

    with private_screen() as screen:
        folder = screen.home / "Mes applications (été)"
        shutil.unpack_archive(archive, folder)
        program = folder / "mvlr" / "mvlr"
        check(
            "the licence notices are there", "LESSER" in next(program.parent.glob("*.txt")).read_text("utf-8")
        )
        times = time_starts(screen, program)
        print(f"    Archive: {archive.stat().st_size / 1e6:.1f} MB")
        print(f"    First plot: {times[0]:.2f} s at first, {statistics.median(times):.2f} s as the median")
        install(screen, program)
        with screen.app(program):
            open_data(screen)
            play(screen)
            project = choose_file(screen, "ctrl+s", "flats.mvlr")
            export(screen)
            visit_tabs(screen)
        with screen.app(program, project):
            screen.wait_for("the saved project", lambda: screen.title().startswith(project.name))
            check_fit(screen, "saved project")
            take_lesson(screen)
    print("The run-through passed.")


if __name__ == "__main__":
    main()
