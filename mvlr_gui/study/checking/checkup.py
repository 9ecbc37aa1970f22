"""The verdict on a log, or on a slip from the gallery, under the settings on show."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine import SCALINGS
from engine.progress import Progress, no_progress
from engine.slips import SLIPS, Program, Verdict, check
from engine.slips.replay import DOUBLE
from mvlr_gui.study.checking.clues import clues
from mvlr_gui.study.checking.entries import Entries
from mvlr_gui.study.fit.analysis import Results
from mvlr_gui.study.text.messages import Fix
from mvlr_gui.study.text.numbers import counted, format_number, listed, rounded


def right_program(results: Results) -> Program:
    return Program(results.problem, results.run.alphas, results.run.optimiser)


@dataclass(frozen=True, eq=False)
class Checkup:
    results: Results
    verdict: Verdict
    is_example: bool = False
    """Whether the run is the gallery's, and nobody's own."""

    @staticmethod
    def of(
        results: Results, entries: Entries, knows_steps: bool, progress: Progress = no_progress
    ) -> "Checkup":
        """`knows_steps` tells whether the user has said how many steps lead to a final θ."""
        log, start = entries.log_for(results.problem), results.run.thetas[0]
        last_step = max(results.step_limit, 1)
        return Checkup(results, check(right_program(results), log, start, last_step, knows_steps, progress))

    @property
    def causes(self) -> tuple[str, ...]:
        return () if self.verdict.matches else self.verdict.causes or ("unknown",)

    @property
    def headline(self) -> str:
        right, step = self.verdict.right, self.verdict.first_wrong_step
        steps = right.timing.steps
        if self.is_example:
            same = "On this data and these settings, it changes nothing."
            return same if step is None else f"It first shows at step {step:,}."
        if step is not None:
            if len(steps) == 1 and right.log.numbers is None:
                return f"This is not the right descent after {counted(step, 'step')}."
            return f"Your run first differs at step {step:,}."
        how = "to the digits you wrote" if right.arithmetic is DOUBLE else "as closely as float32 allows"
        span = f"step {steps[0]:,}" if len(steps) == 1 else f"steps {steps[0]:,} to {steps[-1]:,}"
        return f"Your run matches, {how}: {span}."

    @property
    def cause(self) -> str:
        """The slips by name. Empty if there is none to name."""
        return " + ".join(self._title(name) for name in self.verdict.causes)

    @property
    def hints(self) -> list[str]:
        """What to look at, without the answer. Where no slip fits, what the numbers show."""
        verdict = self.verdict
        if verdict.matches:
            return [] if self.is_example else self._remarks()
        if not verdict.causes:
            return ["No known slip, nor a pair of them, gives this log.", *clues(self.results, verdict.right)]
        slips = [SLIPS[name] for name in verdict.causes]
        # What one slip does to the numbers would be untrue of two.
        hints = ["Two things differ." if slips[1:] else slips[0].symptom, *(slip.hint for slip in slips)]
        if "other_scaling" in verdict.causes and verdict.right.log.has_thetas:
            hints.append("The values of θ are shown as they are, in other units than the right ones.")
        if verdict.rivals:
            hints.append("Another slip would give the same numbers. Log more steps or digits to tell which.")
        return hints

    @property
    def fixes(self) -> list[str]:
        fixes = [SLIPS[name].fix for name in self.verdict.causes]
        if rivals := [" + ".join(SLIPS[name].title for name in rival) for rival in self.verdict.rivals]:
            fixes.append(f"These fit too: {listed(rivals, most=3)}.")
        return fixes

    @property
    def adoption(self) -> Fix | None:
        """Another α or scaling is no bug, so the app can take it up."""
        verdict, changes, names = self.verdict, dict[str, object](), []
        if not verdict.culprit or self.is_example:
            return None
        if "other_scaling" in verdict.causes:
            changes["scaling"] = verdict.culprit.program.problem.scaling.name
            names.append("your scaling")
        factor = self._step_factor
        if "step_size" in verdict.causes:
            names.append(f"α = {format_number(factor * self.results.run.alphas[0], 6)}")
        # These are set too, because an automatic α, the start and later α would not outlive the change.
        (_, alpha), *later = [
            (step, rounded(factor * each, 12)) for step, each in self.results.run.alphas.items()
        ]
        changes |= {"alpha": alpha, "alpha_changes": tuple(later), "start": self.results.settings.start}
        return Fix(f"Use {listed(names)}", changes) if names else None

    def hidden_parameter(self, plotted: Sequence[int]) -> int | None:
        """The place in θ that is wrong, where those that are plotted are right all along."""
        wrong = np.flatnonzero((self.verdict.right.misses[:, :-1] > 1).any(axis=0)).tolist()
        return wrong[0] if wrong and not set(wrong) & set(plotted) else None

    @property
    def _step_factor(self) -> float:
        culprit = self.verdict.culprit
        return abs(culprit.program.rate) if culprit and "step_size" in self.verdict.causes else 1.0

    def _title(self, name: str) -> str:
        title, culprit = SLIPS[name].title, self.verdict.culprit
        if name == "step_size":
            return f"{title} (× {format_number(self._step_factor)})"
        if name == "other_scaling" and culprit:
            return f"{title} ({SCALINGS[culprit.program.problem.scaling.name].title})"
        return title

    def _remarks(self) -> list[str]:
        """How the log had to be read to match."""
        timing, log, remarks = self.verdict.right.timing, self.verdict.right.log, []
        if timing.start_slack is not None:
            remarks.append("It starts from the θ in its first row.")
        if log.numbers is not None and log.numbers[0] != timing.steps[0]:
            taken = counted(timing.steps[0], "step")
            remarks.append(f"The row numbered {log.numbers[0]:,} holds the values after {taken}.")
        if timing.cost_lag:
            remarks.append("Each row’s J is that of the θ before it.")
        return remarks
