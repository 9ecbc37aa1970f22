"""A log and the right descent over the same steps, as runs that the plots can draw."""

from dataclasses import dataclass, replace

import numpy as np

from engine import Run, gradient_descent
from engine.progress import Progress
from mvlr_gui.study.checking.checkup import Checkup
from mvlr_gui.study.fit.analysis import Results

DRAWABLE = 1e100
RUNAWAY = 10  # A J that ends this many times above its start is not followed to the end.


@dataclass(frozen=True, eq=False)
class DrawnRuns:
    checkup: Checkup
    right: Results
    theirs: Results | None
    """None if the log has no finite row."""

    @staticmethod
    def of(checkup: Checkup, progress: Progress) -> "DrawnRuns":
        results, timing = checkup.results, checkup.verdict.right.timing
        (_, alpha), *changes = results.run.alphas.items()
        run = gradient_descent(
            results.problem,
            alpha,
            int(timing.steps[-1]),
            early_stop=False,
            start=timing.start,
            optimiser=results.run.optimiser,
            alpha_changes=changes,
            exact=results.exact,
            progress=progress,
        )
        theirs = _logged_run(checkup, run)
        return DrawnRuns(checkup, replace(results, run=run), replace(results, run=theirs) if theirs else None)

    @property
    def steps(self) -> int:
        return int(self.checkup.verdict.right.timing.steps[-1])


@np.errstate(all="ignore")
def _logged_run(checkup: Checkup, right: Run) -> Run | None:
    """Up to where the log stops being finite. A row without J gets that of its θ."""
    verdict = checkup.verdict
    log, timing = verdict.right.log, verdict.right.timing
    program = (verdict.culprit or verdict.right).program
    thetas = log.values[:, :-1] if log.has_thetas else np.tile(timing.start, (len(log), 1))
    has_cost = log.written[:, -1] & (not timing.cost_lag)
    costs = np.where(has_cost | (not log.has_thetas), log.values[:, -1], program.costs(thetas))
    finite = (np.abs(thetas) < DRAWABLE).all(axis=1) & (np.abs(costs) < DRAWABLE)
    if not finite.any():
        return None
    steps, thetas, costs = timing.steps[finite], thetas[finite], costs[finite]
    if steps[0]:
        # A final θ alone says nothing of the way there, so it stands still.
        first, cost = (thetas[0], costs[0]) if len(log) == 1 else (timing.start, program.costs(timing.start))
        steps, thetas, costs = np.append(0, steps), np.vstack([first, thetas]), np.append(cost, costs)
    runs_away = not finite[-1] or costs[-1] > RUNAWAY * max(costs[0], right.costs[0])
    return replace(
        right,
        status="diverged" if runs_away else "step_limit",
        costs=np.interp(np.arange(steps[-1] + 1), steps, costs),
        thetas=thetas,
        kept_steps=steps,
    )
