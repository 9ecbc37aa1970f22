"""The time until each page of the Data tab is painted, on first opening it."""

import time
from dataclasses import replace

import numpy as np

from mvlr_gui.tabs.data import PAGES
from tests.benchmarks.common import RANDOM, heading, line, ms, project
from tests.benchmarks.screen import Screen


def _with_gaps(made):
    for column in made.table.columns[:-1:3]:
        column.values[RANDOM.random(len(column.values)) < 0.05] = np.nan
    return replace(made, settings=replace(made.settings, features=("x2",)))


def measure(long):
    screen = Screen()
    heading("The Data tab, coloured, with gaps", "Data", "Page", "Time", "Longest freeze", "Processor time")
    for rows, features in ((1_500, 80), (1_000_000, 10), (1_000_000, 40), *[(10_000_000, 10)] * long):
        screen.load(_with_gaps(project(rows, features, levels=5)))
        for page in PAGES:
            start = time.process_time()
            times = screen.show(tab="data", data_page=page, colour_by="town")
            line(f"{rows:,} × {features}", PAGES[page].title, *map(ms, (*times, time.process_time() - start)))
    screen.close()
