"""Records playback as a GIF. The window draws a few frames at a time, and a background job encodes them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from heapq import nlargest
from math import ceil
from pathlib import Path
from queue import Empty, SimpleQueue

import numpy as np
from PIL import Image, ImageColor
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QImage

from engine.errors import InputError
from engine.progress import Progress
from mvlr_gui.commands.export.pictures import Picture, pixels_of
from mvlr_gui.files.writing import replacing
from mvlr_gui.state.jobs import Lane
from mvlr_gui.state.lab import Lab
from mvlr_gui.study.descent.pacing import Pace

SLIDE = (1280, 720)
FRAME_MS = 50
FIRST_MS, LAST_MS = 600, 2_000  # The ends stay long enough to be seen before the loop goes on.
COLOURS = 255  # One more marks the pixels that a frame leaves as they were.
EXACT_COLOURS = 64
BATCH = 4  # Frames drawn for each that the window itself has to paint.


def frame_positions(steps: int) -> list[float]:
    """The playhead at each frame, at 1× speed."""
    pace = Pace.of(steps)
    count = ceil(pace.time_of(steps) * 1000 / FRAME_MS)
    return [*(pace.position_at(frame * FRAME_MS / 1000) for frame in range(count)), float(steps)]


class Recorder(QObject):
    _wanted = Signal(object)

    def __init__(self, lab: Lab, picture: Picture, lane: Lane) -> None:
        super().__init__(lab)
        self._lab, self._picture, self._lane = lab, picture, lane
        self._scale = min(SLIDE[0] / picture.size.width(), SLIDE[1] / picture.size.height())
        self._drawn: SimpleQueue[QImage] = SimpleQueue()
        self._before = lab.playhead.step, lab.playhead.at_end, lab.playhead.is_playing
        self._subject = self._shown()
        self._is_over = False
        self._wanted.connect(self._draw, Qt.ConnectionType.QueuedConnection)

    def start(self, path: Path, done: Callable[[], None]) -> None:
        def finish(_: None) -> None:
            self._end()
            done()

        self._lab.playhead.pause()
        work = partial(self._encode, path, frame_positions(self._lab.playhead.length))
        self._lane.submit("Making the animation", work, finish, self._fail, self._end)

    def _shown(self) -> object:
        """What has to stay the same from the first frame to the last."""
        lab = self._lab
        visible = [plot.isVisible() for plot in self._picture.plots]
        return lab.results, list(lab.pinned), lab.view, lab.look, lab.playhead.length, visible

    def _draw(self, positions: list[float]) -> None:
        if self._is_over:
            return
        if self._shown() != self._subject:
            self._lane.cancel()
            self._fail(InputError("The animation was not saved: the plots changed while it was being made."))
            return
        for position in positions:
            self._lab.playhead.glide_to(position)
            self._drawn.put(self._picture.image(self._scale, is_frame=True))

    def _fail(self, error: InputError) -> None:
        self._end()
        self._lab.notify(str(error))

    def _end(self) -> None:
        if self._is_over:
            return
        self._is_over, (step, was_at_end, was_playing), playhead = True, self._before, self._lab.playhead
        playhead.seek(playhead.length if was_at_end else step)
        if was_playing:
            playhead.play()
        self._subject = None  # It would keep the results alive.

    def _frames(self, positions: list[float], progress: Progress) -> Iterator[Image.Image]:
        """On the worker. The window draws the next frames meanwhile. Each overwrites the last."""
        frame = None
        self._wanted.emit(positions[:BATCH])
        for done in range(len(positions)):
            image = None
            while image is None:
                progress(done / len(positions))
                with suppress(Empty):
                    image = self._drawn.get(timeout=0.02)
            if done % BATCH == 0 and (following := positions[done + BATCH : done + 2 * BATCH]):
                self._wanted.emit(following)
            yield (frame := pixels_of(image, frame))

    def _encode(self, path: Path, positions: list[float], progress: Progress) -> None:
        samples = [positions[len(positions) // 8], positions[-1]]
        sampled = [frame.copy() for frame in self._frames(samples, lambda _: progress(0))]
        palette = _palette(sampled, self._picture.look.card)
        frames = (
            frame.quantize(palette=palette, dither=Image.Dither.NONE)
            for frame in self._frames(positions, lambda share: progress(0.9 * share))
        )
        durations = [FIRST_MS, *[FRAME_MS] * (len(positions) - 2), LAST_MS]
        with replacing(path) as stream:
            first = next(frames)
            first.save(stream, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
            progress(1)


def _palette(samples: list[Image.Image], background: str) -> Image.Image:
    """One palette for all the frames, so that nothing flickers."""
    width, height = samples[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for place, sample in enumerate(samples):
        sheet.paste(sample, (0, place * height))
    # Flat areas such as the bands between contours keep their own colours. The rest are spread for the edges.
    commonest = nlargest(EXACT_COLOURS, sheet.getcolors(sheet.width * sheet.height) or [])
    palette = sheet.quantize(COLOURS - EXACT_COLOURS, Image.Quantize.MAXCOVERAGE)
    exact = np.array([colour for _, colour in commonest])
    colours = np.vstack([np.array(palette.getpalette()).reshape(-1, 3), exact])
    # Pillow picks a near colour, not the nearest. One for the background would show as a box on a slide.
    plain = ImageColor.getrgb(background)
    colours[np.abs(colours - plain).max(axis=1) <= 8] = plain
    palette.putpalette(colours.astype(np.uint8).tobytes())
    return palette
