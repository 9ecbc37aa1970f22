"""The real window, started as the app starts it, with clocks on it."""

import time
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from mvlr_gui.startup import launch
from mvlr_gui.study.descent.pacing import Pace

FRAME = 1 / 60


class Screen:
    def __init__(self):
        self.application = QApplication([])
        self.window = launch([])
        self.window.close_guards.clear()
        self.lab, self.document = self.window.lab, self.window.lab.document
        self.wait(0.3)
        self.act(lambda: None)  # The reader's libraries are loading.

    @property
    def is_busy(self):
        jobs = [job for job in self.lab.jobs.running if job.title != "Keeping a copy"]  # Nobody waits for it.
        return bool(jobs) or self.window.late_paint.isActive()

    def wait(self, seconds):
        loop = QEventLoop()
        QTimer.singleShot(round(1000 * seconds), loop.quit)
        loop.exec()

    def act(self, action):
        """The time until what an action leads to is painted, and the longest freeze on the way."""
        beats, loop, idle = [], QEventLoop(), []

        def beat():
            beats.append(time.perf_counter())
            idle.append(not self.is_busy)
            # One more turn of the loop lets the last result be painted.
            if idle[-2:] == [True, True]:
                loop.quit()

        timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(beat)
        beats.append(time.perf_counter())
        timer.start()
        action()
        loop.exec()
        timer.stop()
        return beats[-1] - beats[0], float(np.diff(beats).max())

    def load(self, project):
        outcome = self.act(lambda: self.document.load(project))
        assert self.lab.results, self.lab.fault
        return outcome

    def show(self, **view):
        return self.act(lambda: self.document.show(**view))

    def trigger(self, name):
        assert self.window.commands[name].isEnabled(), name
        return self.act(self.window.commands[name].trigger)

    @contextmanager
    def projecting(self):
        self.trigger("projector_mode")
        # Without a window manager, nothing else makes it fill the screen.
        usual = self.window.geometry()
        self.act(lambda: self.window.setGeometry(self.window.screen().geometry()))
        yield
        self.trigger("projector_mode")
        self.act(lambda: self.window.setGeometry(usual))

    def redraws(self, actions):
        """For each, the time until its result is painted: by the clock, and this thread's share."""
        times = []
        for action in actions:
            start = time.perf_counter(), time.thread_time()
            action()
            while self.is_busy:
                QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            QApplication.processEvents()
            QApplication.processEvents()
            times.append(np.subtract((time.perf_counter(), time.thread_time()), start))
        return np.array(times)

    def frames(self, count=100):
        """The time that each frame takes to work out and paint, at 60 a second through the whole run."""
        playhead, times = self.lab.playhead, []
        pace = Pace.of(playhead.length)
        self.act(lambda: playhead.seek(0))
        for moment in np.linspace(0, pace.time_of(playhead.length), count):
            start = time.perf_counter()
            playhead.glide_to(pace.position_at(moment))
            QApplication.processEvents()
            QApplication.processEvents()
            times.append(time.perf_counter() - start)
            time.sleep(max(FRAME - times[-1], 0))
        playhead.to_end()
        return np.array(times)

    def close(self):
        self.window.close()
