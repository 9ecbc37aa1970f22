"""Octave's `save` writes variables one below another, though X and y belong side by side."""

import re

SIGNATURE = "# Created by Octave"
MATRIX = re.compile(
    r"^# name: (\w+)\n# type: matrix\n# rows: \d+\n# columns: \d+\n((?: .*\n)+)", re.MULTILINE
)


def side_by_side(text: str) -> str:
    """The matrices as one table under their names. Other mixes of variables are left as they are."""
    matrices = {name: body.splitlines() for name, body in MATRIX.findall(text)}
    # A row vector is a column.
    matrices = {name: lines if len(lines) > 1 else lines[0].split() for name, lines in matrices.items()}
    if not 1 < len(matrices) == text.count("\n# name: ") or len({*map(len, matrices.values())}) > 1:
        return text
    widths = {name: len(lines[0].split()) for name, lines in matrices.items()}
    names = [f"{name}_{i + 1}" if width > 1 else name for name, width in widths.items() for i in range(width)]
    return "".join(" ".join(cells) + "\n" for cells in (names, *zip(*matrices.values(), strict=True)))
