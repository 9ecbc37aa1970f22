"""The time until each page is painted on first opening it, and a change of look once all are open."""

from dataclasses import replace

import numpy as np

from mvlr_gui.tabs.descent import PANELS
from mvlr_gui.tabs.pages import PAGES
from tests.benchmarks.common import RANDOM, heading, line, ms, project
from tests.benchmarks.screen import Screen

SIZES = ((50, 10), (1_500, 80), (1_000_000, 10))
SECTIONS = {"data": "data_page", "compare": "comparison", "model": "model_page"}
STAGES = ("data", "inverse", "solution", "projection")
LOOKS = {
    "Dark theme": ("dark_theme", "dark_theme"),
    "Larger text": ("larger_text", "usual_text"),
    "Projector mode": ("projector_mode", "projector_mode"),
}


def _with_gaps(made):
    for column in made.table.columns[:-1:9]:
        column.values[RANDOM.random(len(column.values)) < 0.02] = np.nan
    return made


def _cases(screen, rows, features):
    made = _with_gaps(project(rows, features, levels=5))
    screen.load(replace(made, view=replace(made.view, colour_by="town")))
    for tab, field in SECTIONS.items():
        opening = screen.show(tab=tab)
        sections = screen.window.pages[tab]
        for place, (name, page) in enumerate(sections.offered.items()):
            yield f"{PAGES[tab].title} › {page.title}", screen.show(**{field: name}) if place else opening
    yield PAGES["normal"].title, screen.show(tab="normal")
    yield "Its slowest other stage", max(screen.show(normal_stage=stage) for stage in STAGES)
    yield PAGES["speed"].title, screen.show(tab="speed")
    yield PAGES["descent"].title, screen.show(tab="descent")
    usual = screen.lab.view.panels
    others = [screen.show(panels=(name, *usual[1:])) for name in PANELS if name not in usual]
    yield "Its slowest other panel", max(others)
    screen.show(panels=usual)
    for name, (there, back) in LOOKS.items():
        yield f"{name}, or back", max(screen.trigger(there), screen.trigger(back))


def measure(long):
    screen, sizes = Screen(), (*SIZES, *[(1_000_000, 40)] * long)
    found = [dict(_cases(screen, *size)) for size in sizes]
    title = "Pages and looks, with a category and gaps: time (longest freeze). The first column builds them"
    heading(title, "Page", *(f"{rows:,} × {features}" for rows, features in sizes))
    for name in found[0]:
        line(name, *("{} ({})".format(*map(ms, each[name])) for each in found))
    screen.close()
