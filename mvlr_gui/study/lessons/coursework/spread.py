"""How a class's answers to one question are spread."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mvlr_gui.study.lessons.coursework.markbook import Markbook
from mvlr_gui.study.lessons.coursework.marking import Response
from mvlr_gui.study.text.numbers import format_number

MOST_MISSES = 4


@dataclass(frozen=True)
class Bar:
    label: str
    right: int = 0
    wrong: int = 0
    other: int = 0

    @property
    def count(self) -> int:
        return self.right + self.wrong + self.other


def spread(book: Markbook, number: int, labels: Mapping[str, str]) -> list[Bar]:
    """Every student is in one bar. `labels` has the words for each choice."""
    ask = book.lesson.steps[number - 1].ask
    answered = [script for script in book.scripts if script.responses[number].text]
    responses = [script.responses[number] for script in answered]
    if ask.kind == "choice":
        bars = [_bar(label, [r for r in responses if r.text == text]) for text, label in labels.items()]
        rest = [_bar("Other", [r for r in responses if r.text not in labels])]
    elif ask.is_judged:
        misses = Counter(r.group for r in responses if r.is_right is False)
        common = misses.most_common(0 if ask.kind == "point" else MOST_MISSES)
        bars = [Bar("Right", right=sum(r.is_right is True for r in responses))]
        rest = [Bar(label, wrong=count) for label, count in common]
        rest.append(Bar("Otherwise wrong" if common else "Wrong", wrong=misses.total() - _total(rest)))
        rest.append(Bar("Left to you", other=sum(r.is_right is None for r in responses)))
    else:
        marks = Counter(book.mark(script, number) for script in answered)
        waiting, full, none = marks.pop(None, 0), marks.pop(ask.marks, 0), marks.pop(0.0, 0)
        bars = [
            Bar(f"Full marks ({format_number(ask.marks)})", right=full),
            Bar("Some marks", other=marks.total()),
            Bar("No marks", wrong=none),
            Bar("For you to mark", other=waiting),
        ]
        rest = []
    rest.append(Bar("No answer", other=len(book.scripts) - len(answered)))
    return [*bars, *(bar for bar in rest if bar.count)]


def _bar(label: str, responses: Sequence[Response]) -> Bar:
    verdicts = Counter(response.is_right for response in responses)
    return Bar(label, verdicts[True], verdicts[False], verdicts[None])


def _total(bars: Sequence[Bar]) -> int:
    return sum(bar.count for bar in bars)
