"""`mvlr-fit --check`: the verdict on another program's log."""

from argparse import Namespace
from dataclasses import asdict
from typing import Any

from mvlr_gui.files.logs import read_log
from mvlr_gui.study.checking.checkup import Checkup
from mvlr_gui.study.checking.first_wrong_step import first_wrong_step
from mvlr_gui.study.fit.analysis import Solution, analyse
from mvlr_gui.study.text.notation import NOTATIONS


def check_summary(arguments: Namespace, found: Solution) -> dict[str, Any]:
    results = analyse(found.data.table, found.settings, [found])
    checkup = Checkup.of(results, read_log(arguments.check), knows_steps="steps" in arguments)
    return {
        "matches": checkup.verdict.matches,
        "first_wrong_step": checkup.verdict.first_wrong_step,
        "causes": list(checkup.causes),
        "message": " ".join([checkup.headline, *checkup.hints]),
        "fix": " ".join([f"{checkup.cause}.", *checkup.fixes]) if checkup.cause else None,
        "values": [asdict(line) for line in first_wrong_step(checkup, NOTATIONS["theta"])],
    }
