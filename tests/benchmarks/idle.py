"""CPU while paused, and memory while playing."""

import time

import psutil

from tests.benchmarks.common import heading, line, project
from tests.benchmarks.screen import Screen


def measure(long):
    screen, process = Screen(), psutil.Process()
    screen.load(project(10_000, 10, alpha=0.01))
    screen.wait(2)
    before = time.process_time()
    screen.wait(10)
    heading("Paused and playing", "What", "Measured")
    line("CPU while paused", f"{10 * (time.process_time() - before):.2f}% of a core")

    def play_for(seconds):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            if not screen.lab.playhead.is_playing:
                screen.lab.playhead.play()
            screen.wait(0.5)
        return process.memory_info().rss / 1e6

    warm, seconds = play_for(12), 600 if long else 30
    line(f"Memory before and after playing for {seconds} s", f"{warm:.0f} MB, {play_for(seconds):.0f} MB")
    screen.close()
