"""Runs side by side: what sets them apart, how far each has come, and the α sweep."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf

from engine import Run, forecast_steps
from engine.progress import Progress, no_progress, stage
from engine.spectrum import ladder, rung_below
from mvlr_gui.study.data.table import Table
from mvlr_gui.study.fit.analysis import Results, analyse
from mvlr_gui.study.fit.diagnoses import AlphaVerdict, pace_of
from mvlr_gui.study.project.settings import SETTINGS, Settings
from mvlr_gui.study.text.messages import Level
from mvlr_gui.study.text.numbers import counted, format_number, format_roughly

RUNGS = 7
SWEEP_STEPS = 100  # Enough to tell the curves apart; the rest is forecast.
RUN_HEADERS = ("Run", "Settings", "Status", "Steps", "Final J")
STATUS_WORDS = {"converged": "converged", "step_limit": "stopped short", "diverged": "diverged"}


def run_titles(runs: Sequence[Results], always: Sequence[str] = (), today: Table | None = None) -> list[str]:
    """Each run by the settings in which the runs differ. Unless given, today's data is the last run's."""
    phrases = [
        {name: SETTINGS[name].phrase_for(value) for name, value in each.as_run.in_play.items()}
        for each in runs
    ]
    differing = [
        name
        for name in dict.fromkeys(["alpha", "alpha_changes", *SETTINGS])
        if name in always or len({each.get(name, "") for each in phrases}) > 1
    ]
    # The limit on steps says least, so it is named only where nothing else differs.
    names = [name for name in differing if name != "steps"] or differing
    return [
        (", ".join(filter(None, map(each.get, names))) or each["alpha"])
        + ("" if results.data.table is (today or runs[-1].data.table) else ", earlier data")
        for each, results in zip(phrases, runs, strict=True)
    ]


def run_rows(runs: Mapping[str, Results], position: float = inf) -> list[list[str]]:
    """A table of named runs, under `RUN_HEADERS`. A run that has not ended by `position` has no outcome."""
    titles = run_titles(list(runs.values()), always=("alpha", "scaling")) if runs else []
    return [
        [
            name,
            title,
            STATUS_WORDS[each.run.status],
            f"{each.run.steps:,}",
            format_number(each.run.costs[-1], 6),
        ]
        if position >= each.run.steps
        else [name, title, "on its way", "", ""]
        for (name, each), title in zip(runs.items(), titles, strict=True)
    ]


@dataclass(frozen=True, eq=False)
class ComparedRun:
    results: Results
    steps_needed: float | None
    """To converge. Infinite if it never does, and None where that cannot be known."""
    verdict: AlphaVerdict | None = None
    cause: str = ""
    """What about its cost surface holds it back."""

    @staticmethod
    def of(results: Results) -> "ComparedRun":
        run = results.run
        if run.status != "step_limit":
            return ComparedRun(results, run.steps if run.status == "converged" else inf)
        if not run.optimiser.is_textbook(run.problem):
            return ComparedRun(results, None)
        return ComparedRun(results, forecast_steps(results.exact, run.alpha, run.thetas[0]))

    @property
    def steps_text(self) -> str:
        run, needed = self.results.run, self.steps_needed
        if needed is None:
            return f"more than {run.steps:,}"
        if run.status == "converged":
            return f"{run.steps:,}"
        return "never" if needed == inf else f"about {format_roughly(needed)} (forecast)"


def progress_in_words(run: Run, needed: float | None, position: float) -> tuple[str, Level]:
    """How far a run has come. Its outcome is told only once the playhead has reached it."""
    if position < run.steps:
        return f"step {int(position):,}", "info"
    if run.status == "converged":
        return f"✓ {counted(run.steps, 'step')}", "good"
    if run.status == "diverged":
        return "✕ diverges", "error"
    if needed is None or needed == inf:
        return f"not there in {counted(run.steps, 'step')}", "warning"
    return f"needs about {format_roughly(needed)} steps", "warning"


@dataclass(frozen=True, eq=False)
class Comparison:
    entries: tuple[ComparedRun, ...]
    best: ComparedRun

    @staticmethod
    def of(entries: Sequence[ComparedRun]) -> "Comparison":
        """Where the quickest is the best."""
        return Comparison(tuple(entries), min(entries, key=_rank))

    @property
    def quickest(self) -> ComparedRun:
        return min([self.best, *self.entries], key=_rank)

    @property
    def steps(self) -> int:
        return max(entry.results.run.steps for entry in self.entries)


def _rank(entry: ComparedRun) -> tuple[bool, float, float]:
    needed = inf if entry.steps_needed is None else entry.steps_needed
    return entry.results.run.status == "diverged", needed, float(entry.results.run.costs[-1])


def sweep_settings(results: Results) -> Settings:
    """What a sweep depends on."""
    settings = replace(results.settings, alpha=None, alpha_changes=(), early_stop=True)
    is_textbook = results.run.optimiser.is_textbook(results.problem)
    return replace(settings, steps=SWEEP_STEPS if is_textbook else max(results.step_limit, 1))


def sweep(results: Results, progress: Progress = no_progress) -> Comparison:
    """The ×3 ladder of α, up to the first rung that diverges. No rows are read again."""
    problem, optimiser, settings = results.problem, results.run.optimiser, sweep_settings(results)
    limit = optimiser.stable_limit(problem)
    top = rung_below(limit * (1 + 1e-6)) + 1 if limit else rung_below(results.safe_alpha) + 4
    entries = []
    for done, rung in enumerate(range(top - RUNGS + 1, top + 1)):
        tried = replace(settings, alpha=ladder(rung))
        entries.append(
            ComparedRun.of(analyse(results.data.table, tried, [results], stage(progress, done, RUNGS)))
        )
    if optimiser.is_textbook(problem):
        entries = [replace(each, verdict=pace_of(each.results.run, results.safe_alpha)) for each in entries]
        # The ladder's rule: the largest α at which J falls at every step, even if θ zigzags.
        falling = ladder(rung_below(problem.spectrum.stable_limit))
        return Comparison(tuple(entries), next(each for each in entries if each.results.run.alpha == falling))
    best = entries.index(min(entries, key=_rank))

    def verdict(place: int) -> AlphaVerdict:
        if entries[place].results.run.status == "diverged":
            return AlphaVerdict.DIVERGING
        return (
            AlphaVerdict.GOOD
            if 0 <= best - place <= 1
            else AlphaVerdict.TOO_SLOW
            if place < best
            else AlphaVerdict.OVERSHOOTS
        )

    entries = [replace(each, verdict=verdict(place)) for place, each in enumerate(entries)]
    return Comparison(tuple(entries), entries[best])
