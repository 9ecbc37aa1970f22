"""What there is to say of a run while the playhead is short of its end. None of it looks ahead."""

from engine import Run
from mvlr_gui.study.text.messages import Message
from mvlr_gui.study.text.numbers import digits_to_tell_apart, format_number

MOST_DIGITS = 8


def step_message(run: Run, step: int) -> Message:
    cost = float(run.costs[step])
    if not step:
        return Message("start", "info", f"At the start, J is {format_number(cost)}.")
    before = float(run.costs[step - 1])
    digits = max(digits_to_tell_apart(cost, abs(cost - before)), 4)
    if digits > MOST_DIGITS or cost == before:
        return Message("level", "info", f"Step {step:,}: J stays near {format_number(cost)}.")
    change = f"from {format_number(before, digits)} to {format_number(cost, digits)}"
    if cost > before:
        return Message("rising", "warning", f"Step {step:,}: J rose {change}.")
    return Message("falling", "info", f"Step {step:,}: J fell {change}.")
