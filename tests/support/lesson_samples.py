"""A lesson with a question of each kind, on rows that can be worked by hand."""

from dataclasses import replace

import numpy as np

from mvlr_gui.study.data.table import Column, Table
from mvlr_gui.study.lessons.ask import Ask
from mvlr_gui.study.lessons.lesson import Lesson, LessonStep
from mvlr_gui.study.project.project import Project, View
from mvlr_gui.study.project.settings import Settings

HOURS, MARKS = [-1.0, 0.0, 1.0, 2.0], [1.0, 4.0, 5.0, 8.0]
"""The best line is 3.4 + 2.2·hours. From zero, α = 0.2 steps to (0.9, 1)."""


def five_kinds(marks=MARKS):
    table = Table((Column("hours", "number", np.array(HOURS)), Column("mark", "number", np.array(marks))))
    project = Project("Marks", table, Settings("mark", ("hours",), scaling="none", alpha=0.2, steps=500))
    steps = (
        LessonStep(
            replace(project, view=View(tab="model")),
            title="A number",
            text="The model is $h(x) = \\theta_0 + \\theta_1 x$, fitted to **{m} rows**.",
            question="What are ten more hours worth?",
            answer="Ten times {weight 1}.",
            ask=Ask("number", 2, ("10 * {weight 1}",), ("5%",)),
            with_table=True,
            cell=(3, "mark"),
            hides=("status", "tables"),
            keeps_back=("statistics", "scaling"),
        ),
        LessonStep(
            project,
            title="A choice",
            text="Each step is\n$$\\theta_j := \\theta_j - {{alpha}} \\frac{1}{m} \\sum_i e_i x_{ij}$$",
            question="Which is larger at the end?",
            answer="They are {weight 0} and {weight 1}.",
            ask=Ask(
                "choice", 1, ("1 + ({weight 1} > {weight 0})",), choices=("θ₀, the intercept", "$\\theta_1$")
            ),
            action="play",
        ),
        LessonStep(
            project,
            title="A point",
            text="```\ntheta -= {{alpha}} * gradient\n```",
            question="Where will step 1 land?",
            answer="At ({theta 0 at step 1}, {theta 1 at step 1}).",
            ask=Ask("point", 1, ("{theta 0 at step 1}", "{theta 1 at step 1}"), ("0.25",)),
            action="play",
            hides=("status", "tables", "readouts", "optimum"),
        ),
        LessonStep(
            project,
            title="A goal",
            text="- Too small an α crawls.\n- Too large an α *diverges*.",
            question="Converge within 30 steps.",
            answer="Near {smooth limit} or a little above.",
            ask=Ask("goal", 3, ("{converged}", "{steps} <= 30")),
            controls=("alpha",),
            hides=(),
        ),
        LessonStep(project, title="Free text", question="Why?", answer="Because."),
    )
    return Lesson("Five kinds", tuple(replace(step, key=step.ask.kind) for step in steps), "five")
