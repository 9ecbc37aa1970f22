"""LaTeX set as SVG, for the window and the report alike. It is slow, so call it off the window's thread."""

from base64 import b64encode
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from threading import Lock

EM = 100
"""The type size in the SVG's own units. A PDF takes the picture at that size, which keeps it sharp."""
_INK = "#010203"  # Stands for the colour until that is known.
_ONE_AT_A_TIME = Lock()  # Every formula reads glyphs from one open font file.


@dataclass(frozen=True)
class Typeset:
    drawing: str
    width: float
    height: float
    ascent: float
    """From its top to its baseline. All three are in ems."""

    def svg(self, colour: str) -> bytes:
        return self.drawing.replace(_INK, colour).encode()


@lru_cache(maxsize=512)
def typeset(latex: str, inline: bool = False) -> Typeset | None:
    """None for LaTeX that cannot be set. `inline` makes fractions and sums small, to stand in a sentence."""
    with _ONE_AT_A_TIME:
        from ziamath.config import config
        from ziamath.zmath import Latex

        config.svg2 = False  # Qt cannot draw SVG 2's symbols.
        config.precision = 2
        joined = latex.replace(":=", "≔")  # It would space the two signs apart.
        try:
            math = Latex(joined, size=EM, color=_INK, inline=inline, margin=EM / 12)
            root, drawing = math.svgxml(), math.svg()
        except Exception:  # Its parsers raise errors of many kinds, with no common base.
            return None
    _, top, width, height = (float(number) / EM for number in root.attrib["viewBox"].split())
    return Typeset(drawing, width, height, -top)


def image_tag(latex: str, kind: str, content: bytes, width: float, height: float, inline: bool) -> str:
    return (
        f'<img alt="{escape(latex)}" width="{width:.0f}" height="{height:.0f}" '
        f'style="vertical-align:{"middle" if inline else "baseline"}" '
        f'src="data:image/{kind};base64,{b64encode(content).decode()}">'
    )


def formula_html(latex: str, size: float, colour: str, inline: bool = False) -> str:
    """For a page, in type of `size` pixels. What cannot be set stands as it was written."""
    if not (made := typeset(latex, inline)):
        return escape(latex)
    return image_tag(latex, "svg+xml", made.svg(colour), made.width * size, made.height * size, inline)
