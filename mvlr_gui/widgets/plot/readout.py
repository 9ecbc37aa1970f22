"""What the pointer is on: the nearest step or row, and its values on the axes."""

from collections.abc import Callable, Iterable, Sequence

from engine.types import Array
from mvlr_gui.widgets.plot.axes import Axis
from mvlr_gui.widgets.plot.dots import Dots, Marker
from mvlr_gui.widgets.plot.frame import Frame, Mark
from mvlr_gui.widgets.plot.lines import Line, Trail
from mvlr_gui.widgets.plot.words import Callout

REACH = 18  # Pixels.


def readout(
    marks: Iterable[Mark], pointer: Array, frame: Frame, axes: Sequence[Axis], ground: Callable[[Array], str]
) -> dict[str, Mark]:
    """Points with names come before those without. `ground` has the words for a place with neither."""
    found = [
        (mark.name_of is None, *near, mark)
        for mark in (each.travelled if isinstance(each, Trail) else each for each in marks)
        if isinstance(mark, Dots) or (isinstance(mark, Line) and not mark.dashed)
        if (near := frame.nearest(mark.points, pointer, REACH))
    ]
    if not found:
        text = ground(pointer)
        return {"readout": Callout(pointer, text.splitlines())} if text else {}
    _, _, place, mark = min(found, key=lambda each: each[:2])
    point = mark.points[place]
    lines = mark.name_of(place).splitlines() if mark.name_of else []
    lines += [
        line
        for axis, position, span in zip(axes, point, (frame.x, frame.y), strict=True)
        if (line := axis.line_for(float(position), span)) and not (axis.whole and mark.name_of)
    ]
    if not lines:
        return {}
    return {"readout ring": Marker(point, frame.look.text, "ring", 9), "readout": Callout(point, lines)}
